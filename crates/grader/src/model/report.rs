//! All that a run found. Every display and export reads this alone.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::ptr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Case, Diagnostic, Diagnostics, Failure, Fingerprint, GroupScores, Input, Limits, Problem,
    SandboxStatus, Shard, Solution, Suite, Time, Trust, Usage, Verdict,
};

#[derive(Debug, Default)]
pub struct Report<'a> {
    pub results: Vec<SolutionResult<'a>>,
    pub diagnostics: Diagnostics,
    /// What `verify` found wrong with the problems themselves.
    pub faults: Vec<Diagnostic>,

    pub allow_unchecked: bool,
    pub deny_warnings: bool,
    pub trust: Trust,
    pub timings: Vec<TimingResult<'a>>,

    /// `None` if no solution was started.
    pub sandbox_status: Option<SandboxStatus>,
    /// The signal that cut the run short.
    pub interrupt: Option<i32>,
    pub min_score: Option<f64>,
    /// The results are only this part of a run.
    pub shard: Option<Shard>,
    /// Of that run, if it has anything to grade.
    pub fingerprint: Option<Fingerprint>,
    /// The start of each input, by its path, if a report needs them.
    pub inputs: HashMap<PathBuf, Input>,
    /// Nothing but verdicts is left of hidden suites.
    pub concealed: bool,
}

#[derive(Debug)]
pub struct SolutionResult<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub verdict: Verdict,
    /// The output of the build, if it failed.
    pub build_failure: Option<String>,
    pub suites: Vec<SuiteResult<'a>>,
    /// Set if the problem has a grading of its own.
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

/// What the jury's solutions say of a problem's time limit.
#[derive(Debug)]
pub struct TimingResult<'a> {
    pub problem: &'a Problem,
    pub slowest_accepted: SlowestRun,
    /// A slower run, of a solution that is wrong but must be in time. The proposed limit follows from it.
    pub slowest_wrong: Option<SlowestRun>,
    pub fastest_too_slow: Option<SlowestRun>,
    pub proposed: Time,
}

/// One solution's slowest run, without its language's multiplier.
#[derive(Clone, Debug)]
pub struct SlowestRun {
    pub time: Time,
    pub is_late: bool,
    /// It was stopped, and would have taken longer.
    pub stopped: bool,
    pub solution: String,
    pub case: String,
}

/// Hears how the work goes, from any thread.
pub trait ProgressSink: Sync {
    /// A stage with no steps to count begins.
    fn busy(&self, verb: &str, what: &str);
    /// How that stage is going.
    fn status(&self, words: &str);
    fn running(&self, cases: usize);
    /// A case that failed last time was run before the others.
    fn retried(&self, id: &str, result: &CaseResult);
    fn case_ended(&self, result: &CaseResult);
}

#[derive(Debug)]
pub struct SuiteResult<'a> {
    pub suite: &'a Suite,
    /// The suite's, with the allowance for the solution's language.
    pub limits: Limits,
    pub verdict: Verdict,
    pub score: f64,
    /// A suite that it requires and that did not pass, if that cost it points.
    pub unmet: Option<&'a str>,
    pub cases: Vec<CaseResult<'a>>,
}

pub type CaseResult<'a> = ResultFor<&'a Case>;
/// A result apart from its case, as the cache and a shard's report store it.
pub type StoredResult = ResultFor<()>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultFor<C> {
    #[serde(skip)]
    pub case: C,
    pub verdict: Verdict,
    /// How much of its points it earned, from 0 to 1.
    pub share: f64,
    /// The score that a checker gave it, in place of that share.
    pub points: Option<f64>,
    pub usage: Option<Usage>,
    pub message: Option<String>,
    /// Those of the problem's `sought_messages` that the checker wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found_messages: Vec<String>,
    /// The interactor wrote a result for a checker, and the problem has no checker to read it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_unread_result: bool,
    /// The first run's TLE could have come from load, so this is a second run, alone.
    pub rerun: bool,
    /// It is from an earlier run.
    pub cached: bool,
    /// Accepted, but above 80% of a limit; this says which.
    pub near_limit: Option<String>,
    pub failure: Option<Arc<Failure>>,
}

