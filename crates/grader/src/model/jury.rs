//! The programs and cases that a problem's authors supply to verify it and to make its missing
//! tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Case, CaseOptions, Diagnostic, Driver, Helper, Reading, Solution, Source};

#[derive(Clone, Debug, Default)]
pub struct Jury {
    /// Each of these has an expectation.
    pub solutions: Vec<Solution>,
    pub validators: Vec<Validator>,
    /// It validates inputs too, before the validators do.
    pub format: Option<StatedFormat>,
    /// Why each of a package's other input validators cannot be used.
    pub unusable_validators: Vec<Diagnostic>,
    /// Each of these reads an answer on stdin, and gets the input's path as its first argument.
    pub answer_validators: Vec<Validator>,
    /// The package's format has no place for validators.
    pub needs_no_validator: bool,
    /// What every solution is built with.
    pub driver: Option<Driver>,
    pub generator: Option<Helper>,
    /// How a project's listed cases are made, by the path of each input.
    pub listed_calls: BTreeMap<PathBuf, ListedCall>,
    pub reference: Option<Helper>,
    /// Files that are named like a missing generator or reference, each after that role.
    pub misnamed: Vec<(&'static str, String)>,
    /// The solution that writes the answers that a package lacks.
    pub answer_writer: Option<Source>,
    /// Outside the samples, an answer file may be a note for the checker and not a valid output.
    pub answers_may_be_notes: bool,
    /// Sample answers that may be such notes too, because the statement shows a different output.
    pub unshown_answers: BTreeSet<PathBuf>,
    pub validation_cases: Vec<ValidationCase>,
    /// Every input that the problem has. They are looked for only by `stress` and `shrink`.
    pub inputs: Vec<KnownInput>,
    /// The options with which a solution is judged on a new input.
    pub case_options: Arc<CaseOptions>,
    /// The options of a package's groups, one for each different set of validator arguments.
    pub groups: Vec<Arc<CaseOptions>>,
}

/// What a line of `cases.txt` runs.
#[derive(Clone, Debug)]
pub struct ListedCall {
    pub generator: Helper,
    pub arguments: Vec<String>,
}

/// The input of one of a problem's cases.
#[derive(Clone, Debug)]
pub struct KnownInput {
    pub path: PathBuf,
    pub answer: Option<PathBuf>,
    pub options: Arc<CaseOptions>,
    pub reading: Reading,
    /// Its name or its suite's has the word "sample" or "example".
    pub is_sample: bool,
}

/// An input format that the user wrote. The layer above gives its meaning, with `Format::stated`.
#[derive(Clone, Debug)]
pub struct StatedFormat {
    /// It was checked when it was loaded.
    pub notation: String,
    /// `None` if `--format` gave the notation itself.
    pub path: Option<PathBuf>,
}

impl Jury {
    /// Whether a validator or a format decides which inputs are valid.
    pub fn validates_inputs(&self) -> bool {
        !self.validators.is_empty() || self.format.is_some()
    }

    /// The validators of inputs, and then the validators of answers.
    pub fn all_validators(&self) -> impl Iterator<Item = &Validator> {
        self.validators.iter().chain(&self.answer_validators)
    }
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub helper: Helper,
    /// The exit codes that mean "valid".
    pub valid: &'static [i32],
    /// The user added it to a package's validators, so the package's arguments are not meant for it.
    pub is_from_flag: bool,
    /// It gets the input's path as its first argument, as well as the input on stdin.
    pub takes_path: bool,
}

impl Validator {
    pub fn new(helper: Helper, valid: &'static [i32]) -> Self {
        Self {
            helper,
            valid,
            is_from_flag: false,
            takes_path: false,
        }
    }

    /// In a case's `validator_arguments`, the name of an answer validator starts with this.
    pub const ANSWER_PREFIX: &str = "answer_validators/";

    pub fn is_checktestdata(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "ctd")
    }

    /// Whether the file is a Checktestdata or VIVA script. Such a script takes no arguments, and
    /// exits with 0 on a valid file.
    pub fn is_format_script(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension == "ctd" || extension == "viva")
    }
}

/// A case that tests the problem's validators or its checker. No solution runs on it.
#[derive(Clone, Debug)]
pub struct ValidationCase {
    pub case: Case,
    pub kind: ValidationKind,
}

#[derive(Clone, Debug)]
pub enum ValidationKind {
    InvalidInput,
    InvalidAnswer,
    /// An output, and whether the checker should accept it.
    Output(PathBuf, bool),
}
