//! Finds weak spots in a problem: parts that are missing, repeated inputs, and thin test coverage.

use std::collections::{BTreeSet, HashMap};

use crate::exec::RealPath;
use crate::model::{Diagnostic, Problem, SolutionResult, Verdict};
use crate::support::hash::content_hash;

/// A warning if the problem has no input validator, although its format has a place for one.
pub fn no_validator(problem: &Problem) -> Option<Diagnostic> {
    let message = format!("no validator has checked the inputs of `{}`", problem.id);
    (!problem.jury.validates_inputs() && !problem.jury.needs_no_validator)
        .then(|| Diagnostic::new(message).maybe_path(problem.package.as_ref()))
}

/// An error if none of the problem's solutions is expected to be accepted.
pub fn no_accepted_solution(problem: &Problem) -> Option<Diagnostic> {
    if count_accepted(problem) > 0 {
        return None;
    }
    let message = format!("`{}` has no accepted solution that runs here", problem.id);
    let error = Diagnostic::new(message).maybe_path(problem.package.as_ref());
    Some(error.help("add one, to show that a solution can pass every case"))
}

/// A warning if the only accepted solution is also the one that writes the generated answers.
pub fn unconfirmed_answers(problem: &Problem) -> Option<Diagnostic> {
    let Problem { id, jury, .. } = problem;
    let stands_in = jury.reference.is_none() && problem.judging.needs_answers();
    (stands_in && !jury.listed_calls.is_empty() && count_accepted(problem) == 1).then(|| {
        let message = format!("`{id}` has no reference, so its solution is checked against answers that it wrote itself");
        Diagnostic::new(message).help("add a reference, or a second solution in solutions/accepted/")
    })
}

fn count_accepted(problem: &Problem) -> usize {
    let solutions = problem.solutions.iter();
    let expectations = solutions.flat_map(|solution| &solution.expectation);
    expectations
        .filter(|expectation| expectation.expected() == [Verdict::Accepted])
        .count()
}

/// A warning for each input that has the same bytes as an earlier one. Links to one file are taken
/// to be deliberate, and so is a scored package's use of one input in several groups.
pub fn duplicate_inputs(problem: &Problem) -> Vec<Diagnostic> {
    let mut seen_files = BTreeSet::new();
    // Only files of equal size are read and compared.
    let mut by_size: HashMap<_, Vec<_>> = HashMap::new();
    for (suite, case) in problem.suite_cases() {
        let real_path = case.input.real_path();
        if real_path.is_ok_and(|path| seen_files.insert(path)) {
            let size = case.input.metadata().map_or(0, |file| file.len());
            let group = (problem.package.is_some() && problem.is_scored()).then_some(&suite.name);
            let key = (size, group, &case.options.arguments, &case.options.files);
            by_size.entry(key).or_default().push((suite, case));
        }
    }
    let mut warnings = Vec::new();
    for same_size in by_size.into_values().filter(|cases| cases.len() > 1) {
        let mut first_with_hash = HashMap::new();
        for (suite, case) in same_size {
            let (Some(hash), id) = (content_hash(&case.input), problem.case_id(suite, case)) else {
                continue;
            };
            match first_with_hash.get(&hash) {
                Some(first) => warnings.push(
                    Diagnostic::new(format!("{id} has the same input as {first}"))
                        .path(&case.input)
                        .help("remove one, or make it a link"),
                ),
                None => _ = first_with_hash.insert(hash, id),
            }
        }
    }
    warnings.sort_by(|a, b| a.path.cmp(&b.path));
    warnings
}

/// A warning if a wrong solution fails as expected, but on only one input.
pub fn caught_by_one_case(result: &SolutionResult) -> Option<Diagnostic> {
    let title = &result.solution.expectation.as_ref()?.title;
    let has_skipped = result.cases().any(|case| case.verdict == Verdict::Skipped);
    let ran_all = !has_skipped && !result.problem.is_filtered;
    if !(ran_all && result.meets_goal() && result.verdict.is_failure()) {
        return None;
    }
    let cases = result.named_cases();
    let mut failed = cases.filter(|(_, _, case)| case.verdict.is_failure());
    let (id, _, first) = failed.next()?;
    if failed.any(|(_, _, other)| other.case.input != first.case.input) {
        return None;
    }
    let warning = Diagnostic::new(format!("only one case, {id}, catches {title}"));
    Some(warning.help("add another like it"))
}
