//! The result of one solution on one case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Case, Cause, Failure, Streams, Usage, Verdict};

pub type CaseResult<'a> = ResultFor<&'a Case>;
/// A result without its case, as the cache and a shard's report store it.
pub type StoredResult = ResultFor<()>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultFor<C> {
    #[serde(skip)]
    pub case: C,
    pub verdict: Verdict,
    /// The share of the case's points that the solution earned, from 0 to 1.
    pub share: f64,
    /// The score that a checker gave, which is used in place of `share`.
    pub points: Option<f64>,
    pub usage: Option<Usage>,
    pub message: Option<String>,
    /// What to do about the likely cause of a failure. It may name this machine's paths, so
    /// students are not shown it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// Those of the problem's `sought_messages` that the checker wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found_messages: Vec<String>,
    /// The interactor wrote a result for a checker, and the problem has no checker to read it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_unread_result: bool,
    /// The first run's TLE could have come from load, so the case was run again on its own.
    pub rerun: bool,
    /// The result is from an earlier run.
    pub cached: bool,
    /// Names the limit, if the case was accepted but used over 80% of one.
    pub near_limit: Option<String>,
    pub failure: Option<Arc<Failure>>,
    /// Set for a failure that is explained, and for every run under `--full`.
    #[serde(skip)]
    pub streams: Option<Arc<Streams>>,
}

impl<C> ResultFor<C> {
    /// The message and the advice as one text, for the person who runs the grader.
    pub fn advised_message(&self) -> Option<String> {
        let parts = self.message.iter().chain(&self.advice).cloned();
        parts.reduce(|message, advice| format!("{message}; {advice}"))
    }

    /// Adds the likely cause of the failure to the message, and keeps the advice apart.
    pub fn add_cause(&mut self, cause: &Cause) {
        self.message = cause.described_after(self.message.take());
        self.advice = Some(cause.advice());
    }

    /// A copy of this result that belongs to `case`.
    pub fn with_case<D>(&self, case: D) -> ResultFor<D> {
        ResultFor {
            case,
            verdict: self.verdict,
            share: self.share,
            points: self.points,
            usage: self.usage,
            message: self.message.clone(),
            advice: self.advice.clone(),
            found_messages: self.found_messages.clone(),
            has_unread_result: self.has_unread_result,
            rerun: self.rerun,
            cached: self.cached,
            near_limit: self.near_limit.clone(),
            failure: self.failure.clone(),
            streams: self.streams.clone(),
        }
    }
}

impl<'a> CaseResult<'a> {
    /// A result that has a verdict but no measurements.
    pub fn unmeasured(case: &'a Case, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            case,
            verdict,
            share: f64::from(verdict == Verdict::Accepted),
            points: None,
            usage: None,
            message,
            advice: None,
            found_messages: Vec::new(),
            has_unread_result: false,
            rerun: false,
            cached: false,
            near_limit: None,
            failure: None,
            streams: None,
        }
    }
}
