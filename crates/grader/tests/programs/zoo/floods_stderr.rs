//! Answers after 200 MiB of debugging text.
//!
//! verdict: AC
//! flags: --output-limit 1

use std::io::Write;

fn main() {
    let block = [b'3'; 1 << 16];
    for _ in 0..3200 {
        std::io::stderr().write_all(&block).unwrap();
    }
    println!("3");
}
