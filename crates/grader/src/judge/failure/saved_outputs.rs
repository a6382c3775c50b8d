//! Keeps the whole output of failed cases in the cache, for the user to open.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use walkdir::WalkDir;

use crate::judge::case_context::CaseContext;
use crate::judge::check::capture::Capture;
use crate::model::{Size, Source, text};

const MAX_PER_RUN: Size = Size::mib(1024);
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Only files with this suffix are ours to remove, wherever `$GRADER_CACHE` points.
const SUFFIX: &str = ".output";

pub struct SavedOutputs {
    folder: Option<PathBuf>,
    saved_bytes: AtomicU64,
    old_removed: Once,
}

impl SavedOutputs {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("outputs")),
            saved_bytes: AtomicU64::new(0),
            old_removed: Once::new(),
        }
    }

    /// Removes every saved output, and returns the space that this freed.
    pub fn clear(&self) -> Size {
        self.folder
            .as_deref()
            .map_or(Size(0), |outputs| remove_older(outputs, Duration::ZERO))
    }

    /// Saves `output` in place of the output of the case's last failure. The error says why it was not saved.
    pub fn save(
        &self,
        solution: &Source,
        context: CaseContext,
        mut output: Capture,
    ) -> Result<PathBuf, String> {
        let Some(outputs) = &self.folder else {
            return Err("there is no cache folder; set GRADER_CACHE".to_owned());
        };
        let length = output.length();
        if self.saved_bytes.fetch_add(length, Ordering::Relaxed) > MAX_PER_RUN.0 {
            return Err(format!("this run has already kept {MAX_PER_RUN}"));
        }
        self.old_removed
            .call_once(|| _ = remove_older(outputs, MAX_AGE));

        // The hash tells projects, solutions and suites apart; the name is for people.
        let mut hasher = DefaultHasher::new();
        (solution, context.case.input.parent(), &context.suite.name).hash(&mut hasher);
        let folder = outputs.join(format!("{:012x}", hasher.finish() >> 16));
        let path = folder.join(context.case.name.replace('\\', "%") + SUFFIX);
        write_file(&folder, &path, output.rewound())
            .map_err(|cause| format!("cannot write to the cache: {}", text::reason(&cause)))?;
        Ok(path)
    }
}

/// Writes `path`, which is in `folder`, so that the file appears whole and only the user can read it.
fn write_file(folder: &Path, path: &Path, output: &mut Capture) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut file = tempfile::NamedTempFile::with_suffix_in(SUFFIX, folder)?;
    let mut output = BufReader::with_capacity(256 << 10, output);
    io::copy(&mut output, file.as_file_mut())?;
    // Renaming over an existing file would make ext4 write the new file out to the disk at once.
    let _ = fs::remove_file(path);
    Ok(file.persist(path).map(drop)?)
}

/// Returns the space that was freed. A file that cannot be removed is left for the next run.
fn remove_older(outputs: &Path, min_age: Duration) -> Size {
    let entries = WalkDir::new(outputs).min_depth(1).max_depth(2);
    let mut freed = 0;
    for entry in entries.contents_first(true).into_iter().flatten() {
        let Ok(file) = entry.metadata() else { continue };
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        let is_ours = entry.file_name().to_string_lossy().ends_with(SUFFIX);
        if age.unwrap_or_default() < min_age {
            continue;
        }
        if file.is_dir() {
            let _ = fs::remove_dir(entry.path());
        } else if is_ours && fs::remove_file(entry.path()).is_ok() {
            freed += file.len();
        }
    }
    Size(freed)
}
