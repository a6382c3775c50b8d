//! Recurses until its stack is far past the limit.
//!
//! verdict: MLE
//! says: of memory
//! flags: --memory-limit 64

fn descend(depth: u32) -> u32 {
    let frame = std::hint::black_box([1; 8]);
    if depth == 0 {
        0
    } else {
        descend(depth - 1) + frame[0]
    }
}

fn main() {
    println!("{}", descend(5_000_000));
}
