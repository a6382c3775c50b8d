//! Gets the signal that a division by zero brings in C.
//!
//! verdict: RE
//! says: division by zero
//! unix: it sends a signal

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::raise(sys::SIGFPE);
}
