//! What a problem comes with, to check it and to complete it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Helper, Solution, Source, Time};

#[derive(Clone, Debug, Default)]
pub struct Jury {
    /// Each has a label.
    pub solutions: Vec<Solution>,
    pub validators: Vec<Validator>,
    /// Each reads an answer on stdin, and gets the input's path as its first argument.
    pub answer_validators: Vec<Validator>,
    /// Its format has no place for any.
    pub needs_no_validator: bool,
    pub generator: Option<Helper>,
    pub reference: Option<Helper>,
    /// The solution that writes the answers that a package lacks.
    pub answer_writer: Option<Source>,
    /// Outside the samples, an answer may be a note to the checker, and no valid output.
    pub answers_may_be_notes: bool,
    /// Answers that may be notes even among the samples, since the statement shows something else.
    pub unshown_answers: BTreeSet<PathBuf>,
    pub validation_cases: Vec<ValidationCase>,
}

impl Jury {
    /// Those of inputs, and those of answers.
    pub fn all_validators(&self) -> impl Iterator<Item = &Validator> {
        self.validators.iter().chain(&self.answer_validators)
    }
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub helper: Helper,
    /// The exit codes that mean "valid".
    pub valid: &'static [i32],
}

impl Validator {
    /// In a case's `validator_arguments`, this stands before the name of a validator of answers.
    pub const ANSWER_PREFIX: &str = "answer_validators/";

    /// Whether it is in Checktestdata or VIVA. Such a script takes no arguments, and exits with 0 on a valid file.
    pub fn is_format_script(path: &Path) -> bool {
        path.extension()
            .is_some_and(|ending| ending == "ctd" || ending == "viva")
    }
}

/// A case that tests the problem's tools, and that no solution runs on.
#[derive(Clone, Debug)]
pub struct ValidationCase {
    pub case: Case,
    pub kind: ValidationKind,
}

#[derive(Clone, Debug)]
pub enum ValidationKind {
    InvalidInput,
    InvalidAnswer,
    /// An output, and whether it is to be accepted.
    Output(PathBuf, bool),
}

/// A package's time limit. It has no default, so each loader must choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Fixed(Time),
    /// Found by running the jury's solutions, according to the problem's `Timing`.
    FromSolutions,
}

impl TimeLimit {
    /// The limit under which the jury's solutions are measured.
    pub const WHILE_MEASURING: Time = Time::from_millis(60_000);
}

/// How a time limit follows from the jury's solutions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The limit is the slowest accepted run times this, plus `constant`, rounded up to `resolution`.
    pub multiplier: f64,
    pub constant: Time,
    pub resolution: Time,
    /// A solution that is too slow should need so many times the limit.
    pub margin: f64,
    /// The wall-clock limit that the user set, to go with a time limit that is found.
    pub wall: Option<Time>,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            multiplier: 2.0,
            constant: Time::default(),
            resolution: Time::from_millis(500),
            margin: 1.5,
            wall: None,
        }
    }
}

impl Timing {
    pub fn limit_for(&self, slowest: Time) -> Time {
        let exact = slowest.0.mul_f64(self.multiplier) + self.constant.0;
        Time(
            self.resolution
                .0
                .mul_f64(exact.div_duration_f64(self.resolution.0).ceil().max(1.0)),
        )
    }
}
