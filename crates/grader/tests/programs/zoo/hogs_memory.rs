//! Touches 512 MiB.
//!
//! verdict: MLE
//! says: the limit is 64 MiB
//! flags: --memory-limit 64

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    let _held = sys::touch(512);
    println!("3");
}
