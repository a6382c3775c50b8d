//! Values that the unit tests of this layer share.

use crate::exec::{Ending, Outcome};
use crate::model::{Case, Comparison, Encoding, Limits, Scoring, Size, Suite, Time, Usage};

pub const LIMITS: Limits = Limits {
    cpu: Time::from_millis(1000),
    wall: Time::from_millis(3000),
    memory: Size::mib(64),
    output: Size::mib(1),
};

/// A run that used almost no time and no memory.
pub fn outcome(ending: Ending, stderr: &str) -> Outcome {
    Outcome {
        ending,
        usage: Usage::default(),
        waited: Some(Time::default()),
        stderr_start: stderr.into(),
        stderr: stderr.into(),
        stderr_length: stderr.len() as u64,
    }
}

/// A suite with no points, whose cases are named 0, 1 and so on.
pub fn suite(name: &str, cases: usize) -> Suite {
    let case = |number: usize| Case::new(number.to_string(), "input".into(), None);
    Suite {
        name: name.to_owned(),
        points: 0.0,
        scoring: Scoring::All,
        counts_for_outer: true,
        requires: Vec::new(),
        limits: LIMITS,
        comparison: Comparison::default(),
        raw: false,
        encoding: Encoding::default(),
        stops_at_failure: false,
        hidden: false,
        cases: (0..cases).map(case).collect(),
        is_complete: true,
    }
}
