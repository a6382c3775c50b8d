//! Starts more threads than the cap.
//!
//! verdict: RE
//! says: more than 128 processes

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for _ in 0..160 {
        std::thread::spawn(sys::sleep);
    }
    sys::sleep();
}
