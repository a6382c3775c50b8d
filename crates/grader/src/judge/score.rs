//! The points that suites earn. Pure.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Scoring, SuiteResult, Verdict};

/// Sets the scores of one solution's suites.
pub fn award(suites: &mut [SuiteResult]) {
    let passed = suites
        .iter()
        .filter(|result| result.is_whole() && result.verdict == Verdict::Accepted);
    let passed: BTreeMap<&str, &[String]> = passed
        .map(|result| (&*result.suite.name, &*result.suite.requires))
        .collect();
    for result in suites {
        let earned = earned(result);
        result.unmet = first_unmet(&result.suite.requires, &passed).filter(|_| earned > 0.0);
        result.score = if result.unmet.is_some() { 0.0 } else { earned };
    }
}

fn earned(result: &SuiteResult) -> f64 {
    let shares = result.cases.iter().map(|case| case.share);
    let share = match result.suite.scoring {
        _ if !result.is_whole() || result.cases.is_empty() => 0.0,
        Scoring::All => shares.fold(1.0, f64::min),
        Scoring::Sum => {
            return result.suite.points * shares.sum::<f64>() / result.cases.len() as f64;
        }
    };
    result.suite.points * share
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
