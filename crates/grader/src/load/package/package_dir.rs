//! A package's folder while it is being read: safe access to its files, and the diagnostics so far.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::exec::RealPath;
use crate::load::discover::detect_program::ProgramDetector;
use crate::load::discover::file_type::{self, Content};
use crate::load::discover::walk;
use crate::model::{Diagnostic, Diagnostics, Helper, Source, text};

const MAX_ENTRIES: usize = 250_000;
const MAX_DEPTH: usize = 32;

/// Why a package cannot be judged.
pub enum LoadError {
    Broken(Diagnostic),
    /// The package is valid, but needs a feature that the grader does not have.
    Unsupported(Diagnostic),
}

impl From<Diagnostic> for LoadError {
    fn from(error: Diagnostic) -> Self {
        Self::Broken(error)
    }
}

pub struct PackageDir<'a> {
    /// The real path of the package.
    pub root: &'a Path,
    /// The real path of the contest folder that the user named. Links may lead anywhere inside it.
    pub contest: Option<&'a Path>,
    pub detector: ProgramDetector<'a>,
    /// Shown in every run. Its `unchecked` are settings that are not applied, but could change a verdict.
    pub diagnostics: Diagnostics,
    /// Shown only by `verify`, since they concern the jury's solutions and the validators.
    pub verify_only: Diagnostics,
}

impl PackageDir<'_> {
    pub fn unsupported(&self, what: &str) -> LoadError {
        LoadError::Unsupported(Diagnostic::new(format!("{what} is not supported")).path(self.root))
    }

    /// Walks the file or folder `name`, and returns the real paths that its links lead to.
    /// Refuses a link that leaves the package, and anything that is not a regular file or a folder.
    pub fn check_tree(&self, name: &str) -> Result<Vec<PathBuf>, Diagnostic> {
        let (top, mut targets) = (self.root.join(name), Vec::new());
        if !is_present(&top) {
            return Ok(targets);
        }
        let entries = WalkDir::new(&top)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !walk::is_junk(entry.path()));
        for (count, entry) in entries.enumerate() {
            let entry =
                entry.map_err(|cause| walk::unreadable(&cause, cause.path().unwrap_or(&top)))?;
            let path = entry.path();
            let refuse = |why: &str, help: &str| Err(Diagnostic::new(why).path(path).help(help));
            if path.is_symlink() {
                let Some(real) = self.reachable_target(path) else {
                    let help = "put a copy of the file in its place; Kattis problems may also share files within a contest, if you name the contest's folder";
                    return refuse("this link leads out of the package", help);
                };
                targets.push(real);
            }
            if !entry.file_type().is_dir() && !entry.file_type().is_file() {
                return Err(file_type::not_regular_error(path));
            }
            if count > MAX_ENTRIES || entry.depth() > MAX_DEPTH {
                let why =
                    format!("more than {MAX_ENTRIES} files, or folders more than {MAX_DEPTH} deep");
                return refuse(&why, "split the problem");
            }
        }
        Ok(targets)
    }

    /// The real path of `path`, if it exists and the package may use it.
    fn reachable_target(&self, path: &Path) -> Option<PathBuf> {
        path.real_path().ok().filter(|real| self.may_reach(real))
    }

    /// Whether a link may lead to this real path.
    pub fn may_reach(&self, real: &Path) -> bool {
        real.starts_with(self.root) || real.starts_with(self.contest.unwrap_or(self.root))
    }

    /// Resolves the path `named`, which is written in the settings `file`. The result need not exist.
    pub fn resolve(&self, named: &str, file: &Path) -> Result<PathBuf, Diagnostic> {
        let path = self.root.join(named);
        let stays_inside = Path::new(named)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if stays_inside && (!is_present(&path) || self.reachable_target(&path).is_some()) {
            return Ok(path);
        }
        let error = Diagnostic::new(format!("the path `{named}` leads out of the package"));
        Err(error.path(file).help("put the file in the package"))
    }

    /// The real path of an input or an answer, if it exists.
    /// Real paths show which cases are links to the same file.
    pub fn data_file(&self, path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        if !is_present(path) {
            return Ok(None);
        }
        let refuse = |why: &str, help: &str| Err(Diagnostic::new(why).path(path).help(help));
        let Some(real) = self.reachable_target(path).filter(|real| real.is_file()) else {
            let why = "this is not a regular file inside the package";
            return refuse(why, "put a regular file in its place");
        };
        match file_type::content(&real) {
            Ok(Content::LfsPointer) => Err(file_type::lfs_pointer_error(path)),
            Ok(_) => Ok(Some(real)),
            Err(cause) => Err(Diagnostic::unreadable(path, &cause).help("make it readable")),
        }
    }

    /// The path from the top of the package, as reports show it.
    pub fn name_of(&self, path: &Path) -> String {
        text::relative(path, self.root)
    }

    /// The program at `path`. Without a `language`, its extension decides.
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

    /// Like `program`, but a missing or invalid program is an error.
    pub fn helper(&self, path: &Path, language: Option<&str>) -> Result<Helper, Diagnostic> {
        if !path.exists() {
            let error = Diagnostic::new("the package names this program, but does not contain it");
            return Err(error.path(path).help("add it"));
        }
        let name = self.name_of(path);
        match self.program(path, language) {
            Source::Invalid(_, why) => Err(Diagnostic::new(why).path(path)),
            source => Ok(Helper { name, source }),
        }
    }
}

/// The entries of a folder in byte order, without those whose names start with `-`.
/// A folder that does not exist has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = walk::children(folder);
    paths.retain(|path| !file_name(path).starts_with('-'));
    paths
}

/// Like `Path::exists`, but a broken link counts too.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn file_name(path: &Path) -> String {
    text::name(path.file_name().unwrap_or_default())
}

pub fn file_stem(path: &Path) -> String {
    text::name(path.file_stem().unwrap_or_default())
}

/// Letter case matters, as it does to the judges.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension();
    found.is_some_and(|found| extensions.iter().any(|extension| found == *extension))
}
