//! The verdict on one run, with its score and its explanation.

use crate::model::{Cause, Diff, Verdict};

pub struct CheckResult {
    pub verdict: Verdict,
    /// The share of the case's points that the run earns, from 0 to 1.
    pub share: f64,
    /// The score that a checker gave. If it is set, it counts in place of `share`.
    pub points: Option<f64>,
    pub message: Option<String>,
    pub diff: Option<Diff>,
    pub cause: Option<Cause>,
    /// The stderr of a checker or an interactor that failed.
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
            cause: None,
            helper_stderr: Vec::new(),
        }
    }

    /// WA with a share of the points. If full marks are not known, the share is 0.
    pub fn partial(points: f64, full: Option<f64>, note: Option<String>) -> Self {
        let out_of = full.map(|full| format!(" of {full}")).unwrap_or_default();
        let note = note.map(|note| format!("; {note}")).unwrap_or_default();
        let message = format!("partial: {points}{out_of}{note}");
        Self {
            share: full.map_or(0.0, |full| (points / full).max(0.0)),
            ..Self::new(Verdict::WrongAnswer, message)
        }
    }

    /// Whether the run is accepted or gets a part of the points.
    pub fn earns_points(&self) -> bool {
        self.verdict == Verdict::Accepted || self.share > 0.0
    }

    /// The message, the likely cause and the advice, for a command whose output no student reads.
    pub fn advised_message(&self) -> Option<String> {
        match &self.cause {
            Some(cause) => Some(cause.advised_after(self.message.clone())),
            None => self.message.clone(),
        }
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
