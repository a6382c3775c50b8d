//! Panics.
//!
//! verdict: RE
//! says: panics.rs:8:

fn main() {
    let pieces: Vec<u32> = std::hint::black_box(Vec::new());
    println!("{}", pieces[7]);
}
