//! Writes to files that no longer have a name.
//!
//! verdict: OLE
//! says: to files
//! flags: --output-limit 1
//! portable: it sees only the files that have a name

#[path = "../shared/sys.rs"]
mod sys;

use std::io::Write;

fn main() {
    let mut held = Vec::new();
    for _ in 0..64 {
        let mut file = std::fs::File::create("gone").unwrap();
        std::fs::remove_file("gone").unwrap();
        file.write_all(&[0; 1 << 19]).unwrap();
        held.push(file);
    }
    sys::sleep();
}
