//! Prints 1 GiB, whatever happens to the pipe.
//!
//! verdict: OLE
//! says: more than the limit of 1 MiB
//! flags: --output-limit 1

use std::io::Write;

fn main() {
    let block = [b'3'; 1 << 16];
    for _ in 0..16384 {
        let _ = std::io::stdout().write_all(&block);
    }
}