impl<'a> Report<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.results.iter().flat_map(SolutionResult::cases)
    }

    /// Among rivals, it is solutions that are counted, and their points do not add up.
    pub fn has_several_solutions(&self) -> bool {
        let is_rival = |result: &SolutionResult| {
            result.is_verified() || result.problem.has_several_solutions()
        };
        self.results.iter().any(is_rival)
    }

    /// The results of each problem in turn.
    pub fn by_problem(&self) -> impl Iterator<Item = &[SolutionResult<'a>]> {
        self.results.chunk_by(|a, b| ptr::eq(a.problem, b.problem))
    }

    /// The results of each solution, by its name, in the order of their first.
    pub fn by_solution(&self) -> Vec<Vec<&SolutionResult<'a>>> {
        let (mut places, mut groups) = (HashMap::new(), Vec::new());
        for result in &self.results {
            let place = *places.entry(&result.solution.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(result);
        }
        groups
    }

    pub fn hides(&self, suite: &Suite) -> bool {
        self.concealed && suite.hidden
    }

    /// Drops all that tells of the data of hidden suites, or of what solutions made of it.
    pub fn conceal(&mut self) {
        self.concealed = true;
        self.drop_judge_errors();
        let suites = self
            .results
            .iter_mut()
            .flat_map(|result| &mut result.suites);
        let cases = suites
            .filter(|suite| suite.suite.hidden)
            .flat_map(|suite| &mut suite.cases);
        for case in cases.filter(|case| case.verdict != Verdict::Skipped) {
            (case.message, case.failure) = (None, None);
        }
        self.restate_judge_errors();
    }

    /// A judge error is also an error of the run, once for each cause, at its first case.
    pub fn restate_judge_errors(&mut self) {
        self.drop_judge_errors();
        let mut causes = HashSet::new();
        let firsts = self
            .judge_errors()
            .filter(|error| causes.insert(error.message.clone()));
        self.diagnostics.errors.extend(Vec::from_iter(firsts));
    }

    fn drop_judge_errors(&mut self) {
        let causes: HashSet<String> = self.judge_errors().map(|error| error.message).collect();
        self.diagnostics
            .errors
            .retain(|error| !causes.contains(&error.message));
    }

    fn judge_errors(&self) -> impl Iterator<Item = Diagnostic> {
        let failed = self
            .cases()
            .filter(|result| result.verdict == Verdict::Judge);
        failed.map(|result| {
            let untold = || {
                Diagnostic::new("the judge's side failed on a hidden case")
                    .help("--show-hidden shows how")
            };
            result
                .message
                .as_ref()
                .map_or_else(untold, Diagnostic::new)
                .path(&result.case.input)
        })
    }
}

impl<'a> SolutionResult<'a> {
    /// One for each suite of the problem; `None` where a shard has no case of it.
    pub fn all_suites(&self) -> impl Iterator<Item = Option<&SuiteResult<'a>>> {
        let mut own = self.suites.iter().peekable();
        self.problem
            .suites
            .iter()
            .map(move |suite| own.next_if(|result| ptr::eq(result.suite, suite)))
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

    pub fn is_finished(&self) -> bool {
        self.verdict == Verdict::Compile
            || self
                .cases()
                .all(|case| case.verdict != Verdict::Skipped || case.message.is_some())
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
        let of_suites = || self.suites.iter().map(|suite| suite.score).sum();
        self.group_scores
            .as_ref()
            .map_or_else(of_suites, |group_scores| group_scores.score)
    }

    pub fn max_score(&self) -> f64 {
        self.problem.max_score()
    }

    /// Whether it has the best score; `None` if there is no such thing.
    pub fn is_best(&self) -> Option<bool> {
        let best = match &self.problem.score_tree {
            Some(score_tree) => score_tree.best()?,
            None => Some(self.max_score()).filter(|most| *most > 0.0)?,
        };
        Some((self.score() - best).abs() <= 1e-6 * best.abs().max(1.0))
    }

    /// A package may call a solution accepted that has only some of its points.
    pub fn is_partial(&self) -> bool {
        let is_full = |case: &CaseResult| case.verdict == Verdict::Accepted && case.share >= 1.0;
        // With only some of the cases there is no score, but a case that lacks points still counts.
        let by_score = self.group_scores.as_ref().and_then(|_| self.is_best());
        self.verdict == Verdict::Accepted && !by_score.unwrap_or_else(|| self.cases().all(is_full))
    }

    /// Its verdict's code, or `partial`.
    pub fn label(&self) -> &'static str {
        if self.is_partial() {
            "partial"
        } else {
            self.verdict.code()
        }
    }

    /// Whether it passes the gate: as its label says, or else accepted in full.
    pub fn meets_goal(&self) -> bool {
        match &self.goal {
            Goal::Expectation { mismatches } => mismatches.is_empty(),
            Goal::Accepted => self.verdict == Verdict::Accepted && !self.is_partial(),
        }
    }
}

impl SuiteResult<'_> {
    /// No filter, shard or fault in the data left a case out.
    pub fn is_whole(&self) -> bool {
        self.suite.is_complete && self.cases.len() == self.suite.cases.len()
    }

    pub fn passed(&self) -> usize {
        let accepted = |case: &&CaseResult| case.verdict == Verdict::Accepted;
        self.cases.iter().filter(accepted).count()
    }
}

impl<C> ResultFor<C> {
    /// The same result, of another case.
    pub fn with_case<D>(&self, case: D) -> ResultFor<D> {
        ResultFor {
            case,
            verdict: self.verdict,
            share: self.share,
            points: self.points,
            usage: self.usage,
            message: self.message.clone(),
            found_messages: self.found_messages.clone(),
            has_unread_result: self.has_unread_result,
            rerun: self.rerun,
            cached: self.cached,
            near_limit: self.near_limit.clone(),
            failure: self.failure.clone(),
        }
    }
}

impl<'a> CaseResult<'a> {
    /// A result with nothing measured.
    pub fn unmeasured(case: &'a Case, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            case,
            verdict,
            share: f64::from(verdict == Verdict::Accepted),
            points: None,
            usage: None,
            message,
            found_messages: Vec::new(),
            has_unread_result: false,
            rerun: false,
            cached: false,
            near_limit: None,
            failure: None,
        }
    }
}
