//! Errors and warnings that each belong to one problem, suite or case.

use std::collections::BTreeMap;

use crate::model::{Case, Diagnostic, Diagnostics};

/// Each entry starts with its scope: the id of a problem, suite or case, or the empty string for
/// the whole project. A run is told only about the scopes that it selects.
#[derive(Debug, Default)]
pub struct ScopedDiagnostics {
    pub errors: Vec<(String, Diagnostic)>,
    pub warnings: Vec<(String, Diagnostic)>,
    /// The names of files that were ignored as a program's output, since the case has another answer.
    pub ignored_outputs: Vec<(String, String)>,
    /// The inputs whose error is that they have no answer, by suite.
    pub unanswered: BTreeMap<String, Vec<Case>>,
}

impl ScopedDiagnostics {
    pub fn error(&mut self, scope: &str, diagnostic: Diagnostic) {
        self.errors.push((scope.to_owned(), diagnostic));
    }

    pub fn warning(&mut self, scope: &str, diagnostic: Diagnostic) {
        self.warnings.push((scope.to_owned(), diagnostic));
    }

    /// The errors and warnings of the selected scopes.
    pub fn select(&self, is_selected: impl Fn(&str) -> bool) -> Diagnostics {
        let select = |all: &[(String, Diagnostic)]| {
            let selected = all.iter().filter(|(scope, _)| is_selected(scope));
            selected.map(|(_, diagnostic)| diagnostic.clone()).collect()
        };
        Diagnostics {
            errors: select(&self.errors),
            warnings: select(&self.warnings),
            ..Diagnostics::default()
        }
    }
}

/// Whether `id` is `outer` or lies inside it. `a/b` lies inside `a`, but `ab` does not.
pub fn is_within(id: &str, outer: &str) -> bool {
    let rest = id.strip_prefix(outer);
    outer.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The ids that contain `id`, from the innermost outwards: `a/b/c`, `a/b`, `a`.
pub fn enclosing_ids(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| Some(id.rsplit_once('/')?.0))
}
