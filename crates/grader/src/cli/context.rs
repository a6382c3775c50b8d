//! What every command is given: the console, the current folder, the project's folder and the cache.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::flags::{Global, SettingFlags};
use crate::load::{self, HelperChoice, Overrides, Project, ToolsetRequest};
use crate::model::{Diagnostic, text};
use crate::report::Console;
use crate::support::cache::Cache;

pub struct Context<'a> {
    pub console: &'a Console,
    /// The current folder, or the one that `-C` names.
    pub here: PathBuf,
    /// The project's folder.
    pub root: Result<PathBuf, Diagnostic>,
    pub cache_folder: Option<PathBuf>,
    pub cache: Cache,
}

impl<'a> Context<'a> {
    pub fn new(console: &'a Console, global: &Global) -> Result<Self, Diagnostic> {
        let folder = global.directory.as_deref().unwrap_or(Path::new("."));
        // Entering it resolves it as the system does. We go back, so that other
        // relative paths in the environment keep their meaning.
        let here = env::set_current_dir(folder)
            .and_then(|()| env::current_dir())
            .map_err(|cause| {
                let error = Diagnostic::new(format!(
                    "cannot enter this folder: {}",
                    text::reason(&cause)
                ));
                error.path(folder).help("give -C the folder of a project")
            })?;
        let _ = env::set_current_dir(&console.here);
        let cache_folder = cache_folder();
        Ok(Self {
            console,
            root: load::find_root(&here),
            here,
            cache: Cache::new(cache_folder.as_deref()),
            cache_folder,
        })
    }

    /// The whole path of the value of `flag`.
    pub fn existing(&self, flag: &str, path: &Path) -> Result<PathBuf, Diagnostic> {
        let whole = self.here.join(path);
        match whole.metadata() {
            Ok(_) => Ok(whole),
            Err(cause) => Err(Diagnostic::unreadable(whole, &cause)
                .help(format!("give `{flag}` the path of a file or a folder"))),
        }
    }

    /// The project's folder, for a command that cannot work without a project.
    pub fn require_root(&self) -> Result<&Path, Diagnostic> {
        self.root.as_deref().map_err(Clone::clone)
    }

    /// Where the paths in reports start.
    pub fn base(&self) -> &Path {
        self.root.as_ref().unwrap_or(&self.here)
    }

    pub fn overrides(&self, flags: &SettingFlags) -> Result<Overrides, Diagnostic> {
        let overrides = flags.overrides(&self.here);
        for folder in &overrides.judging.include_dirs {
            self.existing("--include-dir", folder)?;
        }
        Ok(overrides)
    }

    pub fn project(&self, flags: &Overrides, filters: &[PathBuf]) -> Project {
        match &self.root {
            Ok(root) => Project::load(root, &self.here, flags, filters),
            Err(error) => Project::failed(vec![error.clone()]),
        }
    }

    pub fn request<'w>(
        &'w self,
        flags: &'w Overrides,
        problem: Option<&'w str>,
    ) -> ToolsetRequest<'w> {
        ToolsetRequest {
            root: self.root.as_deref().ok(),
            here: &self.here,
            flags,
            problem,
            solution: None,
            input: None,
            saves_in: None,
            generator: HelperChoice::Unused,
            reference: HelperChoice::FromProblem,
            validator: HelperChoice::FromProblem,
            other_suites: &[],
        }
    }

    /// Whether `word` is a problem's name, or starts with one as a filter does.
    pub fn names_problem(&self, word: &Path) -> bool {
        let first = word.iter().next().map(text::name).unwrap_or_default();
        self.root
            .as_ref()
            .is_ok_and(|root| load::problem_ids(root).contains(&first))
    }
}

/// `$GRADER_CACHE`, else a folder in the user's cache.
fn cache_folder() -> Option<PathBuf> {
    match env::var_os("GRADER_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("grader"),
        ),
    }
}
