//! From the results of cases to those of suites and solutions.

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

/// Adds what the results say of the run itself.
pub fn run(report: &mut Report) {
    if report
        .cases()
        .any(|case| case.message.as_deref() == Some(UNREAD_RESULT))
    {
        report.unchecked.push(Diagnostic::new(UNREAD_RESULT).help("the interactor's word alone was taken; if it leaves the decision to a checker, add that"));
    }
    report.restate_judge_errors();
}
