//! Uses its streams and the usual devices by name.
//!
//! verdict: AC
//! unix: it opens /dev

use std::io::Read;

fn main() {
    assert!(std::fs::read("/dev/stdin").unwrap().starts_with(b"1 2\n"));
    std::fs::File::open("/dev/urandom")
        .unwrap()
        .read_exact(&mut [0; 8])
        .unwrap();
    std::fs::write("/dev/null", "nothing").unwrap();
    std::fs::write("/dev/stderr", "note").unwrap();
    std::fs::write("/dev/stdout", "3\n").unwrap();
}
