//! Finds cases and checkers that lie near the cases in use, so that the user can be warned of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::detect_program::ProgramDetector;
use super::pairing::{self, Group};
use super::walk;
use crate::model::{Diagnostic, Languages, text};

// These limits are low, so that a large working folder costs little time.
const MAX_FOLDERS: usize = 100;
const MAX_ENTRIES: usize = 200;
const MAX_DEPTH: usize = 2;

/// The folders in the working folder `top` that hold cases, but that discovery does not enter.
/// A folder with a source in it is left out, since its cases belong to that source.
pub fn case_folders_in(top: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut folders = walk::folders_not_entered(top);
    folders.truncate(MAX_FOLDERS);
    folders.retain(|folder| {
        let files: Vec<String> = WalkDir::new(folder)
            .min_depth(1)
            .max_depth(MAX_DEPTH)
            .into_iter()
            .filter_entry(|entry| !walk::is_junk(entry.path()))
            .flatten()
            .take(MAX_ENTRIES)
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| text::relative(entry.path(), top))
            .collect();
        let paths: Vec<&str> = files.iter().map(String::as_str).collect();
        let is_source = |path: &&str| languages.marks_a_program(Path::new(path));
        !paths.iter().any(is_source) && pairing::pair(&paths).groups.iter().any(Group::is_pair)
    });
    folders
}

/// The programs in `folder` that are named like a checker or an interactor.
pub fn helpers_in(folder: &Path, detector: ProgramDetector) -> BTreeSet<PathBuf> {
    let is_helper = |path: &PathBuf| {
        let stem = text::name(path.file_stem().unwrap_or_default()).to_lowercase();
        let is_named = ["check", "chk"].contains(&&*stem)
            || stem.ends_with("checker")
            || stem.ends_with("interactor");
        is_named && detector.is_program(path)
    };
    let paths = walk::entries(folder).map(|entry| entry.path());
    paths.filter(is_helper).collect()
}

pub fn helper_warning(path: &Path, fix: &str) -> Diagnostic {
    let message = "this looks like a checker or an interactor, and is not used";
    Diagnostic::new(message).path(path).help(fix)
}
