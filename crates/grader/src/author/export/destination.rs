//! Writes a package as a folder or a zip, completely or not at all, and never over other work.
//!
//! The first line of `problem.yaml` has a checksum of the whole package. That shows whether an
//! earlier export is unchanged, so that nothing is lost if it is replaced.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::{Content, Files};
use super::problem_yaml;
use crate::exec::folders;
use crate::exec::interrupt::{self, Interruptible, Temporary};
use crate::judge::open_data;
use crate::model::{Diagnostic, text};
use crate::support::atomic_write::unwritable;

const MARK: &str = "# Made by `grader export`, ";
/// More than any `problem.yaml` of ours has.
const MAX_METADATA: u64 = 1 << 20;

/// The hash of each file, by its path in the package.
#[derive(Default)]
struct Checksum(BTreeMap<String, blake3::Hash>);

impl Checksum {
    fn add(&mut self, name: &str, content: impl Read) -> io::Result<()> {
        let hash = blake3::Hasher::new()
            .update_reader(Interruptible(content))?
            .finalize();
        self.0.insert(name.to_owned(), hash);
        Ok(())
    }

    /// `metadata` under the line with the checksum.
    fn mark(&self, metadata: &[u8]) -> Vec<u8> {
        let mut hasher = blake3::Hasher::new();
        for (name, hash) in &self.0 {
            hasher.update(format!("{name}\0{hash}").as_bytes());
        }
        let checksum = hasher.update(metadata).finalize().to_hex();
        [format!("{MARK}{checksum:.16}\n").as_bytes(), metadata].concat()
    }

    fn matches(&self, marked: &[u8]) -> bool {
        memchr::memchr(b'\n', marked).is_some_and(|end| self.mark(&marked[end + 1..]) == marked)
    }
}

pub struct Destination {
    pub path: PathBuf,
    pub is_zip: bool,
}

/// A finished package that waits in a hidden folder near its destination. That folder is removed if
/// the draft is dropped, or if a signal ends the grader.
pub struct Draft {
    path: PathBuf,
    folder: TempDir,
    _temporary: Temporary,
}

impl Destination {
    /// Fails if something is there that would be lost.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let Ok(found) = self.path.symlink_metadata() else {
            return Ok(());
        };
        let is_free = match self.is_zip {
            true if found.is_file() => is_unchanged_zip(&self.path),
            false if found.is_dir() => is_unchanged_folder(&self.path),
            _ => Ok(false),
        };
        if is_free.unwrap_or(false) {
            return Ok(());
        }
        let error = Diagnostic::new("this exists, and is not an unchanged earlier export");
        Err(error
            .path(&self.path)
            .help("remove it, or give -o another path"))
    }

    pub fn draft(&self, files: &Files) -> Result<Draft, Diagnostic> {
        // Missing folders are created only on commit, so the draft goes in the nearest existing one.
        let near = self.path.ancestors().skip(1).find(|folder| folder.exists());
        let create = || {
            tempfile::Builder::new()
                .prefix(".grader-")
                .tempdir_in(near.unwrap_or(&self.path))
        };
        let write = || {
            let (folder, _temporary) = Temporary::create(create, TempDir::path)?;
            let new = folder.path().join("new");
            if self.is_zip {
                write_zip(files, &new)?
            } else {
                write_folder(files, &new)?
            }
            let path = self.path.clone();
            Ok(Draft {
                path,
                folder,
                _temporary,
            })
        };
        let draft = write().map_err(|cause: io::Error| unwritable(&self.path, &cause))?;
        self.check().map(|()| draft)
    }
}

impl Draft {
    fn commit(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if self.path.exists() {
            fs::rename(&self.path, self.folder.path().join("old"))?;
        }
        fs::rename(self.folder.path().join("new"), &self.path)
    }

    fn undo(&self) {
        let [new, old] = ["new", "old"].map(|name| self.folder.path().join(name));
        if !new.exists() {
            let _ = fs::rename(&self.path, new);
        }
        let _ = fs::rename(old, &self.path);
    }
}

