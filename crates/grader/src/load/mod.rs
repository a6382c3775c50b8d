//! From a project's folders and `grader.toml` to `Problem`s. Starts no process.

mod config;
mod discover;
mod expectations;
mod package;
mod project;
mod standalone;

use std::path::Path;

pub use self::config::settings::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
pub use self::config::{Config, ConfigFile};
pub use self::discover::walk::{TEST_FOLDERS, is_litter};
use self::discover::{archive, detect_program, pairing, walk};
pub use self::project::resolver::ProblemResolver;
pub use self::project::{
    CONFIG, CRATES, PROBLEMS, Project, TESTDATA, case_list, find_root, known_problem, problem_ids,
};
pub use self::standalone::Standalone;
pub use self::standalone::submission::{Given, Submission};
use crate::model::{Diagnostic, Source, text};

/// An error or a warning about one part of a project.
#[derive(Debug)]
pub struct ScopedDiagnostic {
    /// The id of that problem, suite or case; empty for the whole project. A
    /// run that selects none of it does not hear of it.
    scope: String,
    diagnostic: Diagnostic,
}

#[derive(Debug, Default)]
pub struct ScopedDiagnostics {
    errors: Vec<ScopedDiagnostic>,
    warnings: Vec<ScopedDiagnostic>,
    /// Outputs that were passed over for another answer, each with the id of its case.
    scratch: Vec<(String, String)>,
}

impl ScopedDiagnostics {
    fn error(&mut self, scope: &str, diagnostic: Diagnostic) {
        let scope = scope.to_owned();
        self.errors.push(ScopedDiagnostic { scope, diagnostic });
    }

    fn warning(&mut self, scope: &str, diagnostic: Diagnostic) {
        let scope = scope.to_owned();
        self.warnings.push(ScopedDiagnostic { scope, diagnostic });
    }
}

/// Whether `id` is `outer` or lies in it, by whole components.
pub fn is_within(id: &str, outer: &str) -> bool {
    outer.is_empty()
        || id
            .strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `path` is a program, a zip or part of a case; or a folder with a program in it.
pub fn is_work(path: &Path, root: Option<&Path>) -> bool {
    let config = Config::read_or_built_in(root);
    let detector = detect_program::ProgramDetector {
        languages: &config.languages,
        include_dirs: &[],
        workspace: None,
        forced: None,
    };
    let is_own = |path: &Path| {
        is_case(path)
            || archive::is_zip(path)
            || !matches!(detector.identify(path), Source::Invalid(..))
    };
    is_own(path) || walk::listed(path).iter().any(|inner| is_own(inner))
}

/// Whether a file is named as part of a case.
pub fn is_case(file: &Path) -> bool {
    pairing::naming::marked(&text::name(file.file_name().unwrap_or_default())).is_some()
}
