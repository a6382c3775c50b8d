//! Asks for more than any machine can map.
//!
//! verdict: MLE
//! says: asked for more memory
//! flags: --memory-limit 64

fn main() {
    std::hint::black_box(Vec::<u8>::with_capacity(1 << 60));
}
