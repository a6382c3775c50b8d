//! Has the right token in another layout.
//!
//! verdict: PE
//! says: expected end of line, got a space
//! flags: --compare exact

fn main() {
    println!("3 ");
}
