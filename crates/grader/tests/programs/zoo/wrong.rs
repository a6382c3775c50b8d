//! Prints another number.
//!
//! verdict: WA
//! says: line 1, token 1: expected 3, got 4

fn main() {
    println!("4");
}
