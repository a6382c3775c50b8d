//! What tells one file from another.

use std::fs::{self, File};
use std::path::Path;

use crate::exec::interrupt::Interruptible;
use std::time::UNIX_EPOCH;

/// Of its content; `None` if it cannot be read.
pub fn content_hash(file: &Path) -> Option<blake3::Hash> {
    Some(
        blake3::Hasher::new()
            .update_reader(Interruptible(File::open(file).ok()?))
            .ok()?
            .finalize(),
    )
}

/// What tells a file from a later one in its place, short of reading it.
pub fn metadata_stamp(file: &Path) -> String {
    let Ok(file) = fs::metadata(file) else {
        return String::new();
    };
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&file);
    #[cfg(not(unix))]
    let inode = 0;
    let changed = file
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!(
        "{} {inode} {}",
        file.len(),
        changed.unwrap_or_default().as_nanos()
    )
}
