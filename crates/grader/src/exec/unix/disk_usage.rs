//! Counts what a solution has written to files, so that it cannot fill the disk.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::Size;

/// Disk usage is slow to measure, so it is checked only once in this many samples.
pub const SAMPLES_PER_DISK_CHECK: u32 = 4;

const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 64;
/// File systems round the size of a file up, but by less than this.
const MAX_ROUNDING: u64 = 1 << 20;

pub struct DiskUsage<'a> {
    folder: &'a Path,
    /// The device and inode of a file that does not count.
    exception: Option<(u64, u64)>,
    limit: Size,
}

impl<'a> DiskUsage<'a> {
    pub fn new(folder: &'a Path, limit: Size) -> Self {
        Self {
            folder,
            exception: None,
            limit,
        }
    }

    /// Leaves out stdin. It may be a deleted file too, but the solution did not write it.
    pub fn except(self, input: &Metadata) -> Self {
        let exception = Some((input.dev(), input.ino()));
        Self { exception, ..self }
    }

    /// Counts the files in the folder, and those of the `open` files that have been deleted.
    pub fn is_over_limit(&self, open: impl IntoIterator<Item = PathBuf>) -> bool {
        let mut counted: HashSet<_> = self.exception.into_iter().collect();
        let mut bytes = 0u64;
        let mut count = |file: Metadata| {
            if file.is_file() && counted.insert((file.dev(), file.ino())) {
                let on_disk = (file.blocks() * 512).saturating_sub(MAX_ROUNDING);
                bytes = bytes.saturating_add(file.len().max(on_disk));
            }
        };
        let walk = WalkDir::new(self.folder).min_depth(1);
        for (seen, entry) in walk.into_iter().enumerate() {
            let entry = entry.map_err(io::Error::from);
            match entry.and_then(|entry| Ok((entry.depth(), entry.path().symlink_metadata()?))) {
                Ok((depth, _)) if depth > MAX_DEPTH || seen >= MAX_ENTRIES => return true,
                Ok((_, file)) => count(file),
                Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {}
                // An entry that cannot be read could be of any size.
                Err(_) => return true,
            }
        }
        let open = open.into_iter().filter_map(|path| fs::metadata(path).ok());
        open.filter(|file| file.nlink() == 0).for_each(count);
        bytes > self.limit.0
    }
}
