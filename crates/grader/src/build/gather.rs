//! Finds the files that a program may have: those of its folder, and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::entry;
use super::imports::{imported_names, spellings};
use super::stage::{is_ignored, unreadable};
use crate::exec::HiddenPaths;
use crate::model::{Language, Packaging, Size, Trust};
use crate::support::text_file;

const MAX_FILES: usize = 2000;
const MAX: Size = Size::mib(64);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    pub path: PathBuf,
    /// The one of `include_dirs` in which it was found.
    pub library: Option<PathBuf>,
}

impl Found {
    pub fn own(path: PathBuf) -> Self {
        Self {
            path,
            library: None,
        }
    }
}

pub(super) struct Gatherer<'a> {
    pub language: &'a Language,
    pub hidden_paths: &'a HiddenPaths,
    pub packaging: &'a Packaging,
    pub trust: Trust,
    pub own: &'a Path,
    pub home: &'a Path,
    pub include_dirs: Vec<PathBuf>,
    pub files: BTreeMap<Found, Vec<u8>>,
    /// Code whose imports are yet to be followed.
    pub pending: Vec<Found>,
    pub imported: BTreeSet<PathBuf>,
    pub bytes: u64,
    pub withheld: BTreeSet<String>,
    pub foreign_imports: BTreeSet<PathBuf>,
    pub foreign_links: BTreeSet<PathBuf>,
}

