//! Counts what a solution has written to files, so that it cannot fill the disk.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::WalkDir;

use super::procfs::Process;
use crate::exec::folders::entries;
use crate::model::Size;

const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 64;
/// File systems round the size of a file up, but by less than this.
const MAX_ROUNDING: u64 = 1 << 20;

pub struct DiskUsage<'a> {
    folder: &'a Path,
    /// The device and inode of stdin. It may be a deleted file too, but the solution did not write
    /// it.
    input: (u64, u64),
    limit: Size,
}

impl<'a> DiskUsage<'a> {
    pub fn new(folder: &'a Path, input: &Metadata, limit: Size) -> Self {
        Self {
            folder,
            input: (input.dev(), input.ino()),
            limit,
        }
    }

    /// Counts the files in the folder, and the deleted files that `processes` hold open.
    pub fn is_over_limit(&self, processes: &[Process]) -> bool {
        let mut counted = HashSet::from([self.input]);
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
        let live = processes.iter().filter(|process| process.threads > 0);
        let descriptors = live.flat_map(|process| entries(&process.folder.join("fd")));
        let open = descriptors.filter_map(|path| fs::metadata(path).ok());
        open.filter(|file| file.nlink() == 0).for_each(count);
        bytes > self.limit.0
    }
}