/// Puts all of `drafts` in place, or none.
pub fn commit_all(drafts: &[Draft]) -> Result<(), Diagnostic> {
    interrupt::uninterrupted(|| {
        for (index, draft) in drafts.iter().enumerate() {
            if let Err(cause) = draft.commit() {
                drafts[..=index].iter().for_each(Draft::undo);
                return Err(unwritable(&draft.path, &cause));
            }
        }
        Ok(())
    })
}

/// Calls `write` with each file's name and content, and with whether it must be executable.
fn each_file(
    files: &Files,
    mut write: impl FnMut(&str, &mut dyn Read, bool) -> io::Result<()>,
) -> io::Result<()> {
    let (mut checksum, mut metadata) = (Checksum::default(), &[][..]);
    for (name, content) in &files.0 {
        match content {
            Content::Bytes(bytes) if name == problem_yaml::NAME => metadata = bytes,
            Content::Bytes(bytes) | Content::Script(bytes) => {
                checksum.add(name, &bytes[..])?;
                write(name, &mut &bytes[..], matches!(content, Content::Script(_)))?;
            }
            Content::Copy(path, reading) => {
                let mut file = open_data(path, *reading)?;
                checksum.add(name, &file)?;
                file.rewind()?;
                write(name, &mut Interruptible(file), false)?;
            }
        }
    }
    write(problem_yaml::NAME, &mut &checksum.mark(metadata)[..], false)
}

fn write_folder(files: &Files, top: &Path) -> io::Result<()> {
    each_file(files, |name, content, is_script| {
        let (path, mut options) = (top.join(name), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if is_script { 0o777 } else { 0o666 },
        );
        #[cfg(not(unix))]
        let _ = is_script;
        // After a signal, no folder may be made again once the draft has been removed.
        let mut file = interrupt::uninterrupted(|| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            options.write(true).create_new(true).open(&path)
        })?;
        io::copy(content, &mut file).map(drop)
    })
}

/// The files lie at the top of the zip, where DOMjudge looks for them.
fn write_zip(files: &Files, path: &Path) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    each_file(files, |name, content, is_script| {
        let mode = if is_script { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        io::copy(content, &mut zip).map(drop)
    })?;
    zip.finish()?.flush()
}

/// The start of `problem.yaml`, if the grader wrote that file.
fn read_marked(file: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut marked = Vec::new();
    file.take(MAX_METADATA).read_to_end(&mut marked)?;
    Ok(marked.starts_with(MARK.as_bytes()).then_some(marked))
}

/// An empty folder counts too.
fn is_unchanged_folder(top: &Path) -> io::Result<bool> {
    let metadata = top.join(problem_yaml::NAME);
    if !metadata.is_file() {
        return Ok(fs::read_dir(top).is_ok() && folders::entries(top).next().is_none());
    }
    let Some(marked) = read_marked(File::open(&metadata)?)? else {
        return Ok(false);
    };
    let mut checksum = Checksum::default();
    for entry in WalkDir::new(top) {
        let entry = entry?;
        if entry.file_type().is_file() && entry.path() != metadata {
            checksum.add(
                &text::relative(entry.path(), top),
                File::open(entry.path())?,
            )?;
        } else if !entry.file_type().is_file() && !entry.file_type().is_dir() {
            return Ok(false);
        }
    }
    Ok(checksum.matches(&marked))
}

fn is_unchanged_zip(path: &Path) -> io::Result<bool> {
    let mut zip = ZipArchive::new(File::open(path)?)?;
    let Some(marked) = read_marked(zip.by_name(problem_yaml::NAME)?)? else {
        return Ok(false);
    };
    let mut checksum = Checksum::default();
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name != problem_yaml::NAME {
            checksum.add(&name, entry)?;
        }
    }
    Ok(checksum.matches(&marked))
}
