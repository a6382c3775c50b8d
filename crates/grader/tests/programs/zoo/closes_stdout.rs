//! Answers, closes its streams and goes on.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    println!("3");
    sys::close(1);
    sys::close(2);
    sys::spin();
}
