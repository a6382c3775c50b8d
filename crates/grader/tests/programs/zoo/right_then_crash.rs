//! Answers, and reads through a null pointer.
//!
//! verdict: RE
//! says: (SIGSEGV): segmentation fault
//! flags: --memory-limit 64

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    println!("3");
    println!("{}", sys::read_null());
}
