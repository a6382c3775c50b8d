//! Errors and warnings that belong to one problem, suite or case.

use crate::model::Diagnostic;

/// An error or a warning about one part of a project.
#[derive(Debug)]
pub struct ScopedDiagnostic {
    /// The id of that problem, suite or case; empty for the whole project. A
    /// run that selects none of it does not hear of it.
    pub scope: String,
    pub diagnostic: Diagnostic,
}

#[derive(Debug, Default)]
pub struct ScopedDiagnostics {
    pub errors: Vec<ScopedDiagnostic>,
    pub warnings: Vec<ScopedDiagnostic>,
    /// Outputs that were passed over for another answer, each with the id of its case.
    pub scratch: Vec<(String, String)>,
}

impl ScopedDiagnostics {
    pub fn error(&mut self, scope: &str, diagnostic: Diagnostic) {
        let scope = scope.to_owned();
        self.errors.push(ScopedDiagnostic { scope, diagnostic });
    }

    pub fn warning(&mut self, scope: &str, diagnostic: Diagnostic) {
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
