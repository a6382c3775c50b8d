//! Gathers the files of one program. The compiler sees a copy of these, and no
//! other file of the user's, so they are all that a build depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::entry;
use super::imports::{imported_names, spellings};
use crate::exec::Private;
use crate::model::{Code, Language, Packaging, Size, Trust, encoding, text};

const MOST_FILES: usize = 2000;
const LARGEST: Size = Size::mib(64);

/// The two folders of the copy.
pub const SOURCES: &str = "src";
pub const INCLUDE: &str = "include";

pub struct Stage {
    /// By their paths in the copy.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Where the compiler starts, in the copy. The next two are relative to it.
    pub home: PathBuf,
    pub main: Option<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// The sources among which no `main` could be chosen.
    pub rival_mains: Vec<PathBuf>,
    pub origins: Vec<PathBuf>,
    /// Files that it names, and may not have.
    withheld: BTreeSet<String>,
    /// Of untrusted code: the code that it imports and that is not its own, and its links that lead out.
    pub foreign_imports: BTreeSet<PathBuf>,
    pub foreign_links: BTreeSet<PathBuf>,
}

impl Stage {
    /// The error is the source's fault.
    pub fn gather(
        code: &Code,
        language: &Language,
        private: &Private,
        trust: Trust,
    ) -> Result<Self, String> {
        let own = code
            .path
            .canonicalize()
            .map_err(|cause| unreadable(&code.path, &cause))?;
        let is_folder = own.is_dir();
        // A link to a source keeps its own name and neighbours.
        let home = match code.path.parent().filter(|_| !is_folder) {
            Some(parent) => parent
                .canonicalize()
                .map_err(|cause| unreadable(parent, &cause))?,
            None => own.clone(),
        };
        let mut gatherer = Gatherer {
            language,
            private,
            packaging: &code.packaging,
            trust,
            own: &own,
            home: &home,
            include_dirs: code
                .include_dirs
                .iter()
                .flat_map(|dir| dir.canonicalize())
                .collect(),
            files: BTreeMap::new(),
            pending: Vec::new(),
            bytes: 0,
            withheld: BTreeSet::new(),
            foreign_imports: BTreeSet::new(),
            foreign_links: BTreeSet::new(),
        };
        let mut sources = Vec::new();
        if is_folder {
            sources = gatherer.take_folder(&home)?;
        } else {
            sources.extend(code.path.file_name().map(PathBuf::from));
            gatherer.take(Found::own(home.join(&sources[0])), &own, true)?;
        }
        let mains: Vec<PathBuf> = match &code.packaging.entry {
            Some(entry) => vec![entry.clone()],
            None => entry::likeliest(&sources).into_iter().cloned().collect(),
        };
        if let Some(overlay) = &code.packaging.overlay {
            let added = gatherer.take_folder(overlay)?;
            sources.retain(|source| !added.contains(source));
            sources.extend(added);
        }
        gatherer.follow_imports()?;

        let beside = || {
            gatherer
                .files
                .keys()
                .filter(|found| found.library.is_none())
        };
        let top = home
            .ancestors()
            .find(|top| beside().all(|found| found.path.starts_with(top)));
        let top = top.unwrap_or(&home);
        let staged = |folder: &str, path: &Path, top: &Path| {
            Path::new(folder).join(path.strip_prefix(top).unwrap_or(Path::new("")))
        };
        let origins = gatherer
            .files
            .keys()
            .map(|found| found.path.clone())
            .collect();
        let files = gatherer
            .files
            .into_iter()
            .map(|(found, content)| match &found.library {
                Some(library) => (staged(INCLUDE, &found.path, library), content),
                None => (staged(SOURCES, &found.path, top), content),
            });
        Ok(Self {
            files: files.collect(),
            home: staged(SOURCES, &home, top),
            main: mains.first().filter(|_| mains.len() == 1).cloned(),
            rival_mains: mains,
            sources,
            origins,
            withheld: gatherer.withheld,
            foreign_imports: gatherer.foreign_imports,
            foreign_links: gatherer.foreign_links,
        })
    }

    /// A program of one file.
    pub fn of_text(name: PathBuf, content: &str) -> Self {
        Self {
            files: [(Path::new(SOURCES).join(&name), content.into())].into(),
            home: SOURCES.into(),
            main: Some(name.clone()),
            sources: vec![name],
            origins: Vec::new(),
            withheld: BTreeSet::new(),
            rival_mains: Vec::new(),
            foreign_imports: BTreeSet::new(),
            foreign_links: BTreeSet::new(),
        }
    }

