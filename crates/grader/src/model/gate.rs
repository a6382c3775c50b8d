//! Whether a report passes. `Passed` takes positive evidence.

use super::{Report, SolutionResult, Verdict};

/// What the gate says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// The run cannot be trusted.
    Error,
    Interrupted(i32),
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Error => 2,
            Self::Interrupted(signal) => 128 + signal as u8,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "PASSED",
            Self::Failed => "FAILED",
            Self::Error => "ERROR",
            Self::Interrupted(_) => "INTERRUPTED",
        }
    }
}

impl Report<'_> {
    pub fn status(&self) -> Status {
        let verdicts = self.results.iter().map(|result| result.verdict);
        let mut every_verdict = verdicts.chain(self.cases().map(|case| case.verdict));
        if let Some(signal) = self.interrupt {
            return Status::Interrupted(signal);
        }

        if !self.diagnostics.errors.is_empty()
            || self.is_unchecked()
            || every_verdict.any(|verdict| verdict == Verdict::Judge)
        {
            return Status::Error;
        }
        let is_faulty =
            !self.faults.is_empty() || self.deny_warnings && !self.diagnostics.warnings.is_empty();
        let was_judged = |result: &SolutionResult| result.verdict != Verdict::Skipped;
        let fails = |result: &SolutionResult| was_judged(result) && !self.lets_pass(result);
        if is_faulty || self.results.iter().any(fails) || self.below_min_score() > 0 {
            Status::Failed
        } else if self.had_work() && self.results.iter().all(was_judged) {
            Status::Passed
        } else {
            Status::Error
        }
    }

    /// Something that could change a verdict was not checked, and the user did not allow that.
    pub fn is_unchecked(&self) -> bool {
        !self.diagnostics.unchecked.is_empty() && !self.allow_unchecked
    }

    /// A shard may have no job, if the others have them all.
    fn had_work(&self) -> bool {
        !self.results.is_empty() || self.fingerprint.is_some()
    }

    /// Under `--min-score`, a failure that costs points is left to the score.
    fn lets_pass(&self, result: &SolutionResult) -> bool {
        let only_loses_points = || {
            result.was_built()
                && result.problem.is_scored()
                && result.suites.iter().all(|suite| {
                    suite.verdict == Verdict::Accepted
                        || suite.verdict.is_failure() && suite.suite.points > 0.0
                })
        };
        result.meets_goal() || self.min_score.is_some() && only_loses_points()
    }

    /// How many scores miss `--min-score`: of the rivals, or else the one total.
    pub fn below_min_score(&self) -> usize {
        let is_short = |score: f64| self.min_score.is_some_and(|least| score < least - 1e-9);
        let scored = self
            .results
            .iter()
            .filter(|result| result.problem.is_scored());
        let scores = scored.map(SolutionResult::score);
        match self.has_several_solutions() {
            true => scores.filter(|&score| is_short(score)).count(),
            false => usize::from(is_short(scores.sum())),
        }
    }

    /// Whether every selected case of every solution that compiles was run, or left out
    /// by the problem's own rule, which its message then gives.
    pub fn is_complete(&self) -> bool {
        self.interrupt.is_none()
            && self.had_work()
            && self.results.iter().all(SolutionResult::is_finished)
    }
}
