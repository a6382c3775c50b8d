//! Turns the results of cases into the verdict and the score of a solution. A run and `merge` both
//! come through here.

pub mod case;
mod custom;
mod suites;
pub mod tree;

use crate::model::{
    CaseResult, Diagnostic, Goal, Limits, Problem, Report, Solution, SolutionResult, Suite,
    SuiteResult, Verdict,
};

pub const UNREAD_RESULT: &str =
    "the interactor wrote a result for a checker, and there is none to read it";

/// A solution's result by its suites alone. For a package with a score tree, `tree::apply` follows.
/// In each suite, only the first `max_explained` failures keep their evidence.
pub fn of_solution<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    failed_build: Option<(Verdict, String)>,
    judged: Vec<(&'a Suite, Limits, Vec<CaseResult<'a>>)>,
    max_explained: usize,
) -> SolutionResult<'a> {
    let (build_verdict, build_failure) = failed_build.unzip();
    let mut suites = Vec::new();
    for (suite, limits, mut cases) in judged {
        let failures = cases.iter_mut().filter(|case| case.verdict.is_failure());
        for case in failures.skip(max_explained) {
            case.failure = None;
        }
        let verdicts = cases.iter().map(|case| case.verdict);
        let verdict = build_verdict.unwrap_or_else(|| Verdict::combine(verdicts));
        suites.push(SuiteResult {
            suite,
            limits,
            verdict,
            score: 0.0,
            unmet: None,
            cases,
        });
    }
    suites::award(&mut suites);
    SolutionResult {
        problem,
        solution,
        verdict: Verdict::combine(suites.iter().map(|suite| suite.verdict)),
        build_failure,
        started_at: None,
        suites,
        group_scores: None,
        goal: Goal::Accepted,
    }
}

/// Adds the diagnostics that follow from the results, once they are all in `report`.
pub fn conclude(report: &mut Report) {
    if report.cases().any(|case| case.has_unread_result) {
        let help = "only the interactor's verdict was used; if it leaves the decision to a checker, add that checker";
        let unchecked = Diagnostic::new(UNREAD_RESULT).help(help);
        report.diagnostics.unchecked.push(unchecked);
    }
    report.restate_judge_errors();
}
