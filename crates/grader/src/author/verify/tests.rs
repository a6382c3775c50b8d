//! Makes up problems and results for the table tests in this folder.

use std::path::PathBuf;

use crate::model::{
    Case, CaseResult, Expectation, Goal, Limits, Problem, Scoring, Size, Solution, SolutionResult,
    Source, Suite, SuiteResult, Time, Usage, Verdict,
};

/// A problem `p` with a time limit of 1 s, and a solution for each expectation. Its only suite,
/// `s`, has the cases `1` and `2`, which are worth 5 points each.
pub fn problem(expectations: impl IntoIterator<Item = Expectation>) -> Problem {
    let case = |name: &str| Case::new(name.to_owned(), name.into(), None);
    let suite = Suite {
        name: "s".to_owned(),
        points: 10.0,
        scoring: Scoring::Sum,
        counts_for_outer: false,
        requires: Vec::new(),
        limits: Limits::new(Time::from_millis(1000), Size::mib(64), Size::mib(1)),
        comparison: Default::default(),
        raw: false,
        encoding: Default::default(),
        stops_at_failure: false,
        hidden: false,
        cases: vec![case("1"), case("2")],
        is_complete: true,
    };
    let solution = |expectation| Solution {
        name: "solution".to_owned(),
        source: Source::Executable(PathBuf::new()),
        expectation: Some(expectation),
    };
    Problem {
        id: "p".to_owned(),
        solutions: expectations.into_iter().map(solution).collect(),
        suites: vec![suite],
        ..Problem::default()
    }
}

/// The result of the solution at `index`, from the verdict and the CPU milliseconds of each case.
pub fn result(problem: &Problem, index: usize, runs: [(Verdict, u64); 2]) -> SolutionResult<'_> {
    let suite = &problem.suites[0];
    let case_result = |(case, (verdict, millis))| CaseResult {
        usage: Some(Usage {
            cpu: Some(Time::from_millis(millis)),
            ..Usage::default()
        }),
        ..CaseResult::unmeasured(case, verdict, None)
    };
    let cases: Vec<_> = suite.cases.iter().zip(runs).map(case_result).collect();
    let verdict = Verdict::combine(runs.map(|(verdict, _)| verdict));
    SolutionResult {
        problem,
        solution: &problem.solutions[index],
        verdict,
        build_failure: None,
        suites: vec![SuiteResult {
            suite,
            limits: suite.limits,
            verdict,
            score: cases.iter().map(|case| 5.0 * case.share).sum(),
            unmet: None,
            cases,
        }],
        started_at: None,
        group_scores: None,
        goal: Goal::Accepted,
    }
}
