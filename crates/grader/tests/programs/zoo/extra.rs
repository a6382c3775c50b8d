//! Goes on after the answer.
//!
//! verdict: WA
//! says: expected end of output, got 3

fn main() {
    println!("3\n3");
}
