//! The points of a project's suites: `points`, `scoring` and `requires` in `grader.toml`.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{ScoreRule, Scoring, SuiteResult, Verdict};

/// Sets the scores of one solution's suites.
pub fn award(suites: &mut [SuiteResult]) {
    let members = members(suites);
    let is_passed = |suite: &&SuiteResult| suite.is_whole() && suite.verdict == Verdict::Accepted;
    let passed: BTreeMap<&str, &[String]> = suites
        .iter()
        .zip(&members)
        .filter(|(_, members)| members.iter().all(is_passed))
        .map(|(result, _)| (&*result.suite.name, &*result.suite.requires))
        .collect();
    let mut scores = Vec::new();
    for (result, members) in suites.iter().zip(&members) {
        let earned = earned(result, members);
        let mut unmet = members
            .iter()
            .filter_map(|member| first_unmet(&member.suite.requires, &passed));
        scores.push(match (earned > 0.0).then(|| unmet.next()).flatten() {
            Some(unmet) => (0.0, Some(unmet)),
            None => (earned, None),
        });
    }
    for (result, score) in suites.iter_mut().zip(scores) {
        (result.score, result.unmet) = score;
    }
}

/// For each suite, the suites whose cases decide its points. These are the suite itself, and the
/// suites inside it that have no points of their own, nor lie in a nearer suite that has.
fn members<'r, 'a>(suites: &'r [SuiteResult<'a>]) -> Vec<Vec<&'r SuiteResult<'a>>> {
    let names = suites.iter().map(|result| &*result.suite.name);
    let index_of: BTreeMap<&str, usize> = names.zip(0..).collect();
    let mut members = vec![Vec::new(); suites.len()];
    for result in suites {
        let name = &*result.suite.name;
        let outer_names = name.rmatch_indices('/').map(|(end, _)| &name[..end]);
        for &index in [name]
            .into_iter()
            .chain(outer_names)
            .filter_map(|name| index_of.get(name))
        {
            members[index].push(result);
            if !suites[index].suite.counts_for_outer {
                break;
            }
        }
    }
    members
}

fn earned(result: &SuiteResult, members: &[&SuiteResult]) -> f64 {
    let points = result.suite.points;
    if points == 0.0 || result.cases.is_empty() || !members.iter().all(|suite| suite.is_whole()) {
        return 0.0;
    }
    let cases = members.iter().flat_map(|suite| &suite.cases);
    let shares: Vec<_> = cases.map(|case| (case.verdict, case.share)).collect();
    match result.suite.scoring {
        Scoring::All => points * ScoreRule::Min.combine(&shares),
        // Dividing last keeps a whole number of points exact.
        Scoring::Sum => points * ScoreRule::Sum.combine(&shares) / shares.len() as f64,
    }
}

/// `passed` has each suite that passed, with those that it requires in turn.
fn first_unmet<'a>(
    requires: &'a [String],
    passed: &BTreeMap<&str, &'a [String]>,
) -> Option<&'a str> {
    let mut seen = BTreeSet::new();
    let mut pending: Vec<&String> = requires.iter().rev().collect();
    while let Some(name) = pending.pop() {
        match passed.get(name.as_str()) {
            None => return Some(name),
            Some(further) if seen.insert(name) => pending.extend(further.iter().rev()),
            Some(_) => {}
        }
    }
    None
}
