//! Keeps the whole output of failed cases in the cache, for the user to open.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use walkdir::WalkDir;

use crate::judge::case_context::CaseContext;
use crate::model::{Size, Source, text};

const MAX_PER_RUN: Size = Size::mib(1024);
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Only files that end so are ours to remove, wherever `$GRADER_CACHE` points.
const ENDING: &str = ".output";

pub struct SavedOutputs {
    folder: Option<PathBuf>,
    kept: AtomicU64,
    tidied: Once,
}

impl SavedOutputs {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("outputs")),
            kept: AtomicU64::new(0),
            tidied: Once::new(),
        }
    }

    /// Removes every kept output, and says how much that freed.
    pub fn empty(&self) -> Size {
        self.folder
            .as_deref()
            .map_or(Size(0), |outputs| remove_older(outputs, Duration::ZERO))
    }

    /// A case's output replaces that of its last failure. The error says why it is not kept.
    pub fn keep(
        &self,
        solution: &Source,
        context: CaseContext,
        output: &mut impl Read,
        length: u64,
    ) -> Result<PathBuf, String> {
        let outputs = self
            .folder
            .as_ref()
            .ok_or("there is no cache folder; set GRADER_CACHE")?;
        if self.kept.fetch_add(length, Ordering::Relaxed) > MAX_PER_RUN.0 {
            return Err(format!("this run has already kept {MAX_PER_RUN}"));
        }
        self.tidied
            .call_once(|| _ = remove_older(outputs, KEPT_FOR));

        // The hash tells projects, solutions and suites apart; the name is for people.
        let mut hasher = DefaultHasher::new();
        (solution, context.case.input.parent(), &context.suite.name).hash(&mut hasher);
        let folder = outputs.join(format!("{:012x}", hasher.finish() >> 16));
        let path = folder.join(context.case.name.replace('\\', "%") + ENDING);
        let write = |output| -> io::Result<()> {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&folder)?;
            let mut file = tempfile::Builder::new()
                .suffix(ENDING)
                .tempfile_in(&folder)?;
            io::copy(
                &mut BufReader::with_capacity(256 << 10, output),
                file.as_file_mut(),
            )?;
            // A rename over a file would have ext4 write the new one out to the disk.
            let _ = fs::remove_file(&path);
            file.persist(&path)?;
            Ok(())
        };
        write(output)
            .map_err(|cause| format!("cannot write to the cache: {}", text::reason(&cause)))?;
        Ok(path)
    }
}

/// Best effort: what cannot be removed now is tried again next time.
fn remove_older(outputs: &Path, oldest: Duration) -> Size {
    let entries = WalkDir::new(outputs)
        .min_depth(1)
        .max_depth(2)
        .contents_first(true);
    let mut freed = 0;
    for entry in entries.into_iter().flatten() {
        let Ok(file) = entry.metadata() else { continue };
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        let is_ours = entry
            .file_name()
            .as_encoded_bytes()
            .ends_with(ENDING.as_bytes());
        if age.unwrap_or_default() < oldest {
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
