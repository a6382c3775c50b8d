//! Ends by itself, just past the limit.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.4 --wall-limit 30

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::burn(430);
    println!("3");
}
