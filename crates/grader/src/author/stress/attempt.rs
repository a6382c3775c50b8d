//! What can come of trying one input.

use crate::model::{Counterexample, Diagnostic};

/// The solution's run on the input, whether it passed or not, or the reason why there is none.
pub(super) type Attempt = Result<Counterexample, Setback>;

pub(super) enum Setback {
    /// The search goes on without this input.
    Skipped(Skip, Diagnostic),
    /// The search ends.
    Error(Diagnostic),
}

impl From<Diagnostic> for Setback {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// Why an input shows nothing about the solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Invalid,
    ReferenceFailed,
    Slow(Tool),
    /// A checker or an interactor failed.
    NotJudged,
}

impl Skip {
    pub fn words(self) -> String {
        match self {
            Self::Invalid => "invalid".to_owned(),
            Self::ReferenceFailed => "on which the reference failed".to_owned(),
            Self::Slow(tool) => format!("on which the {} took too long", tool.name()),
            Self::NotJudged => "that could not be judged".to_owned(),
        }
    }
}

/// A program that the search stops if it takes too long.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tool {
    Generator,
    Validator,
    Reference,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Reference => "reference",
        }
    }
}