impl Gatherer<'_> {
    /// Takes all that is in `folder` as if it lay in the program's own, and says which are sources.
    pub fn take_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let walk = WalkDir::new(folder)
            .follow_links(!self.packaging.linked.is_empty() && self.is_packaged(folder))
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut sources = Vec::new();
        for entry in walk.filter_entry(|entry| !is_ignored(entry.path())) {
            let path = entry
                .map_err(|cause| unreadable(folder, &cause.into()))?
                .into_path();
            let inner = path.strip_prefix(folder).unwrap_or(&path);
            let Some(real) = self.open_to_it(&path) else {
                let is_foreign = path.is_symlink() && !path.is_dir() && !entry::is_library(inner);
                if is_foreign && self.trust == Trust::Untrusted {
                    self.foreign_links.insert(inner.to_owned());
                }
                continue;
            };
            let is_code = self.language.is_source(&path) || self.language.is_header(&path);
            // A link to anything but code may lead to something huge, such as an interpreter.
            if real.starts_with(folder) || is_code || self.is_packaged(folder) {
                sources.extend(self.language.is_source(&path).then(|| inner.to_owned()));
                self.take(Found::own(self.home.join(inner)), &real, is_code)?;
            }
        }
        Ok(sources)
    }

    /// Whether `folder` is a package's own, so that its loader has checked the links in it.
    fn is_packaged(&self, folder: &Path) -> bool {
        self.packaging.root.is_some() || self.packaging.overlay.as_deref() == Some(folder)
    }

    /// The real path of a plain file that is neither test data nor another program's.
    fn open_to_it(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let mut linked = self.packaging.linked.iter();
        let is_open = match &self.packaging.root {
            _ if linked.any(|target| real.starts_with(target)) => {
                !self.hidden_paths.forbids(&real, &real)
            }
            // A jury's programs may share files.
            Some(root) => real.starts_with(root) && !self.hidden_paths.forbids(&real, &real),
            None => {
                let is_lent = self.include_dirs.iter().any(|dir| real.starts_with(dir));
                let is_in_reach = match self.trust {
                    Trust::Own => !self.hidden_paths.is_beside_other_solution(&real, self.own),
                    Trust::Untrusted => {
                        real.starts_with(self.own)
                            || self
                                .packaging
                                .overlay
                                .iter()
                                .any(|overlay| real.starts_with(overlay))
                    }
                };
                !self.hidden_paths.forbids(&real, self.own) && (is_lent || is_in_reach)
            }
        };
        (is_open && real.is_file()).then_some(real)
    }

    pub fn take(&mut self, found: Found, from: &Path, is_code: bool) -> Result<(), String> {
        let mut content = Vec::new();
        File::open(from)
            .and_then(|file| file.take(MAX.0 + 1 - self.bytes).read_to_end(&mut content))
            .map_err(|cause| unreadable(&found.path, &cause))?;
        self.bytes += content.len() as u64;
        if self.bytes > MAX.0 || self.files.len() >= MAX_FILES {
            return Err(format!(
                "a program may have at most {MAX_FILES} files, of {MAX} in all"
            ));
        }
        if is_code {
            content = text_file::clean(&content);
            self.pending.push(found.clone());
        }
        if !self.packaging.constants.is_empty()
            && let Ok(text) = str::from_utf8(&content)
        {
            let constants = self.packaging.constants.iter();
            content = constants
                .fold(text.to_owned(), |text, (name, value)| {
                    text.replace(name, value)
                })
                .into();
        }
        self.files.insert(found, content);
        Ok(())
    }

    pub fn follow_imports(&mut self) -> Result<(), String> {
        while let Some(importer) = self.pending.pop() {
            let names = imported_names(&self.files[&importer], &self.language.imports);
            for name in names {
                let named = Found {
                    path: tidied(&importer.path.with_file_name(&name)),
                    ..importer.clone()
                };
                let found: Vec<Found> = spellings(&name, self.language)
                    .iter()
                    .flat_map(|path| self.resolve(path, &importer))
                    .collect();
                if found.is_empty() && self.trust == Trust::Untrusted {
                    self.note_foreign(&name, &importer);
                }
                if found.is_empty()
                    && name.contains('.')
                    && named.path.is_file()
                    && !self.files.contains_key(&named)
                {
                    self.withheld.insert(name);
                }
                for found in found.into_iter().filter(|found| *found != importer) {
                    self.imported
                        .extend(found.path.strip_prefix(self.home).map(Path::to_owned));
                    if !self.files.contains_key(&found) {
                        self.take(found.clone(), &found.path, true)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Records the file that `name` stands for, if there is one and it is out of the program's reach.
    fn note_foreign(&mut self, name: &str, importer: &Found) {
        let mut paths = spellings(name, self.language);
        paths.push(name.into());
        for path in paths.into_iter().filter(|path| path.extension().is_some()) {
            let mut places =
                [importer.path.with_file_name(&path), self.home.join(&path)].into_iter();
            if places.any(|place| place.is_file() && self.open_to_it(&place).is_none()) {
                self.foreign_imports.insert(path);
            }
        }
    }

    /// Every place where the compiler may look for it.
    fn resolve(&self, name: &Path, importer: &Found) -> Vec<Found> {
        // Rust keeps the modules of `a.rs` in `a/`.
        let near = [
            importer.path.with_file_name(""),
            importer.path.with_extension(""),
        ]
        .map(|folder| (folder.join(name), importer.library.clone()));
        let libraries = self
            .include_dirs
            .iter()
            .map(|dir| (dir.join(name), Some(dir.clone())));
        let found = |(path, library): (PathBuf, _)| {
            Some(Found {
                path: tidied(&path),
                library,
            })
            .filter(|found| self.may_import(found))
        };
        let extra_reads = libraries.filter_map(found).take(1);
        near.into_iter()
            .chain([(self.home.join(name), None)])
            .filter_map(found)
            .chain(extra_reads)
            .collect()
    }

    /// Headers may lie anywhere; other sources only under the program's own folder or a library.
    fn may_import(&self, found: &Found) -> bool {
        let Some(real) = self.open_to_it(&found.path) else {
            return false;
        };
        let is_header = self.language.is_header(&real);
        match &found.library {
            Some(library) => {
                found.path.starts_with(library)
                    && (is_header
                        || self.language.is_source(&real)
                        || real.extension().is_none() && real.starts_with(library))
            }
            None => {
                let is_lent = self.packaging.root.is_some()
                    || self.include_dirs.iter().any(|dir| real.starts_with(dir));
                // As `atcoder/dsu`. Beside the program, such a name is more likely a binary.
                let is_bare = real.extension().is_none()
                    && !self.language.headers.is_empty()
                    && real.parent() != Some(self.home);
                is_header
                    || self.language.is_source(&real)
                        && (found.path.starts_with(self.home)
                            || real.starts_with(self.home)
                            || is_lent)
                    || is_bare && real.starts_with(self.home)
            }
        }
    }
}

/// With its `..` parts worked out as text.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}
