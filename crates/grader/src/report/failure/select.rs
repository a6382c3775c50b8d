//! Lists the failures that the user did not expect, and picks those to show when there are many.

use std::collections::HashSet;

use colored::Colorize;

use crate::model::text::printable;
use crate::model::{CaseResult, Expectation, Report, Requirement, SolutionResult, Suite, Verdict};
use crate::report::layout;

/// One failure of one solution.
pub struct Failed<'r> {
    pub result: &'r SolutionResult<'r>,
    pub step: Step<'r>,
    /// Its position among the failed cases of its solution. It is 0 for a failed build.
    pub rank: usize,
}

/// What failed.
#[derive(Clone, Copy)]
pub enum Step<'r> {
    Build,
    Case(&'r Suite, &'r CaseResult<'r>),
}

impl<'r> Failed<'r> {
    /// A step that is shown on its own, and is not ranked among other failures.
    pub fn at(result: &'r SolutionResult<'r>, step: Step<'r>) -> Self {
        Self {
            result,
            step,
            rank: 0,
        }
    }

    /// For example `WA sum/large/3 by a.cpp: wrong answer`.
    pub fn heading(&self) -> String {
        let problem = self.result.problem;
        let by = format!(" by {}", printable(&self.result.solution.name));
        let (verdict, id, by) = match self.step {
            Step::Build => (self.result.verdict, problem.id.clone(), &*by),
            Step::Case(suite, case) => {
                let by = if problem.has_several_solutions() {
                    &by
                } else {
                    ""
                };
                (case.verdict, problem.case_id(suite, case.case), by)
            }
        };
        let (code, id) = (layout::verdict(verdict), printable(id).bold());
        format!("{code} {id}{by}: {}", verdict.full_name())
    }
}

/// Every failure, in the order of the report, except those that a solution's expectation allows.
pub fn unexpected_failures<'r>(report: &'r Report) -> Vec<Failed<'r>> {
    let mut failures = Vec::new();
    let mut judge_logs = HashSet::new();
    for result in &report.results {
        if result.is_verified() && result.meets_goal() {
            continue;
        }
        let mut push = |step, rank| failures.push(Failed { result, step, rank });
        // A broken checker or toolchain fails every solution with the same log, which is listed once.
        if let Some(log) = &result.build_failure
            && (result.verdict != Verdict::Judge || judge_logs.insert(log))
        {
            push(Step::Build, 0);
        }
        let failed = result
            .suite_cases()
            .filter(|(_, case)| case.verdict.is_failure());
        let unexpected = failed.filter(|(suite, case)| !is_expected(result, suite, case));
        for (rank, (suite, case)) in unexpected.enumerate() {
            push(Step::Case(suite, case), rank);
        }
    }
    failures
}

/// Up to `max` of `failures`, in their order. The first failure of every solution is picked before
/// the second of any.
pub fn pick<'f, 'r>(failures: &'f [Failed<'r>], max: usize) -> Vec<&'f Failed<'r>> {
    let mut picked: Vec<usize> = (0..failures.len()).collect();
    picked.sort_by_key(|&index| failures[index].rank);
    picked.truncate(max);
    picked.sort_unstable();
    picked.into_iter().map(|index| &failures[index]).collect()
}

/// The solution's expectation, if `verify` compared the result with it.
pub fn verified_expectation<'r>(result: &SolutionResult<'r>) -> Option<&'r Expectation> {
    if !result.is_verified() {
        return None;
    }
    result.solution.expectation.as_ref()
}

/// Whether the solution's expectation allows this failure, although the solution may miss the
/// expectation in some other way.
fn is_expected(result: &SolutionResult, suite: &Suite, case: &CaseResult) -> bool {
    let Some(expectation) = verified_expectation(result) else {
        return false;
    };
    let allows = |requirement: &Requirement| match requirement {
        Requirement::EveryCase(scope, verdicts) => {
            !scope.contains(&suite.name, &case.case.name) || verdicts.contains(&case.verdict)
        }
        Requirement::Overall(verdicts) => verdicts.contains(&case.verdict),
        _ => true,
    };
    case.verdict != Verdict::Judge && expectation.requirements.iter().all(allows)
}
