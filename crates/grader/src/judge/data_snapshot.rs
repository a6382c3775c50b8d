//! Notices a case whose files change while the run is under way.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Case, Problem, text};
use crate::support::hash::metadata_stamp;

/// The state of each file of the cases when the run began. It reads no file.
#[derive(Default)]
pub struct DataSnapshot(HashMap<PathBuf, u64>);

impl DataSnapshot {
    pub fn of(problems: &[Problem]) -> Self {
        let paths = problems.iter().flat_map(Problem::cases).flat_map(paths);
        Self(paths.map(|path| (path.to_owned(), state(path))).collect())
    }

    /// The message for a case that is no longer as it was.
    pub fn change_in(&self, case: &Case) -> Option<String> {
        let changed =
            paths(case).find(|path| self.0.get(*path).is_some_and(|was| *was != state(path)))?;
        let name = text::name(changed.file_name().unwrap_or_default());
        Some(format!("{name} changed during the run; grade again"))
    }
}

/// Its input, its answer, and the folder of files that come with it.
fn paths(case: &Case) -> impl Iterator<Item = &Path> {
    case.files().chain(case.options.files.as_deref())
}

fn state(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
        metadata_stamp(entry.path()).hash(&mut hasher);
    }
    hasher.finish()
}
