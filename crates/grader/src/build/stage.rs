//! Gathers the files of one program. The compiler sees a copy of these, and no
//! other file of the user's, so they are all that a build depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::entry;
use super::gather::{Found, Gatherer};
use crate::exec::HiddenPaths;
use crate::model::{Code, Language, Size, Trust, text};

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
    /// Its files that another of them imports, relative to `home`.
    pub imported: BTreeSet<PathBuf>,
    /// Files that it names, and may not have.
    withheld: BTreeSet<String>,
    /// Of untrusted code: the code that it imports and that is not its own, and its links that lead out.
    pub foreign_imports: BTreeSet<PathBuf>,
    pub foreign_links: BTreeSet<PathBuf>,
}

impl Stage {
    /// The error says why the files cannot be had.
    pub fn gather(
        code: &Code,
        language: &Language,
        hidden_paths: &HiddenPaths,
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
            hidden_paths,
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
            imported: BTreeSet::new(),
            bytes: 0,
            withheld: BTreeSet::new(),
            foreign_imports: BTreeSet::new(),
            foreign_links: BTreeSet::new(),
        };
        let mut sources = Vec::new();
        if is_folder {
            sources = gatherer.take_folder(&home)?;
            let is_template = |source: &PathBuf| {
                gatherer
                    .files
                    .get(&Found::own(home.join(source)))
                    .is_some_and(|content| entry::is_template(content))
            };
            if !sources.iter().all(is_template) {
                sources.retain(|source| !is_template(source));
            }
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
            imported: gatherer.imported,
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
            imported: BTreeSet::new(),
            withheld: BTreeSet::new(),
            rival_mains: Vec::new(),
            foreign_imports: BTreeSet::new(),
            foreign_links: BTreeSet::new(),
        }
    }

    /// Smaller sets of sources to try if all together do not compile: without tests and editors'
    /// leftovers, and then only `main` with what it imports.
    pub fn fewer_sources(&self, language: &Language) -> Vec<Vec<PathBuf>> {
        let is_main = |source: &PathBuf| self.main.as_ref() == Some(source);
        let is_imported = |source: &PathBuf| self.imported.contains(source);
        // A compiler finds the imports itself, but a header's source must be given to it.
        let is_interpreted = language.run.iter().any(|word| word.contains("{main}"));
        let has_header = |source: &PathBuf| {
            self.files
                .keys()
                .any(|file| language.is_header(file) && file.file_stem() == source.file_stem())
        };
        let is_needed = |source: &PathBuf| {
            is_main(source)
                || if is_imported(source) {
                    is_interpreted
                } else {
                    has_header(source)
                }
        };
        let only = |keep: &dyn Fn(&PathBuf) -> bool| {
            Vec::from_iter(self.sources.iter().filter(|source| keep(source)).cloned())
        };
        let mut sets = vec![only(&|source| {
            is_main(source) || is_imported(source) || !entry::is_tooling(source)
        })];
        // A source that lies apart from `main` may be another student's program, and must not be dropped.
        let is_alone = |main: &&PathBuf| {
            sets[0]
                .iter()
                .all(|other| is_needed(other) || !entry::could_also_start(other, main))
        };
        let only_needed = self
            .main
            .as_ref()
            .filter(is_alone)
            .map(|_| only(&is_needed));
        sets.extend(only_needed);
        sets.dedup();
        let is_given_all = language.compile.iter().any(|word| word == "{sources}");
        sets.retain(|set| is_given_all && (1..self.sources.len()).contains(&set.len()));
        sets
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

/// Hidden files, the folders that build tools make, and Python's virtual environments.
pub fn is_ignored(path: &Path) -> bool {
    let name = text::name(path.file_name().unwrap_or_default());
    name.starts_with('.')
        || ["target", "__pycache__", "__MACOSX", "CMakeFiles"].contains(&name.as_str())
        || path.join("pyvenv.cfg").exists()
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> String {
    let name = text::name(path.file_name().unwrap_or_default());
    format!("cannot read {name}: {}", text::reason(cause))
}