    /// A compiler's log, with a note if it misses a file that was kept from it.
    pub fn explain(&self, log: String) -> String {
        match self.withheld.iter().find(|name| log.contains(*name)) {
            Some(name) => format!(
                "note: {name} is kept from the compiler, as is all but a program's own code; a library's folder goes in --include-dir\n{log}"
            ),
            None => log,
        }
    }

    /// Says how much it wrote.
    pub fn write_to(&self, folder: &Path) -> io::Result<Size> {
        fs::create_dir_all(folder.join(&self.home))?;
        fs::create_dir_all(folder.join(INCLUDE))?;
        for (path, content) in &self.files {
            let path = folder.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut options = File::options();
            // Any of them may be a script, and a confined build cannot mark it so.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
            options
                .write(true)
                .create_new(true)
                .open(path)?
                .write_all(content)?;
        }
        Ok(Size(
            self.files
                .values()
                .map(|content| content.len() as u64)
                .sum(),
        ))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    path: PathBuf,
    /// The one of `include_dirs` in which it was found.
    library: Option<PathBuf>,
}

impl Found {
    fn own(path: PathBuf) -> Self {
        Self {
            path,
            library: None,
        }
    }
}

struct Gatherer<'a> {
    language: &'a Language,
    private: &'a Private,
    packaging: &'a Packaging,
    trust: Trust,
    own: &'a Path,
    home: &'a Path,
    include_dirs: Vec<PathBuf>,
    files: BTreeMap<Found, Vec<u8>>,
    /// Code whose imports are yet to be followed.
    pending: Vec<Found>,
    bytes: u64,
    withheld: BTreeSet<String>,
    foreign_imports: BTreeSet<PathBuf>,
    foreign_links: BTreeSet<PathBuf>,
}

impl Gatherer<'_> {
    /// Takes all that is in `folder` as if it lay in the program's own, and says which are sources.
    fn take_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let walk = WalkDir::new(folder)
            .follow_links(!self.packaging.linked.is_empty() && self.is_packaged(folder))
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut sources = Vec::new();
        for entry in walk.filter_entry(|entry| !is_no_part(entry.path())) {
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
                !self.private.forbids(&real, &real)
            }
            // A jury's programs may share files.
            Some(root) => real.starts_with(root) && !self.private.forbids(&real, &real),
            None => {
                let is_lent = self.include_dirs.iter().any(|dir| real.starts_with(dir));
                let is_in_reach = match self.trust {
                    Trust::Own => !self.private.is_neighbours(&real, self.own),
                    Trust::Untrusted => {
                        real.starts_with(self.own)
                            || self
                                .packaging
                                .overlay
                                .iter()
                                .any(|overlay| real.starts_with(overlay))
                    }
                };
                !self.private.forbids(&real, self.own) && (is_lent || is_in_reach)
            }
        };
        (is_open && real.is_file()).then_some(real)
    }

    fn take(&mut self, found: Found, from: &Path, is_code: bool) -> Result<(), String> {
        let mut content = Vec::new();
        File::open(from)
            .and_then(|file| {
                file.take(LARGEST.0 + 1 - self.bytes)
                    .read_to_end(&mut content)
            })
            .map_err(|cause| unreadable(&found.path, &cause))?;
        self.bytes += content.len() as u64;
        if self.bytes > LARGEST.0 || self.files.len() >= MOST_FILES {
            return Err(format!(
                "a program may have at most {MOST_FILES} files, of {LARGEST} in all"
            ));
        }
        if is_code {
            content = encoding::clean(&content);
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

    fn follow_imports(&mut self) -> Result<(), String> {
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
                for found in found {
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
        let lent = libraries.filter_map(found).take(1);
        near.into_iter()
            .chain([(self.home.join(name), None)])
            .filter_map(found)
            .chain(lent)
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

/// Hidden files, and the folders that build tools make.
pub fn is_no_part(path: &Path) -> bool {
    let name = text::name(path.file_name().unwrap_or_default());
    name.starts_with('.')
        || ["target", "__pycache__", "__MACOSX", "CMakeFiles"].contains(&name.as_str())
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

fn unreadable(path: &Path, cause: &io::Error) -> String {
    let name = text::name(path.file_name().unwrap_or_default());
    format!("cannot read {name}: {}", text::reason(cause))
}
