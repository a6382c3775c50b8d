//! Names the cases and checkers that lie near the cases that were taken, and were not used.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::detect_program::ProgramDetector;
use super::{pairing, walk};
use crate::model::{Diagnostic, Languages, Source, text};

/// This is only a glance, so that a large working folder costs little.
const MAX_FOLDERS: usize = 100;
const MAX_ENTRIES: usize = 200;
const MAX_DEPTH: usize = 2;
/// So many names stand in one message.
const MAX_NAMED: usize = 20;

/// The folders in the working folder `top` that hold cases, and that the search does not enter.
/// One with a source in it is left out, since its cases are that source's.
pub fn folders_in(top: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut folders = walk::folders_passed_over(top);
    folders.truncate(MAX_FOLDERS);
    folders.retain(|folder| {
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .max_depth(MAX_DEPTH)
            .into_iter();
        let entries = entries
            .filter_entry(|entry| !walk::is_junk(entry.path()))
            .flatten();
        let files = entries
            .take(MAX_ENTRIES)
            .filter(|entry| !entry.file_type().is_dir());
        let files: Vec<String> = files
            .map(|entry| text::relative(entry.path(), top))
            .collect();
        let paths: Vec<&str> = files.iter().map(String::as_str).collect();
        let is_pair =
            |group: &pairing::Group| !group.inputs.is_empty() && !group.answers.is_empty();
        !paths
            .iter()
            .any(|path| languages.for_file(Path::new(path)).is_some())
            && pairing::pair(&paths).groups.iter().any(is_pair)
    });
    folders
}

/// A message for each program in `folder` that is named like a checker or an interactor.
pub fn helpers_in(
    folder: &Path,
    detector: ProgramDetector,
    fix: &'static str,
) -> impl Iterator<Item = Diagnostic> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_helper = move |path: &PathBuf| {
        let stem = text::name(path.file_stem().unwrap_or_default()).to_lowercase();
        let is_named = ["check", "chk"].contains(&&*stem)
            || stem.ends_with("checker")
            || stem.ends_with("interactor");
        is_named && !matches!(detector.identify(path), Source::Invalid(..))
    };
    let helpers: BTreeSet<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(is_helper)
        .collect();
    helpers.into_iter().map(move |path| {
        Diagnostic::new("this looks like a checker or an interactor, and is not used")
            .path(path)
            .help(fix)
    })
}

pub fn folder_warning(folder: &Path, here: &Path) -> Diagnostic {
    Diagnostic::new("the cases in this folder were not used")
        .path(folder)
        .help(format!(
            "--data {} takes them",
            text::relative(folder, here)
        ))
}

/// `a, b, c`, with a count in place of the rest if there are many.
pub fn list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(MAX_NAMED);
    let shown = Vec::from_iter(names.take(MAX_NAMED)).join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {more} more")
    }
}
