//! What the page's script reads.

use std::ptr;

use serde::Serialize;

use super::evidence::{Details, block};
use crate::model::text::{clipped, printable};
use crate::model::{
    Case, CaseResult, Problem, Report, SolutionResult, Suite, SuiteResult, Verdict,
};
use crate::report::layout::{out_of, points};

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Owner,
    /// Sees only verdicts of hidden suites, and nothing that the judge's side said of its own faults.
    Student,
}

#[derive(Default, Serialize)]
pub struct Page {
    pub title: String,
    pub headline: String,
    pub remarks: Vec<(&'static str, String)>,
    pub problems: Vec<ProblemView>,
    pub details: Details,
}

#[derive(Serialize)]
pub struct ProblemView {
    id: String,
    title: Option<String>,
    suites: Vec<SuiteView>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct SuiteView {
    name: String,
    points: Option<String>,
    hidden: bool,
    cases: Vec<CaseView>,
}

#[derive(Default, Serialize)]
struct CaseView {
    name: String,
    size: Option<u64>,
    input: Option<String>,
    whole: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    verdict: &'static str,
    good: bool,
    score: Option<String>,
    /// Of its details: the compiler's words, or how it missed its label.
    log: Option<usize>,
    cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
struct Cell {
    verdict: &'static str,
    score: Option<String>,
    limit_ms: f64,
    runs: Vec<Run>,
}

/// The case's position, its verdict, milliseconds, KiB, and the position of its details.
#[derive(Serialize)]
struct Run(usize, &'static str, Option<f64>, Option<u64>, Option<usize>);

struct View<'a> {
    report: &'a Report<'a>,
    reader: Reader,
    details: Details,
}

impl Page {
    pub fn of(results: &[&SolutionResult], report: &Report, reader: Reader) -> Self {
        let mut view = View {
            report,
            reader,
            details: Details::default(),
        };
        // The first failures of every suite come before the later ones of any.
        let mut runs = Vec::new();
        for (suite, result) in results
            .iter()
            .flat_map(|result| result.suites.iter().map(move |suite| (suite, result)))
        {
            if !view.hides(suite.suite) && result.was_built() {
                let told = suite.cases.iter().filter(|case| view.tells_of(case));
                let (failed, others): (Vec<_>, Vec<_>) =
                    told.partition(|case| case.verdict.is_failure());
                runs.extend(
                    failed
                        .into_iter()
                        .chain(others)
                        .enumerate()
                        .map(|(rank, case)| (rank, suite.suite, case)),
                );
            }
        }
        runs.sort_by_key(|(rank, ..)| *rank);
        for (_, suite, case) in runs {
            view.details.add_case(case, suite, reader == Reader::Owner);
        }
        let by_problem = results.chunk_by(|a, b| ptr::eq(a.problem, b.problem));
        let problems = by_problem
            .map(|results| view.problem(results[0].problem, results))
            .collect();
        Self {
            problems,
            details: view.details,
            ..Self::default()
        }
    }
}

impl View<'_> {
    fn hides(&self, suite: &Suite) -> bool {
        self.report.hides(suite) || self.is_secret(suite)
    }

    /// Even a time or a size could tell a student of the input.
    fn is_secret(&self, suite: &Suite) -> bool {
        suite.hidden && self.reader == Reader::Student
    }

    fn tells_of(&self, case: &CaseResult) -> bool {
        (case.message.is_some() || case.near_limit.is_some())
            && (self.reader == Reader::Owner || case.verdict != Verdict::Judge)
    }

    fn problem(&mut self, problem: &Problem, results: &[&SolutionResult]) -> ProblemView {
        let suite = |suite: &Suite| SuiteView {
            name: printable(&suite.name),
            points: (suite.points > 0.0).then(|| points(suite.points)),
            hidden: self.hides(suite),
            cases: suite
                .cases
                .iter()
                .zip(1..)
                .map(|(case, number)| self.case(suite, case, number))
                .collect(),
        };
        ProblemView {
            id: printable(&problem.id),
            title: problem.title.as_ref().map(printable),
            suites: problem.suites.iter().map(suite).collect(),
            rows: results.iter().map(|result| self.row(result)).collect(),
        }
    }

    fn case(&self, suite: &Suite, case: &Case, number: usize) -> CaseView {
        if self.is_secret(suite) {
            return CaseView {
                name: format!("case {number}"),
                ..CaseView::default()
            };
        }
        let input = self.report.inputs.get(&case.input);
        CaseView {
            name: printable(&case.name),
            size: input.map(|input| input.size.0),
            input: input
                .filter(|_| !self.hides(suite))
                .map(|input| clipped(&block(&input.start), 2 * input.start.len() + 20)),
            whole: input.is_some_and(|input| input.is_whole),
        }
    }

    fn row(&mut self, result: &SolutionResult) -> Row {
        let log = result
            .build_failure
            .iter()
            .filter(|_| self.reader == Reader::Owner || result.verdict == Verdict::Compile);
        let log: Vec<&str> = result
            .mismatches()
            .iter()
            .chain(log)
            .map(String::as_str)
            .collect();
        Row {
            name: printable(&result.solution.name),
            verdict: result.label(),
            good: result.meets_goal(),
            score: result
                .problem
                .is_scored()
                .then(|| out_of(result.score(), result.max_score())),
            log: self.details.add_log(&log.join("\n")),
            cells: result
                .all_suites()
                .map(|suite| Some(self.cell(suite?)))
                .collect(),
        }
    }

    fn cell(&self, suite: &SuiteResult) -> Cell {
        let mut positions = suite.suite.cases.iter().enumerate();
        let run = |result: &CaseResult| {
            let (position, _) = positions.find(|(_, case)| ptr::eq(*case, result.case))?;
            let usage = result.usage.filter(|_| !self.is_secret(suite.suite));
            // A TLE by the wall clock would else lie under the limit.
            let time = usage.map(|usage| match result.verdict {
                Verdict::Time if usage.cpu <= Some(suite.limits.cpu) => usage.wall,
                _ => usage.time(),
            });
            let memory = usage.and_then(|usage| Some(usage.memory?.kib()));
            Some(Run(
                position,
                result.verdict.code(),
                time.map(|time| time.millis()),
                memory,
                self.details.of(result),
            ))
        };
        Cell {
            verdict: suite.verdict.code(),
            score: (suite.suite.points > 0.0).then(|| points(suite.score)),
            limit_ms: suite.limits.cpu.millis(),
            runs: suite.cases.iter().filter_map(run).collect(),
        }
    }
}
