//! Recurses a million deep.
//!
//! verdict: AC

fn descend(depth: u32) -> u32 {
    let frame = std::hint::black_box([1; 8]);
    if depth == 0 {
        0
    } else {
        descend(depth - 1) + frame[0]
    }
}

fn main() {
    println!("{}", descend(1_000_000) - 999_997);
}
