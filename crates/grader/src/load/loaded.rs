//! `Project`, which every loader returns.

use std::path::PathBuf;

use crate::model::{Diagnostic, Diagnostics, Languages, Problem, Trust};

/// The selected part of a project. With `errors`, `problems` is what is still sound.
#[derive(Debug, Default)]
pub struct Project {
    pub problems: Vec<Problem>,

    pub languages: Languages,

    pub trust: Trust,

    /// The zip that its cases came from.
    pub archive: Option<PathBuf>,
    /// The files of all the cases that were found, also of those that are not selected.
    pub data: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
}

impl Project {
    pub fn absorb(&mut self, part: Self) {
        self.problems.extend(part.problems);
        self.data.extend(part.data);
        self.diagnostics.extend(part.diagnostics);
    }

    pub fn failed(errors: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics: Diagnostics::from_errors(errors),
            ..Self::default()
        }
    }
}
