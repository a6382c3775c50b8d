//! Forks while it is large; the pages are shared, and count once.
//!
//! verdict: AC
//! flags: --memory-limit 64
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    let _held = sys::touch(36);
    for _ in 0..4 {
        sys::in_child(|| std::thread::sleep(std::time::Duration::from_millis(200)));
    }
    sys::wait_for_children();
    println!("3");
}
