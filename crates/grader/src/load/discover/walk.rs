//! Lists the files under a problem's data folder, within stated limits.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::pairing::naming;
use crate::load::ScopedDiagnostics;
use crate::model::{Diagnostic, text};

/// Folders below the problem's own.
const MAX_DEPTH: usize = 32;
/// Files and folders of one problem: room for 100,000 cases and more.
const MAX_ENTRIES: usize = 250_000;

/// The folders of a working folder in which cases are looked for.
pub const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testdata"];

pub struct DataFile {
    pub path: PathBuf,
    /// From the problem's folder, with `/` between its parts.
    pub relative: String,
    /// False for a FIFO, a socket or a device.
    pub regular: bool,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<DataFile>,
    /// Folders with nothing in them but litter.
    pub empty_folders: Vec<PathBuf>,
}

/// `None` if the folder is past a limit. Symlinks are followed. Of a `working`
/// folder's own folders, only those for tests are entered.
pub fn list(
    problem: &str,
    folder: &Path,
    working: bool,
    diagnostics: &mut ScopedDiagnostics,
) -> Option<Listing> {
    let has_inputs = working && has_inputs(folder);
    let wanted = |entry: &DirEntry| match entry.depth() {
        0 => true,
        1 if working && entry.file_type().is_dir() => is_for_tests(entry.path(), has_inputs),
        _ => !is_junk(entry.path()),
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut listing = Listing::default();
    for (seen, entry) in walk.filter_entry(wanted).enumerate() {
        if seen > MAX_ENTRIES {
            let error = Diagnostic::new(format!("more than {MAX_ENTRIES} files and folders"));
            diagnostics.error(
                problem,
                error
                    .path(folder)
                    .help("split the problem, or join small cases"),
            );
            return None;
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => {
                let path = cause.path().unwrap_or(folder);
                let is_unrelated = working && path.parent() == Some(folder) && {
                    let name = text::name(path.file_name().unwrap_or_default());
                    naming::marked(&name).is_none() && !TEST_FOLDERS.contains(&name.as_str())
                };
                if !is_junk(path) && !is_unrelated {
                    listing
                        .empty_folders
                        .pop_if(|last| Some(last.as_path()) == path.parent());
                    diagnostics.error(problem, unreadable(&cause, path));
                }
                continue;
            }
        };
        // The walk is depth first, so a folder's first entry follows it directly.
        let parent = entry.path().parent();
        listing
            .empty_folders
            .pop_if(|last| Some(last.as_path()) == parent);
        if !entry.file_type().is_dir() {
            listing.files.push(DataFile {
                relative: text::relative(entry.path(), folder),
                regular: entry.file_type().is_file(),
                path: entry.into_path(),
            });
        } else if entry.depth() > MAX_DEPTH {
            let error = Diagnostic::new(format!("folders are nested more than {MAX_DEPTH} deep"));
            diagnostics.error(
                problem,
                error.path(entry.path()).help("move its cases further up"),
            );
            return None;
        } else if entry.depth() > 0 {
            listing.empty_folders.push(entry.into_path());
        }
    }
    listing.files.sort_by(|a, b| a.relative.cmp(&b.relative));
    listing.empty_folders.sort();
    Some(listing)
}

fn has_inputs(folder: &Path) -> bool {
    ["in", "input", "inputs"]
        .iter()
        .any(|name| folder.join(name).is_dir())
}

/// An `out/` with no `in/` is more likely a compiler's.
fn is_for_tests(folder: &Path, has_inputs: bool) -> bool {
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    TEST_FOLDERS.contains(&name.as_str()) || has_inputs && naming::word_role(&name).is_some()
}

/// The folders of a working folder that `list` does not enter.
pub fn folders_passed_over(working: &Path) -> Vec<PathBuf> {
    let has_inputs = has_inputs(working);
    let entries = std::fs::read_dir(working).into_iter().flatten().flatten();
    let folders = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.path());
    let mut folders: Vec<PathBuf> = folders
        .filter(|path| path.is_dir() && !is_junk(path) && !is_for_tests(path, has_inputs))
        .collect();
    folders.sort();
    folders
}

pub fn is_junk(path: &Path) -> bool {
    let name = text::name(path.file_name().unwrap_or_default());
    naming::is_hidden(&name) || naming::is_junk(&name) && !path.is_dir()
}

pub fn unreadable(cause: &walkdir::Error, path: &Path) -> Diagnostic {
    let error = match cause.io_error() {
        None => Diagnostic::new("symlink loop: this link leads back to a folder that holds it")
            .help("remove the link"),
        Some(cause) if path.is_symlink() => {
            Diagnostic::new(format!("broken symlink: {}", text::reason(cause)))
                .help("point the link at a file, or remove it")
        }
        Some(cause) => Diagnostic::unreadable(path, cause),
    };
    error.path(path)
}

/// What a folder holds but litter, by the bytes of their names; nothing if it does not exist.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| !is_junk(path))
        .collect();
    paths.sort();
    paths
}

/// Whether a file is named as part of a case.
pub fn is_case(file: &Path) -> bool {
    naming::marked(&text::name(file.file_name().unwrap_or_default())).is_some()
}
