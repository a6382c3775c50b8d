//! Overflows the small stack of a thread.
//!
//! verdict: RE
//! says: stack overflow

fn descend(depth: u32) -> u32 {
    let frame = std::hint::black_box([1; 8]);
    if depth == 0 {
        0
    } else {
        descend(depth - 1) + frame[0]
    }
}

fn main() {
    std::thread::spawn(|| descend(1_000_000)).join().unwrap();
}
