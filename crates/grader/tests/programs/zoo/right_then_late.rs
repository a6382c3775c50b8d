//! Answers, and then sleeps.
//!
//! verdict: TLE
//! says: the wall clock ran out
//! flags: --wall-limit 0.4

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    println!("3");
    sys::sleep();
}
