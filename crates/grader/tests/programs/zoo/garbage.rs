//! Prints an escape sequence, and a byte that is not UTF-8.
//!
//! verdict: WA
//! says: got \x1b[2J\xff

use std::io::Write;

fn main() {
    std::io::stdout().write_all(b"\x1b[2J\xff\n").unwrap();
}
