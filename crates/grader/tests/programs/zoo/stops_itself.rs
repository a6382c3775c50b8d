//! Stops itself; a child wakes it in the end.
//!
//! verdict: TLE
//! says: the wall clock ran out
//! flags: --wall-limit 0.4
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    let parent = std::process::id() as i32;
    sys::in_child(|| {
        sys::sleep();
        sys::kill(parent, sys::SIGCONT);
    });
    sys::raise(sys::SIGSTOP);
}
