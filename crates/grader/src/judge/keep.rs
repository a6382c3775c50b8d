//! Keeps the whole output of failed cases in the cache, for the user to open.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use walkdir::WalkDir;

use super::plan::Job;
use crate::model::{Size, text};

const MOST_PER_RUN: Size = Size::mib(1024);
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Only files that end so are ours to remove, wherever `$GRADER_CACHE` points.
const ENDING: &str = ".output";

pub struct Keeper {
    folder: Option<PathBuf>,
    kept: AtomicU64,
    tidied: Once,
}

impl Keeper {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("outputs")),
            kept: AtomicU64::new(0),
            tidied: Once::new(),
        }
    }

    /// A case's output replaces that of its last failure. The error says why it is not kept.
    pub(super) fn keep(
        &self,
        job: &Job,
        output: &mut impl Read,
        length: u64,
    ) -> Result<PathBuf, String> {
        let outputs = self
            .folder
            .as_ref()
            .ok_or("there is no cache folder; set GRADER_CACHE")?;
        if self.kept.fetch_add(length, Ordering::Relaxed) > MOST_PER_RUN.0 {
            return Err(format!("this run has already kept {MOST_PER_RUN}"));
        }
        self.tidied.call_once(|| remove_old(outputs));

        // The hash tells projects, solutions and suites apart; the name is for people.
        let mut hasher = DefaultHasher::new();
        (
            &job.solution.source,
            job.case.input.parent(),
            &job.suite.name,
        )
            .hash(&mut hasher);
        let folder = outputs.join(format!("{:012x}", hasher.finish() >> 16));
        let path = folder.join(job.case.name.replace('\\', "%") + ENDING);
        let write = |output| -> io::Result<()> {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&folder)?;
            let mut file = tempfile::Builder::new()
                .suffix(ENDING)
                .tempfile_in(&folder)?;
            io::copy(output, file.as_file_mut())?;
            file.persist(&path)?;
            Ok(())
        };
        write(output)
            .map_err(|cause| format!("cannot write to the cache: {}", text::reason(&cause)))?;
        Ok(path)
    }
}

/// Best effort: what cannot be removed now is tried again next time.
fn remove_old(outputs: &Path) {
    let entries = WalkDir::new(outputs)
        .min_depth(1)
        .max_depth(2)
        .contents_first(true);
    for entry in entries.into_iter().flatten() {
        let age = entry
            .metadata()
            .ok()
            .and_then(|file| file.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            if entry.file_type().is_dir() {
                let _ = fs::remove_dir(entry.path());
            } else if entry
                .file_name()
                .as_encoded_bytes()
                .ends_with(ENDING.as_bytes())
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
