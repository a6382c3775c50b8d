//! Leaves a child that holds its stdout.
//!
//! verdict: AC

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::in_child(sys::sleep);
    println!("3");
}
