//! The verdict on one run, with its score and its explanation.

use crate::model::{Diff, Verdict};

pub struct CheckResult {
    pub verdict: Verdict,
    /// How much of the case's points it earns, from 0 to 1.
    pub share: f64,
    /// The score that a checker gave, in place of that share.
    pub points: Option<f64>,
    pub message: Option<String>,
    pub diff: Option<Diff>,
    /// That of a tool that failed.
    pub helper_stderr: Vec<u8>,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            share: f64::from(verdict == Verdict::Accepted),
            points: None,
            message: message.into(),
            diff: None,
            helper_stderr: Vec::new(),
        }
    }

    /// Whether it earns anything, so that the rest of the run still matters.
    pub fn lets_pass(&self) -> bool {
        self.verdict == Verdict::Accepted || self.share > 0.0
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, None)
    }
}

impl From<(Verdict, String)> for CheckResult {
    fn from((verdict, message): (Verdict, String)) -> Self {
        Self::new(verdict, message)
    }
}
