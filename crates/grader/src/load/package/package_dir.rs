//! A package's folder: the paths and programs in it, and what was noticed on the way.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::load::discover::detect_program::ProgramDetector;
use crate::load::discover::file_type::{self, Content};
use crate::load::discover::walk;
use crate::model::{Diagnostic, Helper, Source, text};

const MAX_ENTRIES: usize = 250_000;
const MAX_DEPTH: usize = 32;

/// Why a package cannot be judged.
pub enum LoadError {
    Broken(Diagnostic),
    /// It is sound, but needs something that we lack.
    Unsupported(Diagnostic),
}

impl From<Diagnostic> for LoadError {
    fn from(error: Diagnostic) -> Self {
        Self::Broken(error)
    }
}

pub struct PackageDir<'a> {
    /// A real path.
    pub root: &'a Path,
    /// The real path of the contest folder that the user named. Links may lead anywhere in it.
    pub contest: Option<&'a Path>,
    pub detector: ProgramDetector<'a>,
    pub warnings: Vec<Diagnostic>,
    /// Settings that we do not act on, and that may change any solution's verdict.
    pub unchecked_rules: Vec<Diagnostic>,
    /// These two matter only to `verify`.
    pub unchecked: Vec<Diagnostic>,
    pub jury_warnings: Vec<Diagnostic>,
}

impl PackageDir<'_> {
    pub fn unsupported(&self, what: &str) -> LoadError {
        LoadError::Unsupported(Diagnostic::new(format!("{what} is not supported")).path(self.root))
    }

    /// Refuses whatever under `name` leads out of the package, or is no plain file or folder.
    pub fn guard(&self, name: &str) -> Result<(), Diagnostic> {
        self.link_targets(name).map(drop)
    }

    /// As `guard`, and returns the real paths that the links under `name` lead to.
    pub fn link_targets(&self, name: &str) -> Result<Vec<PathBuf>, Diagnostic> {
        let (top, mut targets) = (self.root.join(name), Vec::new());
        if top.symlink_metadata().is_err() {
            return Ok(targets);
        }
        let entries = WalkDir::new(&top).follow_links(true).into_iter();
        for (seen, entry) in entries
            .filter_entry(|entry| entry.depth() == 0 || !walk::is_junk(entry.path()))
            .enumerate()
        {
            let entry =
                entry.map_err(|cause| walk::unreadable(&cause, cause.path().unwrap_or(&top)))?;
            let path = entry.path();
            let (why, fix) = if path.is_symlink() && !self.holds(path) {
                (
                    "this link leads out of the package".to_owned(),
                    "put a copy of the file in its place; Kattis problems may also share files within a contest, if you name the contest's folder",
                )
            } else if !entry.file_type().is_dir() && !entry.file_type().is_file() {
                (
                    "not a regular file: a FIFO, a socket or a device".to_owned(),
                    "remove it",
                )
            } else if seen > MAX_ENTRIES || entry.depth() > MAX_DEPTH {
                (
                    format!("more than {MAX_ENTRIES} files, or folders more than {MAX_DEPTH} deep"),
                    "split the problem",
                )
            } else {
                if path.is_symlink() {
                    targets.extend(path.canonicalize());
                }
                continue;
            };
            return Err(Diagnostic::new(why).path(path).help(fix));
        }
        Ok(targets)
    }

    fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.may_reach(&real))
    }

    /// Whether a link may lead to this real path.
    pub fn may_reach(&self, real: &Path) -> bool {
        real.starts_with(self.root)
            || self
                .contest
                .is_some_and(|contest| real.starts_with(contest))
    }

    /// A path that `file` names. It need not exist.
    pub fn inside(&self, named: &str, file: &Path) -> Result<PathBuf, Diagnostic> {
        let path = self.root.join(named);
        let is_plain = Path::new(named)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        match is_plain && (path.symlink_metadata().is_err() || self.holds(&path)) {
            true => Ok(path),
            false => Err(
                Diagnostic::new(format!("the path `{named}` leads out of the package"))
                    .path(file)
                    .help("put the file in the package"),
            ),
        }
    }

    /// The real path of an input or an answer, if it exists. Cases that are links to one file are then seen to be the same.
    pub fn data(&self, path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let error = |why: &str, fix: &str| Diagnostic::new(why).path(path).help(fix);
        let real = path
            .canonicalize()
            .ok()
            .filter(|real| real.is_file() && self.may_reach(real));
        let real = real.ok_or_else(|| {
            error(
                "this is no plain file of the package",
                "put one in its place",
            )
        })?;
        match file_type::content(&real) {
            Ok(Content::LfsPointer) => Err(error(
                "this is a Git LFS pointer, not the data",
                "fetch the data with `git lfs install && git lfs pull`",
            )),
            Ok(_) => Ok(Some(real)),
            Err(cause) => Err(error(
                &format!("cannot read this: {}", text::reason(&cause)),
                "make it readable",
            )),
        }
    }

    pub fn name(&self, path: &Path) -> String {
        text::relative(path, self.root)
    }

    /// `language` outranks its extension.
    pub fn program(&self, path: &Path, language: Option<&str>) -> Source {
        let mut source = match language {
            Some(language) => self.detector.code(path, language),
            None => self.detector.identify(path),
        };
        if let Source::Code(code) = &mut source {
            code.packaging.root = Some(self.root.to_owned());
        }
        source
    }

    /// A program without which nothing can be judged.
    pub fn helper(&self, path: &Path, language: Option<&str>) -> Result<Helper, Diagnostic> {
        match self.program(path, language) {
            _ if !path.exists() => Err(Diagnostic::new(
                "the package names this program, but lacks it",
            )
            .path(path)
            .help("add it")),
            Source::Invalid(_, why) => Err(Diagnostic::new(why).path(path)),
            source => Ok(Helper {
                name: self.name(path),
                source,
            }),
        }
    }
}

/// What a folder holds, by the bytes of their names; nothing if it does not exist.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = walk::children(folder);
    paths.retain(|path| !file_name(path).starts_with('-'));
    paths
}

pub fn file_name(path: &Path) -> String {
    text::name(path.file_name().unwrap_or_default())
}
