//! Writes files into the user's folders: whole, or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::exec::interrupt::{self, Temporary};
use crate::model::{Diagnostic, text};

/// The content for a path, in a hidden file nearby until it is committed. If the draft is
/// dropped, or a signal ends the grader, nothing is left of it.
pub struct DraftFile {
    path: PathBuf,
    replaces: bool,
    file: TempPath,
    _temporary: Temporary,
}

impl DraftFile {
    /// For a new file. Committing it fails if there is one already.
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        // Folders that are missing are made only on commit.
        let mut folders = path.ancestors().skip(1);
        let folder = folders.find(|folder| folder.exists()).unwrap_or(path);
        let create = || {
            let mut builder = tempfile::Builder::new();
            // Unlike `tempfile_in`, this gives the permissions of an ordinary new file.
            builder
                .prefix(".grader-")
                .make_in(folder, |name| File::create_new(name))
        };
        let (mut file, temporary) = Temporary::create(create, NamedTempFile::path)?;
        file.as_file_mut().write_all(content)?;
        Ok(Self {
            path: path.to_owned(),
            replaces: false,
            file: file.into_temp_path(),
            _temporary: temporary,
        })
    }

    /// For a file that may be there already, and whose permissions then stay.
    pub fn replacing(path: &Path, content: &[u8]) -> io::Result<Self> {
        let draft = Self::new(path, content)?;
        if let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions to set.
            let _ = fs::set_permissions(&draft.file, old.permissions());
        }
        Ok(Self {
            replaces: true,
            ..draft
        })
    }

    pub fn commit(self) -> io::Result<()> {
        interrupt::uninterrupted(|| {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            if self.replaces {
                Ok(self.file.persist(&self.path)?)
            } else {
                Ok(self.file.persist_noclobber(&self.path)?)
            }
        })
    }
}

/// Commits all of `drafts` or none, and gives their paths. A replacement cannot be undone, so
/// only the last may be one.
pub fn commit_all(drafts: Vec<DraftFile>) -> Result<Vec<PathBuf>, Diagnostic> {
    interrupt::uninterrupted(|| {
        let (mut files, mut new_folders) = (Vec::new(), Vec::new());
        for draft in drafts {
            let path = draft.path.clone();
            let folders = path.ancestors().skip(1);
            new_folders.extend(folders.filter(|at| !at.exists()).map(Path::to_owned));
            if let Err(cause) = draft.commit() {
                files.iter().for_each(|file| _ = fs::remove_file(file));
                // The inner ones go first.
                new_folders.sort_by(|a, b| b.cmp(a));
                new_folders.iter().for_each(|at| _ = fs::remove_dir(at));
                return Err(unwritable(&path, &cause));
            }
            files.push(path);
        }
        Ok(files)
    })
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write this: {}", text::reason(cause)))
        .path(path)
        .help("its folder must be writable, with room to spare")
}

pub fn new_file(path: &Path, content: &[u8]) -> Result<DraftFile, Diagnostic> {
    DraftFile::new(path, content).map_err(|cause| unwritable(path, &cause))
}

/// A symlink is written through.
pub fn replacement(path: &Path, content: &[u8]) -> Result<DraftFile, Diagnostic> {
    let real = path.canonicalize().unwrap_or(path.to_owned());
    DraftFile::replacing(&real, content).map_err(|cause| unwritable(path, &cause))
}

/// Writes a new case in `folder`, under the first of `names` that no file there has. Gives its input's path.
pub fn save_case(
    folder: &Path,
    names: impl Iterator<Item = String>,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Diagnostic> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let taken: HashSet<String> = entries
        .filter_map(|entry| Some(text::name(entry.path().file_stem()?).to_lowercase()))
        .collect();
    let mut names = names.peekable();
    let first = names.peek().cloned().unwrap_or_default();
    let name = names
        .find(|name| !taken.contains(&name.to_lowercase()))
        .ok_or_else(|| {
            Diagnostic::new(format!("there is a case `{first}` here already"))
                .path(folder)
                .help("choose another name")
        })?;
    let [input_path, answer_path] =
        ["in", "out"].map(|ending| folder.join(format!("{name}.{ending}")));
    let mut drafts = vec![new_file(&input_path, input)?];
    if let Some(answer) = answer {
        drafts.push(new_file(&answer_path, answer)?);
    }
    commit_all(drafts)?;
    Ok(input_path)
}
