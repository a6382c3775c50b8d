//! From the results of cases to those of suites and solutions.

use std::collections::BTreeSet;

use super::case::UNREAD_RESULT;
use super::score;
use crate::model::{
    CaseResult, Diagnostic, Limits, Problem, Report, Solution, SolutionResult, Suite, SuiteResult,
    Verdict,
};

/// A solution's result before any grading of the problem's own. In each suite,
/// only the first `explained` failures keep their evidence.
pub fn solution<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    failed_build: Option<(Verdict, String)>,
    judged: Vec<(&'a Suite, Limits, Vec<CaseResult<'a>>)>,
    explained: usize,
) -> SolutionResult<'a> {
    let (unbuilt, message) = failed_build.unzip();
    let mut suites = Vec::new();
    for (suite, limits, mut cases) in judged {
        let failures = cases.iter_mut().filter(|case| case.verdict.is_failure());
        failures
            .skip(explained)
            .for_each(|case| case.failure = None);
        let verdicts = cases.iter().map(|case| case.verdict);
        let verdict = unbuilt.unwrap_or_else(|| Verdict::of_parts(verdicts));
        suites.push(SuiteResult {
            suite,
            limits,
            verdict,
            score: 0.0,
            unmet: None,
            cases,
        });
    }
    score::award(&mut suites);
    SolutionResult {
        problem,
        solution,
        verdict: Verdict::of_parts(suites.iter().map(|suite| suite.verdict)),
        message,
        suites,
        grades: None,
        surprises: None,
    }
}

/// Adds what the results from `first` on say of the run itself.
pub fn run(report: &mut Report, first: usize) {
    if report
        .cases()
        .any(|case| case.message.as_deref() == Some(UNREAD_RESULT))
    {
        report.warnings.push(Diagnostic::new(UNREAD_RESULT).help("the interactor's word alone was taken; if it leaves the decision to a checker, add that"));
    }
    // A judge error is also an error of the run, once for each cause.
    let mut causes = BTreeSet::new();
    let errors = report.results[first..]
        .iter()
        .flat_map(SolutionResult::cases)
        .filter(|result| result.verdict == Verdict::Judge)
        .filter_map(|result| Some((result.message.as_ref()?, &result.case.input)))
        .filter(|(message, _)| causes.insert(*message))
        .map(|(message, input)| Diagnostic::new(message).path(input));
    report.errors.extend(errors);
}
