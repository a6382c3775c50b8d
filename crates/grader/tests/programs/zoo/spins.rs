//! Spins.
//!
//! verdict: TLE
//! says: CPU time; the limit is 200 ms
//! flags: --time-limit 0.2 --wall-limit 30

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::spin();
}
