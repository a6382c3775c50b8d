//! The points that cases and suites earn. Pure.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{CaseResult, Marks, Scoring, SuiteResult, Verdict, Worth};

/// Holds an accepted case's score to what the case is worth. This is done for each case alone,
/// so that its verdict is the same whichever other cases are run.
pub fn against_worth<'a>(result: CaseResult<'a>, worth: &Worth, marks: Marks) -> CaseResult<'a> {
    if result.verdict != Verdict::Accepted {
        return result;
    }
    let most = worth.accepted;
    let fault = match result.points {
        None if worth.capped && most == 0.0 && result.share < 1.0 => {
            "it scored a case that is only passed or failed".to_owned()
        }
        None if !most.is_finite() => {
            "the case has no bound on its score, and it gave none".to_owned()
        }
        Some(points) if worth.capped && !(0.0..=most + 1e-9).contains(&points) => {
            format!("it gave {points} points out of {most}")
        }
        Some(points) if worth.capped && most.is_finite() && points < most - 1e-9 => {
            let verdict = if marks == Marks::OutOfCase {
                Verdict::WrongAnswer
            } else {
                Verdict::Accepted
            };
            return CaseResult {
                verdict,
                share: points / most,
                ..result
            };
        }
        _ => return result,
    };
    CaseResult {
        usage: result.usage,
        ..CaseResult::bare(
            result.case,
            Verdict::Judge,
            Some(format!("the checker failed: {fault}")),
        )
    }
}

/// Sets the scores of one solution's suites.
pub fn award(suites: &mut [SuiteResult]) {
    let all = &*suites;
    let has_passed = |result: &&SuiteResult| {
        parts(result, all).all(|part| part.is_whole() && part.verdict == Verdict::Accepted)
    };
    let required: BTreeSet<&String> = all
        .iter()
        .flat_map(|result| &result.suite.requires)
        .collect();
    let passed: BTreeMap<&str, &[String]> = all
        .iter()
        .filter(|result| required.contains(&result.suite.name))
        .filter(has_passed)
        .map(|result| (&*result.suite.name, &*result.suite.requires))
        .collect();
    let grade = |result| {
        let earned = earned(result, all);
        let unmet =
            || parts(result, all).find_map(|part| first_unmet(&part.suite.requires, &passed));
        (earned, (earned > 0.0).then(unmet).flatten())
    };
    let grades: Vec<_> = all.iter().map(grade).collect();
    for (result, (earned, unmet)) in suites.iter_mut().zip(grades) {
        result.unmet = unmet;
        result.score = if result.unmet.is_some() { 0.0 } else { earned };
    }
}

/// A suite, and those inside it that no nearer suite gives points for.
fn parts<'r, 'a>(
    outer: &'r SuiteResult<'a>,
    all: &'r [SuiteResult<'a>],
) -> impl Iterator<Item = &'r SuiteResult<'a>> {
    let is_in = |inner: &SuiteResult, outer: &SuiteResult| {
        inner
            .suite
            .name
            .strip_prefix(&outer.suite.name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let inner: Vec<&SuiteResult> = all.iter().filter(|inner| is_in(inner, outer)).collect();
    let scored: Vec<&SuiteResult> = inner
        .iter()
        .copied()
        .filter(|inner| !inner.suite.counts_for_outer && inner.suite.name != outer.suite.name)
        .collect();
    inner
        .into_iter()
        .filter(move |inner| !scored.iter().any(|nearer| is_in(inner, nearer)))
}

fn earned(result: &SuiteResult, all: &[SuiteResult]) -> f64 {
    let points = result.suite.points;
    if points == 0.0 || result.cases.is_empty() || !parts(result, all).all(SuiteResult::is_whole) {
        return 0.0;
    }
    let shares: Vec<f64> = parts(result, all)
        .flat_map(|part| &part.cases)
        .map(|case| case.share)
        .collect();
    match result.suite.scoring {
        Scoring::All => points * shares.into_iter().fold(1.0, f64::min),
        Scoring::Sum => points * shares.iter().sum::<f64>() / shares.len() as f64,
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
