//! Kills its whole process group, which holds nothing of the grader's.
//!
//! verdict: RE
//! says: (SIGKILL)
//! unix: it sends a signal

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    // A session of its own, if it has none yet, so that this harms no one else.
    sys::setsid();
    sys::kill(0, sys::SIGKILL);
}
