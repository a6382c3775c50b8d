//! Lists the jobs of a run, solution by solution, and puts their results back together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::ptr;

use super::case_context::CaseContext;
use super::failure::evidence;
use super::job::Job;
use super::run::programs::BuiltPrograms;
use super::run::runners::Runners;
use super::score;
use super::shard::split::{Assignment, assignments};
use crate::build::{BuildError, Programs, Role};
use crate::model::{
    CaseOptions, CaseResult, Cause, Diagnostic, Diagnostics, Limits, Problem, Program, Report,
    Shard, Size, Solution, Source, Suite, Verdict, text,
};

pub struct Plan<'a> {
    entries: Vec<(Assignment<'a>, Result<BuiltPrograms<'a>, BuildError>)>,
    /// How many failures of each suite keep their evidence.
    pub max_explained: usize,
    /// In the order of the report.
    pub jobs: Vec<Job<'a>>,
    /// How many jobs come before the first solution that failed to build.
    pub first_unbuilt: Option<usize>,
}

/// Every program that must be built before `problems` can be planned.
pub fn sources(
    problems: &[Problem],
    shard: Option<Shard>,
) -> impl Iterator<Item = (Role, &Source)> {
    let assignments = assignments(problems, shard);
    let is_graded = |problem: &&Problem| {
        shard.is_none() || assignments.iter().any(|own| ptr::eq(own.problem, *problem))
    };
    let graded = problems.iter().filter(is_graded);
    let helpers = graded.flat_map(|problem| problem.judging.helpers());
    let helpers = Vec::from_iter(helpers.map(|helper| (Role::Helper, &helper.source)));
    let solutions = assignments
        .into_iter()
        .map(|own| (Role::Solution, &own.solution.source));
    solutions.chain(helpers)
}

impl<'a> Plan<'a> {
    pub fn new(
        problems: &'a [Problem],
        programs: &'a Programs,
        shard: Option<Shard>,
        is_full: bool,
    ) -> Self {
        let mut plan = Self {
            entries: Vec::new(),
            max_explained: evidence::max_explained_per_suite(problems),
            jobs: Vec::new(),
            first_unbuilt: None,
        };
        for assignment in assignments(problems, shard) {
            let (source, judging) = (&assignment.solution.source, &assignment.problem.judging);
            let built = BuiltPrograms::new(source, judging, programs);
            match &built {
                Ok(programs) => plan.add_jobs(&assignment, programs, is_full),
                Err(_) => _ = plan.first_unbuilt.get_or_insert(plan.jobs.len()),
            }
            plan.entries.push((assignment, built));
        }
        plan
    }

    fn add_jobs(
        &mut self,
        assignment: &Assignment<'a>,
        programs: &BuiltPrograms<'a>,
        is_full: bool,
    ) {
        let (problem, solution) = (assignment.problem, assignment.solution);
        let (first, duplicates) = (
            self.jobs.len(),
            first_duplicates(assignment, programs.solution),
        );
        let case_scores = problem.case_scores();
        let expectation = solution.expectation.as_ref();
        let is_timed =
            expectation.is_some_and(|own| !own.fast_on.is_empty() || !own.slow_on.is_empty());
        for &(suite, ref cases) in &assignment.suites {
            let skip_group =
                (suite.stops_at_failure && expectation.is_some()).then_some(self.jobs.len());
            for case in cases {
                self.jobs.push(Job {
                    problem,
                    solution,
                    programs: programs.clone(),
                    is_full,
                    context: CaseContext::new(problem, suite, case),
                    case_score: case_scores.get(&(&*suite.name, &*case.name)).copied(),
                    limits: limits_for(solution, Some(programs.solution), suite),
                    cutoff_factor: is_timed.then_some(problem.timing.margin),
                    duplicate_of: first + duplicates[self.jobs.len() - first],
                    skip_group,
                });
            }
        }
    }

    pub fn largest_memory_limit(&self) -> Size {
        let limits = self.jobs.iter().map(|job| job.limits.memory);
        limits.max().unwrap_or_default()
    }

    /// The most copies of a solution that one job runs.
    pub fn most_copies(&self) -> usize {
        let copies = self.jobs.iter().map(|job| job.context.judging.copies());
        copies.max().unwrap_or(1)
    }

    /// The messages of a hidden suite are not shown, so its hint about the encoding becomes a warning.
    fn hidden_encoding_warning(&self, results: &[CaseResult]) -> Option<Diagnostic> {
        let mut seen = HashSet::new();
        self.jobs.iter().zip(results).find_map(|(job, result)| {
            let input = &job.context.case.input;
            if !job.context.suite.hidden || !result.verdict.is_failure() || !seen.insert(input) {
                return None;
            }
            let warning = Diagnostic::new("a solution failed on this hidden case").path(input);
            evidence::has_nul_bytes(job.context)
                .then(|| warning.help(Cause::NulBytes.advised_after(None)))
        })
    }

