//! Puts the shards of a run together again.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::validate::{ShardFile, validate};
use crate::judge::failure::evidence;
use crate::judge::score;
use crate::model::shard::{ShardReport, StoredProblem, StoredSolution};
use crate::model::{
    Class, Diagnostic, Input, Judging, Problem, Report, Solution, SolutionResult, Source, Trust,
};

/// Reports from version 0.1.0 have no `has_unread_result` field, and mark such a case with this message.
const STORED_UNREAD_RESULT: &str =
    "the interactor wrote a result for a checker, and there is none to read it";

/// All the shards of one run, in order.
pub struct Shards {
    reports: Vec<ShardReport>,
    problems: Vec<Problem>,
    inputs: HashMap<PathBuf, Input>,
    pub class: Option<Class>,
}

impl Shards {
    /// The paths in the reports are relative to `root`.
    pub fn new(mut files: Vec<ShardFile>, root: &Path) -> Result<Self, Vec<Diagnostic>> {
        files.sort_by_key(|file| file.shard.index);
        let errors = validate(&files);
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut reports: Vec<ShardReport> = files.into_iter().map(|file| file.report).collect();
        let outline = reports.first_mut().and_then(|first| first.outline.take());
        let outline = outline.ok_or_else(|| vec![incomplete_error()])?;
        let (problems, inputs) = (outline.problems.into_iter(), outline.inputs.into_iter());
        let inputs = inputs.map(|(path, input)| (root.join(path), input));
        Ok(Self {
            reports,
            class: outline.class,
            problems: problems.map(|own| restore_problem(own, root)).collect(),
            inputs: inputs.collect(),
        })
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The report that a single run would have given.
    pub fn report(&self) -> Result<Report<'_>, Diagnostic> {
        let mut parts: HashMap<(usize, &str), Vec<&StoredSolution>> = HashMap::new();
        for part in self.reports.iter().flat_map(|shard| &shard.parts) {
            let key = (part.problem, &*part.solution);
            parts.entry(key).or_default().push(part);
        }
        let mut report = self.report_without_results();
        let max_explained = evidence::max_explained_per_suite(&self.problems);
        for (position, problem) in self.problems.iter().enumerate() {
            for solution in &problem.solutions {
                let parts = parts.remove(&(position, &solution.name));
                let (parts, errors) = (parts.unwrap_or_default(), &mut report.diagnostics.errors);
                let result = join_parts(problem, solution, &parts, max_explained, errors);
                report.results.push(result.ok_or_else(incomplete_error)?);
            }
        }
        score::conclude(&mut report);
        remove_repeats(&mut report.diagnostics.unchecked);
        Ok(report)
    }

    fn report_without_results(&self) -> Report<'_> {
        let mut report = Report {
            allow_unchecked: self.reports.iter().all(|shard| shard.allow_unchecked),
            concealed: self.reports.iter().any(|shard| shard.concealed),
            inputs: self.inputs.clone(),
            class: self.class.clone(),
            ..Report::default()
        };
        for shard in &self.reports {
            report.diagnostics.extend(shard.diagnostics.clone());
            if shard.trust == Trust::Untrusted {
                report.trust = Trust::Untrusted;
            }
            // A layer of the sandbox counts as in force only if it was in force on every machine.
            if let Some(status) = &shard.sandbox_status {
                let merged = report.sandbox_status.get_or_insert_with(|| status.clone());
                merged.gaps.extend(status.gaps.clone());
                remove_repeats(&mut merged.gaps);
            }
        }
        remove_repeats(&mut report.diagnostics.errors);
        remove_repeats(&mut report.diagnostics.warnings);
        remove_repeats(&mut report.diagnostics.notes);
        remove_repeats(&mut report.diagnostics.skipped);
        report
    }
}

fn remove_repeats<T: Debug>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(format!("{item:?}")));
}

fn incomplete_error() -> Diagnostic {
    Diagnostic::new("the shards do not hold each case exactly once")
        .help("merge the reports exactly as the grader wrote them, without editing them")
}

/// A problem that has all that scoring and the reports need. Its solutions cannot be run.
fn restore_problem(mut stored: StoredProblem, root: &Path) -> Problem {
    for case in stored.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        case.input = root.join(&case.input);
        case.answer = case.answer.as_ref().map(|answer| root.join(answer));
    }
    let solution = |name: String| Solution {
        source: Source::Executable(root.join(&name)),
        name,
        expectation: None,
    };
    Problem {
        id: stored.id,
        title: stored.title,
        solutions: stored.solutions.into_iter().map(solution).collect(),
        suites: stored.suites,
        score_tree: stored.score_tree,
        is_filtered: stored.is_filtered,
        judging: Judging {
            checker_score: stored.checker_score,
            ..Judging::default()
        },
        ..Problem::default()
    }
}

/// Joins what each shard found of `solution`. Returns `None` unless each case is in exactly one of `parts`.
fn join_parts<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    parts: &[&StoredSolution],
    max_explained: usize,
    errors: &mut Vec<Diagnostic>,
) -> Option<SolutionResult<'a>> {
    let mut suites = Vec::new();
    for suite in &problem.suites {
        let stored = Vec::from_iter(parts.iter().filter_map(|part| part.suites.get(&suite.name)));
        let records: Vec<_> = stored.iter().flat_map(|part| &part.cases).collect();
        if !suite.cases.is_empty() && records.len() != suite.cases.len() {
            return None;
        }
        let records: HashMap<_, _> = records.into_iter().collect();
        let cases = suite.cases.iter().map(|case| {
            let mut result = records.get(&case.name)?.with_case(case);
            result.has_unread_result |= result.message.as_deref() == Some(STORED_UNREAD_RESULT);
            Some(result)
        });
        let limits = stored.first().map_or(suite.limits, |part| part.limits);
        suites.push((suite, limits, cases.collect::<Option<_>>()?));
    }
    let failed_build = parts.iter().find_map(|part| part.failed_build.clone());
    if failed_build.is_some() && parts.iter().any(|part| part.failed_build.is_none()) {
        let name = &solution.name;
        let error = Diagnostic::new(format!("{name} was built in some shards and not in others"));
        errors.push(error.help("give every machine the same toolchains"));
    }
    let mut result = score::of_solution(problem, solution, failed_build, suites, max_explained);
    result.started_at = parts.iter().find_map(|part| part.started_at.clone());
    match (&problem.score_tree, parts) {
        _ if !result.was_built() => {}
        // One shard ran all the cases, so it has applied the tree, perhaps with the package's custom scorer.
        (Some(tree), [only]) => {
            result.verdict = only.verdict;
            score::tree::set_scores(tree, only.group_scores.clone()?, &mut result);
        }
        _ => errors.extend(score::tree::apply(&mut result, None).err()),
    }
    Some(result)
}
