//! What a shard's JSON report holds for `merge`.

use std::path::{Path, PathBuf};
use std::ptr;

use super::GradedRun;
use crate::model::shard::{RunOutline, ShardReport, StoredProblem, StoredSolution, StoredSuite};
use crate::model::{Diagnostic, Diagnostics, Problem, SolutionResult, SuiteResult, text};

pub fn of(
    GradedRun {
        report,
        problems,
        root,
    }: GradedRun,
) -> ShardReport {
    let moved = |all: &[Diagnostic]| {
        let moved = |own: &Diagnostic| Diagnostic {
            path: own.path.as_ref().map(|path| inside(path, root)),
            ..own.clone()
        };
        all.iter().map(moved).collect()
    };
    let outline = || RunOutline {
        problems: problems
            .iter()
            .map(|problem| sketch(problem, root))
            .collect(),
        inputs: report
            .inputs
            .iter()
            .map(|(path, input)| (inside(path, root), input.clone()))
            .collect(),
    };
    ShardReport {
        fingerprint: report.fingerprint.clone(),
        outline: report
            .shard
            .is_some_and(|shard| shard.index == 1)
            .then(outline),
        interrupted: report.interrupt.is_some(),
        concealed: report.concealed,
        allow_unchecked: report.allow_unchecked,
        trust: report.trust,
        sandbox_status: report.sandbox_status.clone(),
        diagnostics: Diagnostics {
            errors: moved(&report.diagnostics.errors),
            warnings: moved(&report.diagnostics.warnings),
            unchecked: moved(&report.diagnostics.unchecked),
            ..report.diagnostics.clone()
        },
        parts: report
            .results
            .iter()
            .map(|result| part(result, problems))
            .collect(),
    }
}

fn inside(path: &Path, root: &Path) -> PathBuf {
    text::relative(path, root).into()
}

fn sketch(problem: &Problem, root: &Path) -> StoredProblem {
    let mut suites = problem.suites.clone();
    for case in suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        case.input = inside(&case.input, root);
        case.answer = case.answer.as_ref().map(|answer| inside(answer, root));
    }
    StoredProblem {
        id: problem.id.clone(),
        title: problem.title.clone(),
        solutions: problem
            .solutions
            .iter()
            .map(|solution| solution.name.clone())
            .collect(),
        suites,
        score_tree: problem.score_tree.clone(),
        checker_score: problem.judging.checker_score,
        is_filtered: problem.is_filtered,
    }
}

fn part(result: &SolutionResult, problems: &[Problem]) -> StoredSolution {
    let suite = |suite: &SuiteResult| {
        let cases = suite
            .cases
            .iter()
            .map(|case| (case.case.name.clone(), case.with_case(())));
        (
            suite.suite.name.clone(),
            StoredSuite {
                limits: suite.limits,
                cases: cases.collect(),
            },
        )
    };
    StoredSolution {
        problem: problems
            .iter()
            .take_while(|problem| !ptr::eq(*problem, result.problem))
            .count(),
        solution: result.solution.name.clone(),
        failed_build: result
            .build_failure
            .clone()
            .map(|log| (result.verdict, log)),
        verdict: result.verdict,
        group_scores: result.group_scores.clone(),
        suites: result.suites.iter().map(suite).collect(),
    }
}
