//! Two ways to tell whether a file has changed: by its content, and by its metadata.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::exec::interrupt::Interruptible;

/// The hash of the file's content, or `None` if the file cannot be read.
pub fn content_hash(file: &Path) -> Option<blake3::Hash> {
    let reader = Interruptible(File::open(file).ok()?);
    Some(blake3::Hasher::new().update_reader(reader).ok()?.finalize())
}

/// The file's size, inode and modification time, which change when the file is written or replaced.
/// The file is not read. The stamp of a missing file is the empty string.
pub fn metadata_stamp(file: &Path) -> String {
    let metadata = fs::metadata(file);
    metadata.as_ref().map(stamp_of).unwrap_or_default()
}

pub fn stamp_of(metadata: &Metadata) -> String {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let inode = 0;
    let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{} {inode} {}", metadata.len(), modified.as_nanos())
}
