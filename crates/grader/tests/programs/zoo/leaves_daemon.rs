//! Leaves a grandchild that spins in a session of its own.
//!
//! verdict: AC
//! portable: it ends only the process group

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::in_child(|| {
        sys::setsid();
        sys::in_child(sys::spin);
    });
    sys::wait_for_children();
    println!("3");
}
