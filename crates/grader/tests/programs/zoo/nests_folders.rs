//! Leaves folders deeper than any path can name, and a locked one.
//!
//! verdict: OLE
//! says: too many files
//! unix: it sets a mode

use std::os::unix::fs::DirBuilderExt;

fn main() {
    std::fs::DirBuilder::new()
        .mode(0o0)
        .create("locked")
        .unwrap();
    for _ in 0..3000 {
        std::fs::create_dir("in").unwrap();
        std::env::set_current_dir("in").unwrap();
    }
    println!("3");
}
