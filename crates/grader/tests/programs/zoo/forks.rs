//! Forks far past the cap, though not without end.
//!
//! verdict: RE
//! says: more than 128 processes
//! portable: its children leave the process group

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for _ in 0..160 {
        sys::in_child(|| {
            sys::setsid();
            sys::sleep();
        });
    }
    sys::sleep();
}
