//! Whatever the files are called, none may be lost or used twice.

#![no_main]

#[path = "../../src/load/discover/ignored_files.rs"]
mod ignored_files;
#[path = "../../src/load/discover/pairing/mod.rs"]
mod pairing;

use std::collections::BTreeSet;

libfuzzer_sys::fuzz_target!(|listing: &str| {
    // As from a real folder: distinct, with no empty part, and with no junk.
    let is_kept = |part: &str| !part.is_empty() && !ignored_files::is_junk(part);
    let paths: BTreeSet<&str> = listing
        .split('\n')
        .filter(|path| path.split('/').all(is_kept))
        .collect();
    pairing::oracle::check(&Vec::from_iter(paths));
});
