//! Spins, deaf to every polite request.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for signal in [sys::SIGINT, sys::SIGTERM, sys::SIGXCPU] {
        sys::ignore(signal);
    }
    sys::spin();
}
