//! Lists the jobs, solution by case, and puts their results back together.

use std::collections::HashMap;
use std::path::Path;
use std::ptr;

use super::grading::Grader;
use super::portion::{Portion, portions};
use super::score::against_worth;
use super::task::Task;
use super::{Runners, conclude, evidence};
use crate::build::{BuildError, Programs, Role};
use crate::model::{
    Case, CaseResult, Diagnostic, Extras, Judging, Limits, Problem, Program, Report, Shard, Size,
    Solution, Source, Suite, Tool, Verdict, Worth,
};

pub struct Job<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub cast: Cast<'a>,
    pub task: Task<'a>,
    /// What the package's grading makes the case worth.
    pub worth: Option<&'a Worth>,
    /// The suite's, with the allowance for the solution's language.
    pub limits: Limits,
    /// It is let run for so many times its limit, to see how slow it is.
    pub overtime: Option<f64>,
    /// The first job that is the same run, on a case of another name; else its own index.
    pub twin: usize,
    /// The first job of its suite, if the rest of that is skipped after a TLE.
    pub streak: Option<usize>,
}

impl<'a> Job<'a> {
    /// Its result, from that of its run, which may be a twin's.
    pub fn own_result(&self, run: &CaseResult<'a>) -> CaseResult<'a> {
        let result = run.of(self.task.case);
        match self.worth {
            Some(worth) => against_worth(result, worth, self.task.judging.marks),
            None => result,
        }
    }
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
    entries: Vec<(Portion<'a>, Result<Cast<'a>, BuildError>)>,
    /// So many failures of a suite keep their evidence.
    pub(super) explained: usize,
    /// In the order of the report.
    pub(super) jobs: Vec<Job<'a>>,
    /// How many jobs come before the first solution that failed to build.
    pub(super) first_unbuilt: Option<usize>,
}

/// All that must be built before `problems` can be planned.
pub fn sources(
    problems: &[Problem],
    shard: Option<Shard>,
) -> impl Iterator<Item = (Role, &Source)> {
    let portions = portions(problems, shard);
    let is_graded = |problem: &&Problem| {
        shard.is_none() || portions.iter().any(|own| ptr::eq(own.problem, *problem))
    };
    let tools = problems
        .iter()
        .filter(is_graded)
        .flat_map(|problem| problem.judging.tools());
    let tools: Vec<_> = tools.map(|tool| (Role::Tool, &tool.source)).collect();
    portions
        .into_iter()
        .map(|portion| (Role::Solution, &portion.solution.source))
        .chain(tools)
}

impl<'a> Plan<'a> {
    pub fn new(problems: &'a [Problem], programs: &'a Programs, shard: Option<Shard>) -> Self {
        let mut plan = Self {
            entries: Vec::new(),
            explained: evidence::most_per_suite(problems),
            jobs: Vec::new(),
            first_unbuilt: None,
        };
        for portion in portions(problems, shard) {
            let cast = Cast::new(&portion.solution.source, &portion.problem.judging, programs);
            match &cast {
                Ok(cast) => plan.add(&portion, cast),
                Err(_) => _ = plan.first_unbuilt.get_or_insert(plan.jobs.len()),
            }
            plan.entries.push((portion, cast));
        }
        plan
    }

    fn add(&mut self, portion: &Portion<'a>, cast: &Cast<'a>) {
        let (
            &Portion {
                problem, solution, ..
            },
            twins,
        ) = (portion, twins(portion));
        let (first, worths) = (self.jobs.len(), problem.worths());
        let label = solution.label.as_ref();
        let is_timed =
            label.is_some_and(|label| !label.fast_on.is_empty() || !label.slow_on.is_empty());
        for &(suite, ref cases) in &portion.suites {
            let streak = (suite.stops && label.is_some()).then_some(self.jobs.len());
            for case in cases {
                self.jobs.push(Job {
                    problem,
                    solution,
                    cast: cast.clone(),
                    task: Task {
                        judging: &problem.judging,
                        suite,
                        case,
                    },
                    worth: worths.get(&(&*suite.name, &*case.name)).copied(),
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

        for (
            Portion {
                problem,
                solution,
                suites,
            },
            cast,
        ) in self.entries
        {
            let failed_build = match &cast {
                Ok(_) | Err(BuildError::Interrupted) => None,
                Err(BuildError::Compile(log)) => Some((Verdict::Compile, log.clone())),
                Err(BuildError::Tool { error, log }) => {
                    // The path of an unpacked zip would not tell the user which submission it is.
                    let mut error = error.clone();
                    if error.path.as_deref().is_some_and(|path| {
                        Some(path) == solution.source.path() && !path.ends_with(&solution.name)
                    }) {
                        error.path = Some(solution.name.clone().into());
                    }
                    if !report.errors.contains(&error) {
                        report.errors.push(error.clone());
                    }
                    Some((
                        Verdict::Judge,
                        log.as_ref().unwrap_or(&error.message).clone(),
                    ))
                }
            };
            let cast = cast.ok();
            let choice = cast.as_ref().and_then(|cast| cast.solution.choice.as_ref());
            report
                .notes
                .extend(choice.map(|choice| format!("{} {choice}", solution.name)));
            let of_suite = |(suite, cases): (&'a Suite, Vec<&'a Case>)| {
                let result = |case| {
                    let judged = cast.as_ref().and_then(|_| judged.next());
                    judged.unwrap_or_else(|| CaseResult::bare(case, Verdict::Skipped, None))
                };
                let limits = limits_for(solution, cast.as_ref().map(|cast| cast.solution), suite);
                (suite, limits, cases.into_iter().map(result).collect())
            };
            let suites = suites.into_iter().map(of_suite).collect();
            let mut result =
                conclude::solution(problem, solution, failed_build, suites, self.explained);
            // The grade of a solution that shards share is for `merge` to find.
            let is_whole = result.cases().count() == problem.cases().count();
            if let (Some(grading), Some(cast), true) = (&problem.grading, &cast, is_whole) {
                let grader = Grader(cast.grader.zip(Some(runners.first())));
                report
                    .errors
                    .extend(grader.grade(grading, &mut result).err());
            }
            report.results.push(result);
        }
        conclude::run(report);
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
fn twins(portion: &Portion) -> Vec<usize> {
    let suites = portion.suites.iter();
    let cases = suites.flat_map(|(suite, cases)| cases.iter().map(move |case| (suite, case)));
    let mut firsts: HashMap<&Path, _> = HashMap::new();
    let twins = cases.enumerate().map(|(position, (suite, case))| {
        // Every field is named, so that a new one cannot be forgotten here.
        let Extras {
            arguments,
            files,
            checker_arguments,
            comparison,
            points,
            validator_arguments: _,
            validate_with_lf: _,
            recipe: _,
        } = &*case.extras;
        let rules = (
            (suite.limits, suite.comparison, suite.raw, &case.answer),
            (arguments, files, checker_arguments, comparison, points),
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
