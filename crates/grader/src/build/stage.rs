//! The copy of a program's files that the compiler works on. The compiler sees no other file of
//! the user's, so a build depends on these files alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::clutter;
use crate::model::Size;

/// The folder of the copy that holds the program's own files.
pub const SOURCES: &str = "src";
/// The folder of the copy that holds the files from `include_dirs`.
pub const INCLUDE: &str = "include";

#[derive(Clone, Default)]
pub struct Stage {
    /// The content of each file, by its path in the copy.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The compiler's working folder, as a path in the copy.
    pub home: PathBuf,
    /// The files to compile, relative to `home`.
    pub sources: Vec<PathBuf>,
    /// For a part of a folder: its path, relative to `home`, and the sources that lie outside it.
    pub part: PathBuf,
    pub spare_sources: Vec<PathBuf>,
    /// The user or a setting named the starting file, so other sources count only if it needs them.
    pub has_named_start: bool,
    /// The sources that are equally likely to start the program, relative to `home`.
    pub main_candidates: Vec<PathBuf>,
    /// The files that another file of the program imports, relative to `home`.
    pub imported: BTreeSet<PathBuf>,
    /// What each file imports, relative to `home`.
    pub imports: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The folder in which the compiler starts, relative to `home`.
    pub compile_in: PathBuf,
    /// The folder that a compiler for Go is given in place of `sources`, relative to `compile_in`.
    pub package: Option<PathBuf>,
    /// The flags that the layout of these files needs.
    pub flags: Vec<String>,
    /// The driver's files for this language, by their paths within the driver.
    pub driver_files: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder of `files` with the driver's sources, relative to `home`. Only the compiler gets it.
    pub driver_folder: Option<PathBuf>,
    /// The driver's class that starts the program.
    pub start_class: Option<String>,
    /// The user's files that `files` are copies of.
    pub origins: Vec<PathBuf>,
    /// The path in the copy of each of `origins`.
    pub copies: Vec<PathBuf>,
    /// The sources and headers that hold NUL bytes, by their paths in the copy.
    pub code_with_nul: Vec<PathBuf>,
    /// The names of files that the program refers to, and is not allowed to have.
    pub withheld: BTreeSet<String>,
    /// The packages that `package.json` lists, and that the program imports but does not bring.
    pub missing_packages: BTreeSet<String>,
    /// The files that did not fit within the limits, and that the code does not name.
    pub surplus: Vec<PathBuf>,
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

    /// The content of `file`, which is relative to `home`. It is empty if there is no such file.
    pub fn content(&self, file: &Path) -> &[u8] {
        self.files
            .get(&self.home.join(file))
            .map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, file: &Path) -> bool {
        self.files.contains_key(&self.home.join(file))
    }

    pub fn put(&mut self, file: &Path, content: impl Into<Vec<u8>>) {
        self.files.insert(self.home.join(file), content.into());
    }

    /// The files under `home`, relative to it.
    pub fn local_files(&self) -> impl Iterator<Item = &Path> {
        self.files
            .keys()
            .flat_map(|file| file.strip_prefix(&self.home))
    }

    /// `file` as a path within the program's own part of the folder, if it lies there.
    pub fn within_part<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.part).unwrap_or(file)
    }

    pub fn is_auxiliary(&self, source: &Path) -> bool {
        clutter::is_auxiliary(self.within_part(source), || self.content(source))
    }

    /// Whether `file`, which is relative to `home`, is one of the driver's sources.
    pub fn is_private(&self, file: &Path) -> bool {
        self.driver_folder
            .as_ref()
            .is_some_and(|folder| file.starts_with(folder))
    }

    /// The files that a running program may read, by their paths in the copy.
    pub fn public_files(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        let is_private = |path: &Path| {
            path.strip_prefix(&self.home)
                .is_ok_and(|file| self.is_private(file))
        };
        self.files.iter().filter(move |(path, _)| !is_private(path))
    }

    /// Writes the copy into `folder`, and returns its size.
    pub fn write_to(&self, folder: &Path) -> io::Result<Size> {
        self.write(self.files.iter(), folder)?;
        let bytes: usize = self.files.values().map(Vec::len).sum();
        Ok(Size(bytes as u64))
    }

    pub fn write_public_to(&self, folder: &Path) -> io::Result<()> {
        self.write(self.public_files(), folder)
    }

    fn write<'a>(
        &self,
        files: impl Iterator<Item = (&'a PathBuf, &'a Vec<u8>)>,
        folder: &Path,
    ) -> io::Result<()> {
        fs::create_dir_all(folder.join(&self.home))?;
        fs::create_dir_all(folder.join(INCLUDE))?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // Any file may be a script, and a build in the sandbox cannot mark it as executable.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        for (path, content) in files {
            let path = folder.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            options.open(path)?.write_all(content)?;
        }
        Ok(())
    }
}
