//! Prints nothing.
//!
//! verdict: WA
//! says: expected 3, got end of output

fn main() {}
