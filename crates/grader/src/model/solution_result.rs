//! The results of one solution on one problem, suite by suite.

use std::ptr;

use super::{CaseResult, GroupScores, Limits, Problem, Solution, Suite, Verdict};

#[derive(Debug)]
pub struct SolutionResult<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub verdict: Verdict,
    /// The output of the build, if it failed.
    pub build_failure: Option<String>,
    /// The file of the submission that was run, or the sources that were compiled.
    pub started_at: Option<String>,
    pub suites: Vec<SuiteResult<'a>>,
    /// Set if the problem has a score tree.
    pub group_scores: Option<GroupScores>,
    pub goal: Goal,
}

/// What a solution must achieve for the run to pass.
#[derive(Debug, PartialEq)]
pub enum Goal {
    /// It must be accepted with all the points.
    Accepted,
    /// Under `verify`, it must meet its expectation. Each mismatch is a way in which it did not.
    Expectation { mismatches: Vec<String> },
}

#[derive(Debug)]
pub struct SuiteResult<'a> {
    pub suite: &'a Suite,
    /// The suite's limits, plus the allowance for the solution's language.
    pub limits: Limits,
    pub verdict: Verdict,
    pub score: f64,
    /// A required suite that did not pass, if that cost this suite points.
    pub unmet: Option<&'a str>,
    pub cases: Vec<CaseResult<'a>>,
}

impl<'a> SolutionResult<'a> {
    /// One item for each suite of the problem. It is `None` where a shard has no case of the suite.
    pub fn all_suites(&self) -> impl Iterator<Item = Option<&SuiteResult<'a>>> {
        let mut results = self.suites.iter().peekable();
        let suites = self.problem.suites.iter();
        suites.map(move |suite| results.next_if(|result| ptr::eq(result.suite, suite)))
    }

    pub fn was_built(&self) -> bool {
        self.build_failure.is_none()
    }

    /// Whether `verify` has compared this result with the solution's expectation.
    pub fn is_verified(&self) -> bool {
        self.goal != Goal::Accepted
    }

    pub fn mismatches(&self) -> &[String] {
        match &self.goal {
            Goal::Expectation { mismatches } => mismatches,
            Goal::Accepted => &[],
        }
    }

    /// Whether the solution did not compile, or else each case was run or was skipped by a rule of
    /// the problem. A case that a rule skips has a message, which gives the rule.
    pub fn is_finished(&self) -> bool {
        let is_done =
            |case: &CaseResult| case.verdict != Verdict::Skipped || case.message.is_some();
        self.verdict == Verdict::Compile || self.cases().all(is_done)
    }

    pub fn passed(&self) -> usize {
        self.suites.iter().map(SuiteResult::passed).sum()
    }

    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// Each case's result, with the suite that the case belongs to.
    pub fn suite_cases(&self) -> impl Iterator<Item = (&'a Suite, &CaseResult<'a>)> {
        self.suites
            .iter()
            .flat_map(|result| result.cases.iter().map(|case| (result.suite, case)))
    }

    /// Like `suite_cases`, with each case's id in front.
    pub fn named_cases(&self) -> impl Iterator<Item = (String, &'a Suite, &CaseResult<'a>)> {
        self.suite_cases()
            .map(|(suite, result)| (self.problem.case_id(suite, result.case), suite, result))
    }

    pub fn score(&self) -> f64 {
        match &self.group_scores {
            Some(group_scores) => group_scores.score,
            None => self.suites.iter().map(|suite| suite.score).sum(),
        }
    }

    pub fn max_score(&self) -> f64 {
        self.problem.max_score()
    }

    /// Whether the solution has the best possible score. `None` if the problem has no best score.
    pub fn is_best(&self) -> Option<bool> {
        let best = match &self.problem.score_tree {
            Some(score_tree) => score_tree.best()?,
            None => Some(self.max_score()).filter(|max| *max > 0.0)?,
        };
        Some((self.score() - best).abs() <= 1e-6 * best.abs().max(1.0))
    }

    /// Whether the solution is accepted with only some of the points, as a package may allow.
    pub fn is_partial(&self) -> bool {
        let is_full = |case: &CaseResult| case.verdict == Verdict::Accepted && case.share >= 1.0;
        // A run of only some of the cases has no score, but a case without full points still counts.
        let by_score = self.group_scores.as_ref().and_then(|_| self.is_best());
        self.verdict == Verdict::Accepted && !by_score.unwrap_or_else(|| self.cases().all(is_full))
    }

    /// The code of the verdict, or `partial`.
    pub fn label(&self) -> &'static str {
        if self.is_partial() {
            "partial"
        } else {
            self.verdict.code()
        }
    }

    /// Whether the solution meets its expectation under `verify`, or else is accepted with all the
    /// points.
    pub fn meets_goal(&self) -> bool {
        match &self.goal {
            Goal::Expectation { mismatches } => mismatches.is_empty(),
            Goal::Accepted => self.verdict == Verdict::Accepted && !self.is_partial(),
        }
    }
}

impl SuiteResult<'_> {
    /// Whether all of the suite's cases are here. A filter, a shard or bad test data can leave some
    /// out.
    pub fn is_complete(&self) -> bool {
        self.suite.is_complete && self.cases.len() == self.suite.cases.len()
    }

    pub fn passed(&self) -> usize {
        let accepted = |case: &&CaseResult| case.verdict == Verdict::Accepted;
        self.cases.iter().filter(accepted).count()
    }
}
