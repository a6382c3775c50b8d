//! Lists the jobs, solution by case, and puts their results back together.

use std::collections::BTreeSet;

use super::score;
use crate::build::{BuildError, Programs, Role};
use crate::model::{
    Case, CaseResult, Diagnostic, Judging, Limits, Problem, Program, Report, Size, Solution,
    SolutionResult, Source, Suite, SuiteResult, Tool, Verdict,
};

pub struct Job<'a> {
    pub solution: &'a Solution,
    pub cast: Cast<'a>,
    pub judging: &'a Judging,
    pub suite: &'a Suite,
    pub case: &'a Case,
    /// The suite's, with the allowance for the solution's language.
    pub limits: Limits,
}

/// The programs that it takes to judge one solution.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub solution: &'a Program,
    pub checker: Option<&'a Program>,
    pub interactor: Option<&'a Program>,
}

pub struct Plan<'a> {
    entries: Vec<(&'a Problem, &'a Solution, Result<Cast<'a>, BuildError>)>,
    /// In the order of the report.
    pub(super) jobs: Vec<Job<'a>>,
    /// How many jobs come before the first solution that failed to build.
    pub(super) first_unbuilt: Option<usize>,
}

/// All that must be built before `problems` can be planned.
pub fn sources(problems: &[Problem]) -> impl Iterator<Item = (Role, &Source)> {
    problems.iter().flat_map(|problem| {
        let solutions = problem
            .solutions
            .iter()
            .map(|solution| (Role::Solution, &solution.source));
        solutions.chain(
            problem
                .judging
                .tools()
                .map(|tool| (Role::Tool, &tool.source)),
        )
    })
}

impl<'a> Plan<'a> {
    pub fn new(problems: &'a [Problem], programs: &'a Programs<'a>) -> Self {
        let (mut entries, mut jobs, mut first_unbuilt) = (Vec::new(), Vec::new(), None);
        for problem in problems {
            let judging = &problem.judging;
            for solution in &problem.solutions {
                let cast = Cast::new(solution, judging, programs);
                entries.push((problem, solution, cast.clone()));
                let Ok(cast) = cast else {
                    first_unbuilt.get_or_insert(jobs.len());
                    continue;
                };
                for suite in &problem.suites {
                    let limits = cast.solution.allowance.applied_to(suite.limits);
                    jobs.extend(suite.cases.iter().map(|case| Job {
                        solution,
                        cast,
                        judging,
                        suite,
                        case,
                        limits,
                    }));
                }
            }
        }
        Self {
            entries,
            jobs,
            first_unbuilt,
        }
    }

    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    pub fn largest_memory_limit(&self) -> Size {
        self.jobs
            .iter()
            .map(|job| job.limits.memory)
            .max()
            .unwrap_or_default()
    }

    /// Adds the results to `report`. `judged` follows the jobs; any that it lacks were skipped.
    pub fn finish(self, judged: Vec<CaseResult<'a>>, report: &mut Report<'a>) {
        let mut judged = judged.into_iter();
        for (problem, solution, cast) in self.entries {
            let allowance = cast
                .as_ref()
                .map(|cast| cast.solution.allowance)
                .unwrap_or_default();
            let was_run = cast.is_ok();
            let (failed_build, message) = match cast {
                Ok(_) | Err(BuildError::Interrupted) => (None, None),
                Err(BuildError::Compile(log)) => (Some(Verdict::Compile), Some(log)),
                Err(BuildError::Tool { error, log }) => {
                    if !report.errors.contains(&error) {
                        report.errors.push(error.clone());
                    }
                    (Some(Verdict::Judge), log.or(Some(error.message)))
                }
            };
            let mut suite_result = |suite: &'a Suite| {
                let result = |case| {
                    let judged = was_run.then(|| judged.next()).flatten();
                    judged.unwrap_or_else(|| CaseResult::bare(case, Verdict::Skipped, None))
                };
                let cases: Vec<CaseResult> = suite.cases.iter().map(result).collect();
                let verdicts = cases.iter().map(|case| case.verdict);
                SuiteResult {
                    suite,
                    limits: allowance.applied_to(suite.limits),
                    verdict: failed_build.unwrap_or_else(|| Verdict::of_parts(verdicts)),
                    score: 0.0,
                    unmet: None,
                    cases,
                }
            };
            let mut suites: Vec<SuiteResult> =
                problem.suites.iter().map(&mut suite_result).collect();
            score::award(&mut suites);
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

impl<'a> Cast<'a> {
    fn new(
        solution: &'a Solution,
        judging: &'a Judging,
        programs: &'a Programs<'a>,
    ) -> Result<Self, BuildError> {
        let tool = |tool: &'a Option<Tool>, what: &str| {
            let built = |tool: &'a Tool| {
                programs
                    .get(Role::Tool, &tool.source)
                    .as_ref()
                    .map_err(|error| tool_failure(tool, what, error))
            };
            tool.as_ref().map(built).transpose()
        };
        Ok(Self {
            checker: tool(&judging.checker, "checker")?,
            interactor: tool(&judging.interactor, "interactor")?,
            solution: programs
                .get(Role::Solution, &solution.source)
                .as_ref()
                .map_err(Clone::clone)?,
        })
    }
}

/// Whatever keeps a tool from being built is no fault of the solution's.
fn tool_failure(tool: &Tool, what: &str, error: &BuildError) -> BuildError {
    let BuildError::Compile(log) = error else {
        return error.clone();
    };
    let lacks_testlib =
        log.contains("testlib.h: No such file") || log.contains("'testlib.h' file not found");
    let error = match lacks_testlib {
        true => Diagnostic::new(format!("the {what} needs testlib.h, which is not there")).help(format!(
            "put your copy of testlib.h beside the {what}, or its folder in `include_dirs` (--include-dir)"
        )),
        false => Diagnostic::new(format!("the {what} does not compile")),
    };
    BuildError::Tool {
        error: Diagnostic {
            path: tool.source.path().map(Into::into),
            ..error
        },
        log: Some(format!("the {what} {} does not compile:\n{log}", tool.name)),
    }
}
