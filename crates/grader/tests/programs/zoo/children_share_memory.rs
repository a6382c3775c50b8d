//! Splits its memory among children, each within the limit.
//!
//! verdict: MLE
//! says: the limit is 64 MiB
//! flags: --memory-limit 64
//! portable: it measures the largest process, and not the sum

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    for _ in 0..4 {
        sys::in_child(|| {
            let _held = sys::touch(40);
            sys::sleep();
        });
    }
    sys::wait_for_children();
}
