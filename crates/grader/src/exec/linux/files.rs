//! Counts what a solution has written to files, so that it cannot fill the disk.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::WalkDir;

use super::procfs::Process;
use crate::model::Size;

const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 64;
/// File systems round a file up, by less than this.
const ROUNDING: u64 = 1 << 20;

pub struct Files<'a> {
    folder: &'a Path,
    /// Its input may be a nameless file too, but is not of its making.
    input: (u64, u64),
    limit: Size,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, input: &Metadata, limit: Size) -> Self {
        let input = (input.dev(), input.ino());
        Self {
            folder,
            input,
            limit,
        }
    }

    /// Counts the folder, and the deleted files that `processes` hold open.
    pub fn over_limit(&self, processes: &[Process]) -> bool {
        let mut counted = HashSet::from([self.input]);
        let mut bytes = 0u64;
        let mut count = |file: Metadata| {
            if file.is_file() && counted.insert((file.dev(), file.ino())) {
                let on_disk = (file.blocks() * 512).saturating_sub(ROUNDING);
                bytes = bytes.saturating_add(file.len().max(on_disk));
            }
        };
        for (seen, entry) in WalkDir::new(self.folder)
            .min_depth(1)
            .into_iter()
            .enumerate()
        {
            let entry = entry.map_err(io::Error::from);
            match entry.and_then(|entry| Ok((entry.depth(), entry.path().symlink_metadata()?))) {
                Ok((depth, _)) if depth > MAX_DEPTH || seen >= MAX_ENTRIES => return true,
                Ok((_, file)) => count(file),
                Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {}
                // What cannot be counted could be of any size.
                Err(_) => return true,
            }
        }
        let open = processes
            .iter()
            .filter(|process| process.threads > 0)
            .flat_map(|process| {
                fs::read_dir(process.folder.join("fd"))
                    .into_iter()
                    .flatten()
            })
            .filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
        open.filter(|file| file.nlink() == 0).for_each(count);
        bytes > self.limit.0
    }
}
