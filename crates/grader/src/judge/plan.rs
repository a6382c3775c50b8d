//! Lists the jobs, solution by case, and puts their results back together.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::case::UNREAD_RESULT;
use super::grading::Grader;
use super::task::Task;
use super::{Runners, score};
use crate::build::{BuildError, Programs, Role};
use crate::model::{
    CaseResult, Diagnostic, Extras, Judging, Limits, Problem, Program, Report, Size, Solution,
    SolutionResult, Source, Suite, SuiteResult, Tool, Verdict,
};

pub struct Job<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub cast: Cast<'a>,
    pub task: Task<'a>,
    /// The suite's, with the allowance for the solution's language.
    pub limits: Limits,
    /// It is let run for so many times its limit, to see how slow it is.
    pub overtime: Option<f64>,
    /// The first job that is the same run, on a case of another name; else its own index.
    pub twin: usize,
    /// The first job of its suite, if the rest of that is skipped after a TLE.
    pub streak: Option<usize>,
}

/// The programs that it takes to judge one solution.
#[derive(Clone)]
pub struct Cast<'a> {
    pub solution: &'a Program,
    pub checkers: Vec<&'a Program>,
    pub interactor: Option<&'a Program>,
    grader: Option<&'a Program>,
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
    pub fn new(problems: &'a [Problem], programs: &'a Programs) -> Self {
        let mut plan = Self {
            entries: Vec::new(),
            jobs: Vec::new(),
            first_unbuilt: None,
        };
        for problem in problems {
            let twins = twins(problem);
            for solution in &problem.solutions {
                let cast = Cast::new(&solution.source, &problem.judging, programs);
                match &cast {
                    Ok(cast) => plan.add(problem, solution, cast, &twins),
                    Err(_) => _ = plan.first_unbuilt.get_or_insert(plan.jobs.len()),
                }
                plan.entries.push((problem, solution, cast));
            }
        }
        plan
    }

    fn add(
        &mut self,
        problem: &'a Problem,
        solution: &'a Solution,
        cast: &Cast<'a>,
        twins: &[usize],
    ) {
        let first = self.jobs.len();
        let label = solution.label.as_ref();
        let is_timed =
            label.is_some_and(|label| !label.fast_on.is_empty() || !label.slow_on.is_empty());
        for suite in &problem.suites {
            let streak = (suite.stops && label.is_some()).then_some(self.jobs.len());
            for case in &suite.cases {
                self.jobs.push(Job {
                    problem,
                    solution,
                    cast: cast.clone(),
                    task: Task {
                        judging: &problem.judging,
                        suite,
                        case,
                    },
                    limits: limits_for(solution, Some(cast.solution), suite),
                    overtime: is_timed.then_some(problem.timing.margin),
                    twin: first + twins[self.jobs.len() - first],
                    streak,
                });
            }
        }
    }

    pub fn largest_memory_limit(&self) -> Size {
        self.jobs
            .iter()
            .map(|job| job.limits.memory)
            .max()
            .unwrap_or_default()
    }

    /// Adds the results to `report`. `judged` follows the jobs.
    pub(super) fn finish(
        self,
        judged: Vec<CaseResult<'a>>,
        runners: &mut Runners,
        report: &mut Report<'a>,
    ) {
        let mut judged = judged.into_iter();
        let first_result = report.results.len();
        for (problem, solution, cast) in self.entries {
            let (failed_build, message) = match &cast {
                Ok(_) | Err(BuildError::Interrupted) => (None, None),
                Err(BuildError::Compile(log)) => (Some(Verdict::Compile), Some(log.clone())),
                Err(BuildError::Tool { error, log }) => {
                    if !report.errors.contains(error) {
                        report.errors.push(error.clone());
                    }
                    (
                        Some(Verdict::Judge),
                        Some(log.as_ref().unwrap_or(&error.message).clone()),
                    )
                }
            };
            let cast = cast.ok();
            let mut suite_result = |suite: &'a Suite| {
                let result = |case| {
                    let judged = cast.as_ref().and_then(|_| judged.next());
                    judged.unwrap_or_else(|| CaseResult::bare(case, Verdict::Skipped, None))
                };
                let cases: Vec<CaseResult> = suite.cases.iter().map(result).collect();
                let verdicts = cases.iter().map(|case| case.verdict);
                SuiteResult {
                    suite,
                    limits: limits_for(solution, cast.as_ref().map(|cast| cast.solution), suite),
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
            let mut result = SolutionResult {
                problem,
                solution,
                verdict,
                message,
                suites,
                grades: None,
                surprises: None,
            };
            if let (Some(grading), Some(cast)) = (&problem.grading, &cast) {
                let grader = Grader {
                    program: cast.grader,
                    runner: runners.first(),
                };
                report
                    .errors
                    .extend(grader.grade(grading, &mut result).err());
            }
            report.results.push(result);
        }

        if report
            .cases()
            .any(|case| case.message.as_deref() == Some(UNREAD_RESULT))
        {
            report.warnings.push(Diagnostic::new(UNREAD_RESULT).help("the interactor's word alone was taken; if it leaves the decision to a checker, add that"));
        }
        // A judge error is also an error of the run, once for each cause.
        let mut causes = BTreeSet::new();
        let errors: Vec<Diagnostic> = report.results[first_result..]
            .iter()
            .flat_map(SolutionResult::cases)
            .filter(|result| result.verdict == Verdict::Judge)
            .filter_map(|result| Some((result.message.as_ref()?, &result.case.input)))
            .filter(|(message, _)| causes.insert(*message))
            .map(|(message, input)| Diagnostic::new(message).path(input))
            .collect();
        report.errors.extend(errors);
    }
}

