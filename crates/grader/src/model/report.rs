//! All that a run found. Every display and export reads this alone.

use super::{
    Case, Conditions, Diagnostic, Failure, Limits, Problem, Solution, Suite, Usage, Verdict,
};

#[derive(Debug, Default)]
pub struct Report<'a> {
    pub results: Vec<SolutionResult<'a>>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<String>,
    /// Problems set aside by `skip = true`.
    pub skipped: Vec<String>,
    /// `None` if no solution was started.
    pub conditions: Option<Conditions>,
    /// The signal that cut the run short.
    pub interrupt: Option<i32>,
}

#[derive(Debug)]
pub struct SolutionResult<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub verdict: Verdict,
    /// What the compiler said, if the build failed.
    pub message: Option<String>,
    pub suites: Vec<SuiteResult<'a>>,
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

#[derive(Debug)]
pub struct CaseResult<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    /// How much of its points it earned, from 0 to 1.
    pub share: f64,
    pub usage: Option<Usage>,
    pub message: Option<String>,
    /// The first run's TLE could have come from load, so this is a second run, alone.
    pub rerun: bool,
    /// Accepted, but above 80% of a limit; this says which.
    pub near_limit: Option<String>,
    pub failure: Option<Box<Failure>>,
}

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
}

impl<'a> Report<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.results.iter().flat_map(SolutionResult::cases)
    }

    /// `Passed` takes positive evidence: at least one case, and all accepted.
    pub fn status(&self) -> Status {
        let verdicts = || self.results.iter().map(|result| result.verdict);
        let mut every_verdict = verdicts().chain(self.cases().map(|case| case.verdict));
        if let Some(signal) = self.interrupt {
            return Status::Interrupted(signal);
        }
        if !self.errors.is_empty() || every_verdict.any(|verdict| verdict == Verdict::Judge) {
            return Status::Error;
        }
        match Verdict::of_parts(verdicts()) {
            Verdict::Accepted => Status::Passed,
            Verdict::Skipped => Status::Error,
            _ => Status::Failed,
        }
    }

    /// Whether every selected case of every solution that compiles was run.
    pub fn complete(&self) -> bool {
        let finished = |result: &SolutionResult| {
            result.verdict == Verdict::Compile
                || result.cases().all(|case| case.verdict != Verdict::Skipped)
        };
        self.interrupt.is_none() && !self.results.is_empty() && self.results.iter().all(finished)
    }
}

impl<'a> SolutionResult<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// Each case with its id and its suite.
    pub fn named_cases(&self) -> impl Iterator<Item = (String, &'a Suite, &CaseResult<'a>)> {
        self.suites.iter().flat_map(move |suite| {
            let id = |result: &CaseResult| self.problem.case_id(suite.suite, result.case);
            suite
                .cases
                .iter()
                .map(move |result| (id(result), suite.suite, result))
        })
    }

    pub fn score(&self) -> f64 {
        self.suites.iter().map(|suite| suite.score).sum()
    }

    pub fn max_score(&self) -> f64 {
        self.suites.iter().map(|suite| suite.suite.points).sum()
    }
}

impl SuiteResult<'_> {
    pub fn passed(&self) -> usize {
        let accepted = |case: &&CaseResult| case.verdict == Verdict::Accepted;
        self.cases.iter().filter(accepted).count()
    }
}

impl<'a> CaseResult<'a> {
    /// A result with nothing measured.
    pub fn bare(case: &'a Case, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            case,
            verdict,
            share: f64::from(verdict == Verdict::Accepted),
            usage: None,
            message,
            rerun: false,
            near_limit: None,
            failure: None,
        }
    }
}
