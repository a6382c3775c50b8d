//! The copy of a program's files that the compiler works on. The compiler sees no other file of
//! the user's, so a build depends on these files alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::Size;

/// The folder of the copy that holds the program's own files.
pub const SOURCES: &str = "src";
/// The folder of the copy that holds the files from `include_dirs`.
pub const INCLUDE: &str = "include";

#[derive(Default)]
pub struct Stage {
    /// The content of each file, by its path in the copy.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The compiler's working folder, as a path in the copy.
    pub home: PathBuf,
    /// The files to compile, relative to `home`.
    pub sources: Vec<PathBuf>,
    /// The sources that are equally likely to start the program, relative to `home`.
    pub main_candidates: Vec<PathBuf>,
    /// The files that another file of the program imports, relative to `home`.
    pub imported: BTreeSet<PathBuf>,
    /// The user's files that `files` are copies of.
    pub origins: Vec<PathBuf>,
    /// The path in the copy of each of `origins`.
    pub copies: Vec<PathBuf>,
    /// The sources and headers that hold NUL bytes, by their paths in the copy.
    pub code_with_nul: Vec<PathBuf>,
    /// The names of files that the program refers to, and is not allowed to have.
    pub withheld: BTreeSet<String>,
    /// The files that untrusted code imports from outside the submission.
    pub foreign_imports: BTreeSet<PathBuf>,
    /// The links in an untrusted folder that lead out of it.
    pub foreign_links: BTreeSet<PathBuf>,
}

impl Stage {
    pub fn single_file(name: PathBuf, content: &str) -> Self {
        Self {
            files: [(Path::new(SOURCES).join(&name), content.into())].into(),
            home: SOURCES.into(),
            sources: vec![name.clone()],
            main_candidates: vec![name],
            ..Self::default()
        }
    }

    /// The file that starts the program, if there is exactly one candidate.
    pub fn main(&self) -> Option<&PathBuf> {
        match &self.main_candidates[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Writes the copy into `folder`, and returns its size.
    pub fn write_to(&self, folder: &Path) -> io::Result<Size> {
        fs::create_dir_all(folder.join(&self.home))?;
        fs::create_dir_all(folder.join(INCLUDE))?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // Any file may be a script, and a build in the sandbox cannot mark it as executable.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        for (path, content) in &self.files {
            let path = folder.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            options.open(path)?.write_all(content)?;
        }
        let bytes: usize = self.files.values().map(Vec::len).sum();
        Ok(Size(bytes as u64))
    }
}
