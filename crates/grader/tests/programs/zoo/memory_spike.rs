//! Passes the limit for an instant.
//!
//! verdict: MLE
//! says: the limit is 4 MiB
//! flags: --memory-limit 4

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    drop(sys::touch(5));
    println!("3");
}
