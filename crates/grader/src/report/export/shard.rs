//! Makes the part of a shard's JSON report that `grader merge` reads.

use std::collections::BTreeMap;
use std::path::Path;
use std::ptr;

use super::GradedRun;
use crate::model::shard::{RunOutline, ShardReport, StoredProblem, StoredSolution, StoredSuite};
use crate::model::text::relative;
use crate::model::{CaseResult, Problem, SolutionResult};

/// Paths are stored relative to the project, because `merge` may run on another machine.
pub fn shard_report(run: GradedRun) -> ShardReport {
    let report = run.report;
    let mut diagnostics = report.diagnostics.clone();
    let all = (diagnostics.errors.iter_mut())
        .chain(&mut diagnostics.warnings)
        .chain(&mut diagnostics.unchecked);
    for path in all.flat_map(|diagnostic| &mut diagnostic.path) {
        *path = relative(path, run.root).into();
    }
    let is_first = report.shard.is_some_and(|shard| shard.index == 1);
    let store = |result| stored_solution(result, run.problems);
    ShardReport {
        fingerprint: report.fingerprint.clone(),
        outline: is_first.then(|| outline(run)),
        interrupted: report.interrupt.is_some(),
        concealed: report.concealed,
        allow_unchecked: report.allow_unchecked,
        trust: report.trust,
        sandbox_status: report.sandbox_status.clone(),
        diagnostics,
        parts: report.results.iter().map(store).collect(),
    }
}

fn outline(run: GradedRun) -> RunOutline {
    let store = |problem| stored_problem(problem, run.root);
    let inputs = run.report.inputs.iter();
    let inputs = inputs.map(|(path, input)| (relative(path, run.root).into(), input.clone()));
    let mut class = run.report.class.clone();
    if let Some(roster) = class.as_mut().and_then(|class| class.roster.as_mut()) {
        roster.path = relative(&roster.path, run.root).into();
    }
    RunOutline {
        class,
        problems: run.problems.iter().map(store).collect(),
        inputs: inputs.collect(),
    }
}

fn stored_problem(problem: &Problem, root: &Path) -> StoredProblem {
    let mut suites = problem.suites.clone();
    for case in suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        for path in case.answer.iter_mut().chain([&mut case.input]) {
            *path = relative(path, root).into();
        }
    }
    let solutions = problem.solutions.iter();
    StoredProblem {
        id: problem.id.clone(),
        title: problem.title.clone(),
        solutions: solutions.map(|solution| solution.name.clone()).collect(),
        suites,
        score_tree: problem.score_tree.clone(),
        checker_score: problem.judging.checker_score,
        is_filtered: problem.is_filtered,
    }
}

fn stored_solution(result: &SolutionResult, problems: &[Problem]) -> StoredSolution {
    let record = |case: &CaseResult| (case.case.name.clone(), case.with_case(()));
    let mut suites = BTreeMap::new();
    for suite in &result.suites {
        let (limits, cases) = (suite.limits, suite.cases.iter().map(record).collect());
        suites.insert(suite.suite.name.clone(), StoredSuite { limits, cases });
    }
    let is_another = |problem: &&Problem| !ptr::eq(*problem, result.problem);
    let build_log = result.build_failure.clone();
    StoredSolution {
        problem: problems.iter().take_while(is_another).count(),
        solution: result.solution.name.clone(),
        failed_build: build_log.map(|log| (result.verdict, log)),
        started_at: result.started_at.clone(),
        verdict: result.verdict,
        group_scores: result.group_scores.clone(),
        suites,
    }
}
