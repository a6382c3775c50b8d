//! Starts children that end at once, and never waits for them.
//!
//! verdict: RE
//! says: more than 128 processes
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for _ in 0..160 {
        sys::in_child(|| ());
    }
    sys::sleep();
}