fn limits_for(solution: &Solution, program: Option<&Program>, suite: &Suite) -> Limits {
    match solution
        .label
        .as_ref()
        .is_some_and(|label| label.is_reference)
    {
        true => Limits::GENEROUS,
        false => program.map_or(suite.limits, |program| {
            program.allowance.applied_to(suite.limits)
        }),
    }
}

/// For each case in order, the position of the first with the same files and rules.
/// Packages put one case in several groups by links.
fn twins(problem: &Problem) -> Vec<usize> {
    let cases = problem
        .suites
        .iter()
        .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
    let mut firsts: HashMap<&Path, _> = HashMap::new();
    let twins = cases.enumerate().map(|(position, (suite, case))| {
        let Extras {
            arguments,
            files,
            checker_arguments,
            ..
        } = &*case.extras;
        let rules = (
            suite.limits,
            suite.comparison,
            &case.answer,
            arguments,
            files,
            checker_arguments,
        );
        let first = firsts.entry(&case.input).or_insert((position, rules));
        if first.1 == rules { first.0 } else { position }
    });
    twins.collect()
}

impl<'a> Cast<'a> {
    pub fn new(
        solution: &Source,
        judging: &Judging,
        programs: &'a Programs,
    ) -> Result<Self, BuildError> {
        let built = |tool: &Tool, what: &str| {
            programs
                .get(Role::Tool, &tool.source)
                .as_ref()
                .map_err(|error| tool_failure(tool, what, error))
        };
        Ok(Self {
            checkers: judging
                .checkers
                .iter()
                .map(|tool| built(tool, "checker"))
                .collect::<Result<_, _>>()?,
            interactor: judging
                .interactor
                .as_ref()
                .map(|tool| built(tool, "interactor"))
                .transpose()?,
            grader: judging
                .grader
                .as_ref()
                .map(|tool| built(tool, "grader"))
                .transpose()?,
            solution: programs
                .get(Role::Solution, solution)
                .as_ref()
                .map_err(Clone::clone)?,
        })
    }
}

/// Whatever keeps a tool from being built is no fault of the solution's.
pub fn tool_failure(tool: &Tool, what: &str, error: &BuildError) -> BuildError {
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
