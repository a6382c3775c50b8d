//! Notices a case whose files change while the run is under way.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Case, Problem, text};
use crate::support::hash::{metadata_stamp, stamp_of};

/// The size and modification time of each file of the cases when the run began. No file is read.
#[derive(Default)]
pub struct DataSnapshot(HashMap<PathBuf, u64>);

impl DataSnapshot {
    pub fn of(problems: &[Problem]) -> Self {
        let paths = problems.iter().flat_map(Problem::cases).flat_map(paths);
        Self(paths.map(|path| (path.to_owned(), state(path))).collect())
    }

    /// An error message, if one of the files of `case` has changed since the snapshot.
    pub fn change_in(&self, case: &Case) -> Option<String> {
        let has_changed = |path: &&Path| self.0.get(*path).is_some_and(|old| *old != state(path));
        let name = text::file_name(paths(case).find(has_changed)?);
        Some(format!("{name} changed during the run; grade again"))
    }
}

/// The case's input, its answer, and the folder of files that come with it.
fn paths(case: &Case) -> impl Iterator<Item = &Path> {
    case.files().chain(case.options.files.as_deref())
}

fn state(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    match path.metadata() {
        Ok(file) if !file.is_dir() => stamp_of(&file).hash(&mut hasher),
        _ => {
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
                metadata_stamp(entry.path()).hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}
