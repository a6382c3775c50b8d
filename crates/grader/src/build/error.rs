//! The ways in which a build can fail.

use crate::model::{Diagnostic, Program};

pub type BuildResult<T = Program> = Result<T, BuildError>;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault. Holds the compiler's log.
    Compile(String),
    /// The judge's side failed: a toolchain is missing or broken, a helper program does not
    /// compile, or the grader refuses the source. `log` is the compiler's output, if one ran.
    JudgeFailure {
        error: Diagnostic,
        log: Option<String>,
    },
    Interrupted,
}

impl BuildError {
    /// A compile error that the grader found itself, worded like a compiler's.
    pub(super) fn compile(message: &str) -> Self {
        Self::Compile(format!("error: {message}\n"))
    }

    pub(super) fn judge_failure(error: Diagnostic, log: String) -> Self {
        let log = Some(log);
        Self::JudgeFailure { error, log }
    }
}

impl From<Diagnostic> for BuildError {
    fn from(error: Diagnostic) -> Self {
        Self::JudgeFailure { error, log: None }
    }
}
