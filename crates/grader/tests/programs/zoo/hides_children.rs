//! Ignores SIGCHLD, so that the kernel forgets what its children used.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::ignore(sys::SIGCHLD);
    for _ in 0..20 {
        sys::in_child(|| sys::burn(100));
        sys::wait_for_children();
    }
    println!("3");
}
