//! From a project's folders and `grader.toml` to `Problem`s. Starts no process.

mod archive;
mod cases;
mod config;
mod entrant;
mod filter;
mod jury;
mod labels;
mod ownership;
mod package;
mod pairing;
mod programs;
mod project;
pub mod recipes;
mod search;
mod settings;
mod sniff;
mod source;
mod suites;
mod trial;
mod unused;
mod walk;
mod within_project;
mod workshop;

use std::path::Path;

pub use config::{Config, ConfigFile};
pub use entrant::{Entrant, Given};
pub use project::{
    CONFIG, CRATES, PROBLEMS, Project, TESTDATA, find_root, known_problem, problem_ids,
};
pub use settings::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
pub use trial::Trial;
pub use walk::{TEST_FOLDERS, is_litter};
pub use workshop::Workshop;

use crate::model::{Diagnostic, Source, text};

/// An error or a warning about one part of a project.
#[derive(Debug)]
struct Finding {
    /// The id of that problem, suite or case; empty for the whole project. A
    /// run that selects none of it does not hear of it.
    scope: String,
    diagnostic: Diagnostic,
}

#[derive(Debug, Default)]
struct Findings {
    errors: Vec<Finding>,
    warnings: Vec<Finding>,
    /// Outputs that were passed over for another answer, each with the id of its case.
    scratch: Vec<(String, String)>,
}

impl Findings {
    fn error(&mut self, scope: &str, diagnostic: Diagnostic) {
        let scope = scope.to_owned();
        self.errors.push(Finding { scope, diagnostic });
    }

    fn warning(&mut self, scope: &str, diagnostic: Diagnostic) {
        let scope = scope.to_owned();
        self.warnings.push(Finding { scope, diagnostic });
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
    let finder = source::Finder {
        languages: &config.languages,
        include_dirs: &[],
        workspace: None,
        forced: None,
    };
    let is_own = |path: &Path| {
        is_case(path)
            || archive::is_zip(path)
            || !matches!(finder.identify(path), Source::Invalid(..))
    };
    is_own(path) || walk::listed(path).iter().any(|inner| is_own(inner))
}

/// Whether a file is named as part of a case.
pub fn is_case(file: &Path) -> bool {
    pairing::naming::marked(&text::name(file.file_name().unwrap_or_default())).is_some()
}
