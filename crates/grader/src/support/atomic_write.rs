//! Writes files into the user's folders, so that each is written completely or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::exec::RealPath;
use crate::exec::interrupt::{self, Temporary};
use crate::model::{Diagnostic, text};

/// The new content of a file, which waits in a hidden file nearby until it is committed. The hidden
/// file is removed if the draft is dropped, or if a signal ends the grader.
pub struct DraftFile {
    path: PathBuf,
    replaces: bool,
    file: TempPath,
    _temporary: Temporary,
}

impl DraftFile {
    /// The draft of a new file. Committing it fails if the file exists by then.
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        // Missing folders are created only on commit, so the draft goes in the nearest existing one.
        let mut folders = path.ancestors().skip(1);
        let folder = folders.find(|folder| folder.exists()).unwrap_or(path);
        let mut builder = tempfile::Builder::new();
        builder.prefix(".grader-");
        // Unlike `tempfile_in`, `make_in` gives the permissions of an ordinary new file.
        let create = || builder.make_in(folder, |name| File::create_new(name));
        let (mut file, temporary) = Temporary::create(create, NamedTempFile::path)?;
        file.as_file_mut().write_all(content)?;
        Ok(Self {
            path: path.to_owned(),
            replaces: false,
            file: file.into_temp_path(),
            _temporary: temporary,
        })
    }

    /// The draft of a file that may exist already. An existing file keeps its permissions.
    pub fn replacing(path: &Path, content: &[u8]) -> io::Result<Self> {
        let mut draft = Self::new(path, content)?;
        draft.replaces = true;
        if let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions to set.
            let _ = fs::set_permissions(&draft.file, old.permissions());
        }
        Ok(draft)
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

/// Commits all of `drafts` or none, and returns their paths. A replacement cannot be undone, so
/// only the last draft may replace a file.
pub fn commit_all(drafts: Vec<DraftFile>) -> Result<Vec<PathBuf>, Diagnostic> {
    interrupt::uninterrupted(|| {
        let (mut files, mut new_folders) = (Vec::new(), Vec::new());
        for draft in drafts {
            let path = draft.path.clone();
            let missing = path.ancestors().skip(1).filter(|folder| !folder.exists());
            new_folders.extend(missing.map(Path::to_owned));
            if let Err(cause) = draft.commit() {
                files.iter().for_each(|file| _ = fs::remove_file(file));
                // Inner folders are removed before the folders that hold them.
                new_folders.sort();
                for folder in new_folders.iter().rev() {
                    let _ = fs::remove_dir(folder);
                }
                return Err(unwritable(&path, &cause));
            }
            files.push(path);
        }
        Ok(files)
    })
}

/// The error for a file that cannot be written.
pub fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write this: {}", text::reason(cause)))
        .path(path)
        .help("its folder must be writable, with room to spare")
}

/// Like `DraftFile::new`, with an error that is ready for the user.
pub fn new_file(path: &Path, content: &[u8]) -> Result<DraftFile, Diagnostic> {
    DraftFile::new(path, content).map_err(|cause| unwritable(path, &cause))
}

/// Like `DraftFile::replacing`, but if `path` is a link, the file that it leads to is replaced.
pub fn replacement(path: &Path, content: &[u8]) -> Result<DraftFile, Diagnostic> {
    let real = path.real_path().unwrap_or(path.to_owned());
    DraftFile::replacing(&real, content).map_err(|cause| unwritable(path, &cause))
}
