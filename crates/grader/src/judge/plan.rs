//! Lists the jobs, solution by case, and puts their results back together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::score;
use crate::build::{BuildError, Built};
use crate::model::{
    Case, CaseResult, Diagnostic, Problem, Program, Report, Size, Solution, SolutionResult, Source,
    Suite, SuiteResult, Verdict,
};

pub struct Job<'a> {
    pub solution: &'a Solution,
    pub program: &'a Program,
    pub suite: &'a Suite,
    pub case: &'a Case,
}

pub struct Plan<'a> {
    entries: Vec<(&'a Problem, &'a Solution, &'a Built)>,
    /// In the order of the report.
    pub(super) jobs: Vec<Job<'a>>,
    /// How many jobs come before the first solution that failed to build.
    pub(super) first_unbuilt: Option<usize>,
}

impl<'a> Plan<'a> {
    /// `built` has every solution of `problems`.
    pub fn new(problems: &'a [Problem], built: &'a BTreeMap<Source, Built>) -> Self {
        let mut plan = Self {
            entries: Vec::new(),
            jobs: Vec::new(),
            first_unbuilt: None,
        };
        for problem in problems {
            for solution in &problem.solutions {
                let built = &built[&solution.source];
                plan.entries.push((problem, solution, built));
                let Ok(program) = built else {
                    plan.first_unbuilt.get_or_insert(plan.jobs.len());
                    continue;
                };
                for suite in &problem.suites {
                    plan.jobs.extend(suite.cases.iter().map(|case| Job {
                        solution,
                        program,
                        suite,
                        case,
                    }));
                }
            }
        }
        plan
    }

    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    pub fn largest_memory_limit(&self) -> Size {
        self.jobs
            .iter()
            .map(|job| job.suite.limits.memory)
            .max()
            .unwrap_or_default()
    }

    /// Adds the results to `report`. `judged` follows the jobs; any that it lacks were skipped.
    pub fn finish(self, judged: Vec<CaseResult<'a>>, report: &mut Report<'a>) {
        let mut judged = judged.into_iter();
        for (problem, solution, built) in self.entries {
            let (failed_build, message) = match built {
                Ok(_) | Err(BuildError::Interrupted) => (None, None),
                Err(BuildError::Compile(log)) => (Some(Verdict::Compile), Some(log.clone())),
                Err(BuildError::Tool { error, log }) => {
                    report.errors.push(error.clone());
                    (
                        Some(Verdict::Judge),
                        log.clone().or_else(|| Some(error.message.clone())),
                    )
                }
            };
            let mut suite_result = |suite: &'a Suite| {
                let result = |case| {
                    let judged = built.as_ref().ok().and_then(|_| judged.next());
                    judged.unwrap_or_else(|| CaseResult::bare(case, Verdict::Skipped, None))
                };
                let cases: Vec<CaseResult> = suite.cases.iter().map(result).collect();
                let verdicts: Vec<Verdict> = cases.iter().map(|case| case.verdict).collect();
                SuiteResult {
                    suite,
                    score: score::of_suite(suite, &verdicts),
                    verdict: failed_build.unwrap_or_else(|| Verdict::of_parts(verdicts)),
                    cases,
                }
            };
            let suites: Vec<SuiteResult> = problem.suites.iter().map(&mut suite_result).collect();
            let verdict = Verdict::of_parts(suites.iter().map(|suite| suite.verdict));
            report.results.push(SolutionResult {
                problem,
                solution,
                verdict,
                message,
                suites,
            });
        }

        // A judge error is also an error of the run, once for each cause.
        let mut causes = BTreeSet::new();
        let errors: Vec<Diagnostic> = report
            .cases()
            .filter(|result| result.verdict == Verdict::Judge)
            .filter_map(|result| Some((result.message.as_ref()?, &result.case.input)))
            .filter(|(message, _)| causes.insert(*message))
            .map(|(message, input)| Diagnostic::new(message).path(input))
            .collect();
        report.errors.extend(errors);
    }
}

/// The real paths that no solution may read, even inside a system folder:
/// `folders`, and wherever the plan's data and programs lie outside them.
pub fn private_paths(plan: &Plan, folders: &[&Path]) -> Vec<PathBuf> {
    let mut paths: BTreeSet<&Path> = BTreeSet::new();
    for job in &plan.jobs {
        for file in [&job.case.input, &job.case.answer] {
            paths.extend(file.parent());
            paths.extend(file.is_symlink().then_some(file.as_path()));
        }
        // One that is installed, such as /bin/cat, is there for all to use.
        let program = &job.program.path;
        paths.extend(
            program
                .parent()
                .filter(|folder| !folder.ends_with("bin"))
                .map(|_| program.as_path()),
        );
    }
    let real = |path: &&Path| path.canonicalize().ok();
    let mut private: Vec<PathBuf> = folders.iter().chain(&paths).filter_map(real).collect();
    private.sort();
    // A project at the top of a system folder cannot be hidden whole, so its parts stay listed.
    private.dedup_by(|inner, outer| inner.starts_with(&outer) && outer.components().count() > 4);
    private
}
