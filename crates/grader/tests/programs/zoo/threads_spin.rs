//! Works in threads while its main one waits.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(sys::spin);
        }
    });
}
