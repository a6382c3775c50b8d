//! What every command is given: the console, the current folder, the project's folder and the cache.

use std::env;
use std::path::{self, Path, PathBuf};

use clap::{ArgMatches, Command};
use etcetera::{BaseStrategy, choose_base_strategy};

use super::flags::{GlobalFlags, SettingFlags};
use crate::load::{self, HelperChoice, Overrides, PersonalFile, Project, ToolsetRequest};
use crate::model::{Diagnostic, text};
use crate::report::Console;
use crate::report::output::{Folders, ReportRequest, ReportWriter};
use crate::support::cache::Cache;
use crate::support::home;

pub struct Context<'a> {
    pub console: &'a Console,
    /// Every command and flag that the grader has.
    pub definition: &'a Command,
    /// The arguments that the user gave.
    pub matches: &'a ArgMatches,
    /// The current folder, or the folder that `-C` names.
    pub here: PathBuf,
    /// The project's folder, or the reason why there is no project.
    pub root: Result<PathBuf, Diagnostic>,
    pub cache_folder: Option<PathBuf>,
    pub cache: Cache,
    pub personal: Option<PersonalFile>,
}

impl<'a> Context<'a> {
    pub fn new(
        console: &'a Console,
        global: &GlobalFlags,
        definition: &'a Command,
        matches: &'a ArgMatches,
    ) -> Result<Self, Diagnostic> {
        let folder = global.directory.as_deref().unwrap_or(Path::new("."));
        // Entering the folder resolves its path as the system does. We then go back, so that
        // relative paths in environment variables keep their meaning.
        let here = env::set_current_dir(folder).and_then(|()| env::current_dir());
        let here = here.map_err(|cause| {
            let error = Diagnostic::io("cannot enter this folder", &cause);
            error.path(folder).help("give -C the folder of a project")
        })?;
        let _ = env::set_current_dir(&console.here);
        let cache_folder = cache_folder();
        Ok(Self {
            console,
            definition,
            matches,
            root: load::find_root(&here),
            here,
            cache: Cache::new(cache_folder.as_deref()),
            cache_folder,
            personal: PersonalFile::locate(),
        })
    }

    /// The absolute form of `path`, which is the value of `flag` and must exist.
    pub fn existing_path(&self, flag: &str, path: &Path) -> Result<PathBuf, Diagnostic> {
        let absolute = self.here.join(path);
        match absolute.metadata() {
            Ok(_) => Ok(absolute),
            Err(cause) => Err(Diagnostic::unreadable(absolute, &cause)
                .help(format!("give `{flag}` the path of a file or a folder"))),
        }
    }

    /// The project's folder, for a command that cannot work without a project.
    pub fn require_root(&self) -> Result<&Path, Diagnostic> {
        self.root.as_deref().map_err(Clone::clone)
    }

    /// The project's folder, or the current folder if there is no project.
    pub fn base(&self) -> &Path {
        self.root.as_ref().unwrap_or(&self.here)
    }

    pub fn overrides(&self, flags: &SettingFlags) -> Result<Overrides, Diagnostic> {
        let mut overrides = flags.overrides(&self.here);
        overrides.personal = self.personal.clone();
        for folder in &overrides.judging.include_dirs {
            self.existing_path("--include-dir", folder)?;
        }
        if let Some(driver) = &overrides.driver {
            self.existing_path("--driver", driver)?;
        }
        Ok(overrides)
    }

    /// Says that personal settings are in use, if they may change a verdict or if `is_wanted`.
    pub fn mention_personal(&self, project: &Project, is_wanted: bool) {
        let Some(personal) = &project.personal else {
            return;
        };
        let (path, rules) = (
            self.console.path(&personal.path),
            personal.rules_for(&project.problems),
        );
        // A package's time limit may be derived from programs that are built with the user's flags.
        let has_package = project.problems.iter().any(|own| own.package.is_some());
        let note = format!("note: using the personal settings in {path}");
        if !rules.is_empty() {
            self.console
                .print_status(&format!("{note}, which set {}", rules.join(" and ")));
        } else if is_wanted || has_package {
            self.console.print_status(&note);
        }
    }

    pub fn load_project(&self, overrides: &Overrides, filters: &[PathBuf]) -> Project {
        match &self.root {
            Ok(root) => Project::load(root, &self.here, overrides, filters),
            Err(error) => Project::failed(vec![error.clone()]),
        }
    }

    /// A request for the reference and the validator of `problem`, which a command can add to.
    pub fn request<'r>(
        &'r self,
        flags: &'r Overrides,
        problem: Option<&'r str>,
    ) -> ToolsetRequest<'r> {
        ToolsetRequest {
            root: self.root.as_deref().ok(),
            here: &self.here,
            flags,
            problem,
            solution: None,
            input: None,
            saves_in: None,
            generator: HelperChoice::Unused,
            listed: &[],
            reference: HelperChoice::FromProblem,
            solution_may_stand_in: true,
            validators: &[],
            format: None,
            wants_inputs: false,
            data: None,
            cache: &self.cache,
            other_suites: &[],
        }
    }

    /// Checks that the reports can be written. `inputs` are the paths on the command line that
    /// the run reads.
    pub fn report_writer(
        &self,
        request: ReportRequest,
        inputs: &[&PathBuf],
    ) -> Result<ReportWriter<'_>, Diagnostic> {
        // In `grader run --json turron`, the user forgot the path, and meant the problem as a filter.
        for (format, path) in &request.files {
            let has_folder = self.here.join(path).parent().is_some_and(Path::is_dir);
            let is_path = path == Path::new("-") || path.iter().count() > 1 && has_folder;
            if !is_path && self.names_problem(path) {
                let (flag, name) = (format.flag, text::name(path.as_os_str()));
                let message = format!("`{flag}` needs a path, but `{name}` names a problem");
                let help = format!("did you mean `grader run {name} {flag} -`?");
                return Err(Diagnostic::new(message).help(help));
            }
        }
        let folders = Folders {
            here: &self.here,
            root: self.root.as_deref().ok(),
        };
        ReportWriter::open(request, self.console, folders, inputs)
    }

    /// Whether `word` is a problem's name, or a filter that starts with a problem's name.
    pub fn names_problem(&self, word: &Path) -> bool {
        let first = word.iter().next().map(text::name).unwrap_or_default();
        let root = self.root.as_ref();
        root.is_ok_and(|root| load::problem_ids(root).contains(&first))
    }
}

/// `$GRADER_CACHE` if it is set, or else a folder in the user's cache.
fn cache_folder() -> Option<PathBuf> {
    match env::var_os("GRADER_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => path::absolute(home::expand(folder)).ok(),
        None => Some(choose_base_strategy().ok()?.cache_dir().join("grader")),
    }
}
