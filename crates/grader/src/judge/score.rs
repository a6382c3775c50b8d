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
