//! Weak spots in a problem's cases.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Diagnostic, Problem, SolutionResult, Verdict};
use crate::support::hash::content_hash;

/// Inputs with the same bytes. Links to one file are deliberate, as is a
/// package's use of one input in several groups.
pub fn duplicates(problem: &Problem, warnings: &mut Vec<Diagnostic>) {
    let cases = problem.suite_cases();
    let mut seen_files = BTreeSet::new();
    let mut by_size: HashMap<_, Vec<_>> = HashMap::new();
    for (suite, case) in cases.filter(|(_, case)| {
        case.input
            .canonicalize()
            .is_ok_and(|real| seen_files.insert(real))
    }) {
        let size = case.input.metadata().map_or(0, |file| file.len());
        let group = (problem.package.is_some() && problem.is_scored()).then_some(&suite.name);
        let earlier = by_size
            .entry((size, group, &case.options.arguments, &case.options.files))
            .or_default();
        earlier.push((suite, case));
    }
    let mut found = Vec::new();
    for same_size in by_size.into_values().filter(|cases| cases.len() > 1) {
        let mut firsts = HashMap::new();
        for (suite, case) in same_size {
            let (Some(hash), id) = (content_hash(&case.input), problem.case_id(suite, case)) else {
                continue;
            };
            match firsts.get(&hash) {
                Some(first) => found.push(
                    Diagnostic::new(format!("{id} has the same input as {first}"))
                        .path(&case.input)
                        .help("remove one, or make it a link"),
                ),
                None => _ = firsts.insert(hash, id),
            }
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    warnings.extend(found);
}

/// A wrong solution that one case alone stands in the way of.
pub fn lone_catch(result: &SolutionResult) -> Option<Diagnostic> {
    let expectation = result
        .solution
        .expectation
        .as_ref()
        .filter(|_| result.meets_goal() && result.verdict.is_failure())?;
    if result.cases().any(|case| case.verdict == Verdict::Skipped) || result.problem.is_filtered {
        return None;
    }
    let mut caught = result
        .named_cases()
        .filter(|(_, _, case)| case.verdict.is_failure());
    let (id, _, first) = caught.next()?;
    caught
        .all(|(_, _, other)| other.case.input == first.case.input)
        .then(|| {
            Diagnostic::new(format!(
                "only one case, {id}, catches {}",
                expectation.title
            ))
            .help("add another like it")
        })
}