    /// One note for each choice that a toolchain made necessary, however many solutions it concerns.
    fn toolchain_notes(&self) -> Vec<String> {
        let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (assignment, built) in &self.entries {
            if let Some(choice) = built
                .iter()
                .find_map(|own| own.solution.toolchain_choice.as_ref())
            {
                names
                    .entry(choice)
                    .or_default()
                    .push(&assignment.solution.name);
            }
        }
        let note = |(choice, names): (&str, Vec<&str>)| match names.len() - 1 {
            0 => format!("{} {choice}", names[0]),
            others => format!(
                "{} {choice}; the same goes for {}",
                names[0],
                text::count(others, "other solution")
            ),
        };
        names.into_iter().map(note).collect()
    }

    /// Scores every solution, and adds it to `report`. `results` has one entry for each job, in order.
    pub fn finish(
        self,
        results: Vec<CaseResult<'a>>,
        runners: &mut Runners,
        report: &mut Report<'a>,
    ) {
        report
            .diagnostics
            .warnings
            .extend(self.hidden_encoding_warning(&results));
        report.diagnostics.notes.extend(self.toolchain_notes());
        let (mut results, is_class) = (results.into_iter(), report.class.is_some());
        let Diagnostics { errors, notes, .. } = &mut report.diagnostics;
        for (assignment, built) in self.entries {
            let (problem, solution) = (assignment.problem, assignment.solution);
            let (programs, failed_build) = match built {
                Ok(programs) => (Some(programs), None),
                Err(error) => (None, failed_build(error, solution, is_class, errors)),
            };
            let program = programs.as_ref().map(|programs| programs.solution);
            if let Some(choice) = program.and_then(|program| program.choice.as_ref()) {
                notes.push(format!("{} {choice}", solution.name));
            }
            let mut suites = Vec::new();
            for (suite, cases) in assignment.suites {
                let skipped = |case| CaseResult::unmeasured(case, Verdict::Skipped, None);
                let cases = match program {
                    Some(_) => results.by_ref().take(cases.len()).collect(),
                    None => cases.into_iter().map(skipped).collect(),
                };
                suites.push((suite, limits_for(solution, program, suite), cases));
            }
            let mut result =
                score::of_solution(problem, solution, failed_build, suites, self.max_explained);
            result.started_at = program.and_then(|program| started_at(program, solution));
            // When several shards share a solution's cases, `merge` applies the score tree.
            if let Some(programs) = programs
                && result.cases().count() == problem.cases().count()
            {
                let scorer = programs.custom_scorer.zip(Some(&mut *runners));
                errors.extend(score::tree::apply(&mut result, scorer).err());
            }
            report.results.push(result);
        }
        score::conclude(report);
    }
}

/// The verdict and the log of a solution that was not built. A failure that is not the solution's
/// fault is also added to `errors`, unless it is about one student of a class, who goes to review.
fn failed_build(
    error: BuildError,
    solution: &Solution,
    is_class: bool,
    errors: &mut Vec<Diagnostic>,
) -> Option<(Verdict, String)> {
    let (mut error, log) = match error {
        BuildError::Interrupted => return None,
        BuildError::Compile(log) => return Some((Verdict::Compile, log)),
        BuildError::JudgeFailure { error, log } => (error, log),
    };
    if is_class && error.path.as_deref() == solution.source.path() {
        return Some((Verdict::Judge, error.message));
    }
    // The path of an unpacked zip would not tell the user which submission it is.
    if let Some(path) = solution.source.path()
        && error.path.as_deref() == Some(path)
        && !path.ends_with(&solution.name)
    {
        error.path = Some(solution.name.clone().into());
    }
    if !errors.contains(&error) {
        errors.push(error.clone());
    }
    Some((Verdict::Judge, log.unwrap_or(error.message)))
}

fn started_at(program: &Program, solution: &Solution) -> Option<String> {
    let file = solution.source.path().filter(|path| path.is_file());
    program.started_at.clone().or(file.map(text::file_name))
}

fn limits_for(solution: &Solution, program: Option<&Program>, suite: &Suite) -> Limits {
    match (&solution.expectation, program) {
        (Some(expectation), _) if expectation.is_reference => Limits::GENEROUS,
        (_, Some(program)) => program.allowance.applied_to(suite.limits),
        (_, None) => suite.limits,
    }
}

/// For each case in order, the position of the first case with the same files and rules.
/// Packages put one case in several groups by links.
fn first_duplicates(assignment: &Assignment, solution: &Program) -> Vec<usize> {
    let suites = assignment.suites.iter();
    let cases = suites.flat_map(|(suite, cases)| cases.iter().map(move |case| (suite, case)));
    let mut firsts: HashMap<(&Path, _), _> = HashMap::new();
    let positions = cases.enumerate().map(|(position, (suite, case))| {
        // Every field is named, so that a new one cannot be forgotten here.
        let CaseOptions {
            arguments,
            files,
            checker_arguments,
            comparison,
            points,
            validator_arguments: _,
            validate_with_lf: _,
            generator_call: _,
            known_hashes: _,
            is_sample: _,
        } = &*case.options;
        let of_suite = (suite.limits, suite.comparison, suite.reading());
        let of_case = (arguments, files, checker_arguments, comparison, points);
        let rules = (of_suite, of_case, &case.answer);
        let files = (&*case.input, solution.given_output(suite, case));
        let first = firsts.entry(files).or_insert((position, rules));
        if first.1 == rules { first.0 } else { position }
    });
    positions.collect()
}
