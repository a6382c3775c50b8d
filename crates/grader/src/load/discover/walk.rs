//! Lists the files in a folder of cases, within limits on their number and depth.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::ignored_files;
use super::pairing::naming;
use crate::model::{Diagnostic, text};

/// How deep folders may be nested below the problem's own.
const MAX_DEPTH: usize = 32;
/// How many files and folders one problem may have. This leaves room for over 100,000 cases.
const MAX_ENTRIES: usize = 250_000;

/// The subfolders of a working folder that are searched for cases.
pub const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testdata"];

pub struct DataFile {
    pub path: PathBuf,
    /// The path from the problem's folder, with `/` between its parts.
    pub relative: String,
    /// False for a FIFO, a socket or a device.
    pub is_regular: bool,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<DataFile>,
    /// Folders with nothing in them but junk.
    pub empty_folders: Vec<PathBuf>,
}

impl Listing {
    /// Notes that the folder which holds `path` is not empty. The walk is depth first, so a
    /// folder's first entry follows the folder directly.
    fn note_entry(&mut self, path: &Path) {
        let is_parent = |last: &mut PathBuf| path.parent() == Some(last);
        self.empty_folders.pop_if(is_parent);
    }
}

/// Follows symlinks, and passes each error to `report`. Returns `None` if the folder exceeds a
/// limit. In a working folder, only the subfolders for tests are entered.
pub fn list(
    folder: &Path,
    is_working: bool,
    mut report: impl FnMut(Diagnostic),
) -> Option<Listing> {
    let has_inputs = is_working && has_input_folder(folder);
    let is_wanted = |entry: &DirEntry| match entry.depth() {
        0 => true,
        1 if is_working && entry.file_type().is_dir() => is_for_tests(entry.path(), has_inputs),
        _ => !is_junk(entry.path()),
    };
    let is_unrelated = |path: &Path| {
        let is_test_folder = TEST_FOLDERS.contains(&&*text::file_name(path));
        is_working && path.parent() == Some(folder) && !is_case(path) && !is_test_folder
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut listing = Listing::default();
    for (count, entry) in walk.filter_entry(is_wanted).enumerate() {
        if count > MAX_ENTRIES {
            let error = Diagnostic::new(format!("more than {MAX_ENTRIES} files and folders"));
            report(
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
                if !is_junk(path) && !is_unrelated(path) {
                    listing.note_entry(path);
                    report(unreadable(&cause, path));
                }
                continue;
            }
        };
        listing.note_entry(entry.path());
        if !entry.file_type().is_dir() {
            listing.files.push(DataFile {
                relative: text::relative(entry.path(), folder),
                is_regular: entry.file_type().is_file(),
                path: entry.into_path(),
            });
        } else if entry.depth() > MAX_DEPTH {
            let error = Diagnostic::new(format!("folders are nested more than {MAX_DEPTH} deep"));
            report(error.path(entry.path()).help("move its cases further up"));
            return None;
        } else if entry.depth() > 0 {
            listing.empty_folders.push(entry.into_path());
        }
    }
    listing.files.sort_by(|a, b| a.relative.cmp(&b.relative));
    listing.empty_folders.sort();
    Some(listing)
}

fn has_input_folder(folder: &Path) -> bool {
    let names = ["in", "input", "inputs"];
    names.iter().any(|name| folder.join(name).is_dir())
}

/// An `out/` counts only beside an `in/`. Without one, it more likely belongs to a compiler.
fn is_for_tests(folder: &Path, has_inputs: bool) -> bool {
    let name = text::file_name(folder).to_lowercase();
    TEST_FOLDERS.contains(&name.as_str()) || has_inputs && naming::word_role(&name).is_some()
}

/// The subfolders of a working folder that `list` does not enter.
pub fn folders_not_entered(working: &Path) -> Vec<PathBuf> {
    let has_inputs = has_input_folder(working);
    let mut folders: Vec<PathBuf> = entries(working)
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() && !is_junk(path) && !is_for_tests(path, has_inputs))
        .collect();
    folders.sort();
    folders
}

/// Whether `path` is hidden, or was left behind by an editor or the system.
/// A folder named `v1.orig` is not junk, although a file of that name is.
pub fn is_junk(path: &Path) -> bool {
    let name = text::file_name(path);
    ignored_files::is_hidden(&name) || ignored_files::is_junk(&name) && !path.is_dir()
}

/// Whether a file is named as an input or an answer.
pub fn is_case(file: &Path) -> bool {
    naming::marked(&text::file_name(file)).is_some()
}

/// The error for an entry that a walk could not read.
pub fn unreadable(cause: &walkdir::Error, path: &Path) -> Diagnostic {
    let error = match cause.io_error() {
        None => Diagnostic::new("symlink loop: this link leads back to a folder that holds it")
            .help("remove the link"),
        Some(cause) if path.is_symlink() => {
            Diagnostic::io("broken symlink", cause).help("point the link at a file, or remove it")
        }
        Some(cause) => Diagnostic::unreadable(path, cause),
    };
    error.path(path)
}

/// The entries of `folder` that can be read, in no particular order.
pub fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The paths in `folder` that are not junk, sorted by their bytes. Empty if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(entries(folder).map(|entry| entry.path()));
    paths.retain(|path| !is_junk(path));
    paths.sort();
    paths
}
