//! The points that a suite earns.

use crate::model::{Scoring, Suite, Verdict};

/// `verdicts` are those of the suite's cases.
pub fn of_suite(suite: &Suite, verdicts: &[Verdict]) -> f64 {
    let passed = verdicts
        .iter()
        .filter(|&&verdict| verdict == Verdict::Accepted)
        .count();
    match suite.scoring {
        _ if !suite.whole || passed == 0 => 0.0,
        _ if passed == verdicts.len() => suite.points,
        Scoring::All => 0.0,
        Scoring::Sum => suite.points * passed as f64 / verdicts.len() as f64,
    }
}
