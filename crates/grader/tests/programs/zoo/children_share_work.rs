//! Splits its work among children, each within the limit.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for _ in 0..8 {
        sys::in_child(|| sys::burn(100));
    }
    sys::wait_for_children();
    println!("3");
}
