//! Everything that a run found. Every display and export is made from a `Report` alone.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::ptr;

use super::{
    CaseResult, Class, Diagnostic, Diagnostics, Fingerprint, Gradebook, Input, Problem,
    SandboxStatus, Shard, SolutionResult, Suite, Time, Trust, Verdict,
};

#[derive(Debug, Default)]
pub struct Report<'a> {
    pub results: Vec<SolutionResult<'a>>,
    pub diagnostics: Diagnostics,
    /// What `verify` found wrong with the problems themselves.
    pub faults: Vec<Diagnostic>,

    pub allow_unchecked: bool,
    pub deny_warnings: bool,
    /// Whether `--full` was given.
    pub is_full: bool,
    pub trust: Trust,
    pub timings: Vec<TimingResult<'a>>,

    /// `None` if no solution was started.
    pub sandbox_status: Option<SandboxStatus>,
    /// The signal that cut the run short.
    pub interrupt: Option<i32>,
    pub min_score: Option<f64>,
    /// Set if the results are only one shard of a run.
    pub shard: Option<Shard>,
    /// Identifies the run that the shard belongs to. `None` if that run has nothing to grade.
    pub fingerprint: Option<Fingerprint>,
    /// The start of each input, by its path. It is filled in only if an export needs it.
    pub inputs: HashMap<PathBuf, Input>,
    /// Everything except verdicts has been removed from the results of hidden suites.
    pub concealed: bool,

    /// Set by `grader class`.
    pub class: Option<Class>,
    /// The grades of `class`. A shard has none.
    pub gradebook: Option<Gradebook>,
    /// For each student of the gradebook whose work a person must look at, the reason.
    pub reviews: Vec<Diagnostic>,
}

/// The times of the jury's solutions that bound a problem's time limit.
#[derive(Debug)]
pub struct TimingResult<'a> {
    pub problem: &'a Problem,
    pub slowest_accepted: SlowestRun,
    /// A still slower run, by a solution that is wrong but must be in time. If there is one, the
    /// proposed limit follows from it.
    pub slowest_wrong: Option<SlowestRun>,
    pub fastest_too_slow: Option<SlowestRun>,
    pub proposed: Time,
}

/// One solution's slowest run, without its language's multiplier.
#[derive(Clone, Debug)]
pub struct SlowestRun {
    pub time: Time,
    pub is_late: bool,
    /// The run was stopped, and would have taken longer.
    pub stopped: bool,
    pub solution: String,
    pub case: String,
}

impl<'a> Report<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.results.iter().flat_map(SolutionResult::cases)
    }

    /// Whether the run compares solutions with each other or with their expectations. Its summary
    /// then counts solutions, and does not add up their points.
    pub fn has_several_solutions(&self) -> bool {
        self.class.is_some()
            || self
                .results
                .iter()
                .any(|result| result.is_verified() || result.problem.has_several_solutions())
    }

    /// The results of each problem in turn.
    pub fn by_problem(&self) -> impl Iterator<Item = &[SolutionResult<'a>]> {
        self.results.chunk_by(|a, b| ptr::eq(a.problem, b.problem))
    }

    /// The results grouped by the solution's name, in the order in which the names first appear.
    pub fn by_solution(&self) -> Vec<Vec<&SolutionResult<'a>>> {
        let (mut positions, mut groups) = (HashMap::new(), Vec::new());
        for result in &self.results {
            let position = *positions
                .entry(&result.solution.name)
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(result);
        }
        groups
    }

    pub fn hides(&self, suite: &Suite) -> bool {
        self.concealed && suite.hidden
    }

    /// Removes everything that reveals the data of hidden suites, or what solutions printed for it.
    pub fn conceal(&mut self) {
        self.concealed = true;
        self.drop_judge_errors();
        for result in &mut self.results {
            for suite in result.suites.iter_mut().filter(|suite| suite.suite.hidden) {
                for case in &mut suite.cases {
                    if case.verdict != Verdict::Skipped {
                        (case.message, case.advice) = (None, None);
                        (case.failure, case.streams) = (None, None);
                    }
                }
            }
        }
        self.restate_judge_errors();
    }

    /// Lists each distinct judge error among the errors of the run, at the first case that had it.
    pub fn restate_judge_errors(&mut self) {
        self.drop_judge_errors();
        let mut seen = HashSet::new();
        let mut errors = Vec::from_iter(self.judge_errors());
        errors.retain(|error| seen.insert(error.message.clone()));
        self.diagnostics.errors.extend(errors);
    }

    fn drop_judge_errors(&mut self) {
        let messages: HashSet<String> = self.judge_errors().map(|error| error.message).collect();
        let errors = &mut self.diagnostics.errors;
        errors.retain(|error| !messages.contains(&error.message));
    }

    fn judge_errors(&self) -> impl Iterator<Item = Diagnostic> {
        let failed = self.cases().filter(|case| case.verdict == Verdict::Judge);
        failed.map(|result| match &result.message {
            Some(message) => Diagnostic::new(message).path(&result.case.input),
            None => Diagnostic::new("a hidden case had a judge error")
                .path(&result.case.input)
                .help("--show-hidden shows the details"),
        })
    }
}
