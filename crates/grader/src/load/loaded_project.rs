//! `Project`, which every loader returns.

use std::path::PathBuf;

use super::config::Personal;
use crate::model::{Class, Diagnostic, Diagnostics, Languages, Problem, Trust};

/// Everything that a command is to grade or check.
#[derive(Debug, Default)]
pub struct Project {
    /// The selected problems. If there were errors, these hold only what could still be loaded.
    pub problems: Vec<Problem>,
    /// The selected inputs that have no answer, as problems of their own. Each input is also an error.
    pub unanswered: Vec<Problem>,
    pub languages: Languages,
    pub personal: Option<Personal>,
    pub trust: Trust,
    /// The zip that the cases came from.
    pub archive: Option<PathBuf>,
    /// The files of all the cases that were found, including those that are not selected.
    pub data: Vec<PathBuf>,
    pub class: Option<Class>,
    /// The download and the roster of a class, which no solution may read.
    pub private: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
}

impl Project {
    pub fn failed(errors: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics: Diagnostics::from_errors(errors),
            ..Self::default()
        }
    }

    /// Whether there is anything to run, with an answer or without.
    pub fn has_inputs(&self) -> bool {
        !self.problems.is_empty() || !self.unanswered.is_empty()
    }

    /// Adds the problems, data files and diagnostics of `part`.
    pub fn absorb(&mut self, part: Self) {
        self.problems.extend(part.problems);
        self.unanswered.extend(part.unanswered);
        self.data.extend(part.data);
        self.diagnostics.extend(part.diagnostics);
    }
}
