//! Reserves 1 GiB and touches none of it.
//!
//! verdict: AC
//! flags: --memory-limit 64

fn main() {
    let _held = std::hint::black_box(Vec::<u8>::with_capacity(1 << 30));
    println!("3");
}
