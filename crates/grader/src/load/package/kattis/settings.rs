//! The settings of groups and cases: `testdata.yaml`, `test_group.yaml` and a case's own `.yaml`.

use std::path::Path;
use std::rc::Rc;

use super::metadata::Metadata;
use crate::load::package::yaml::{Document, Field};
use crate::model::Diagnostic;

/// The names of a group's file, in the new format and in the old.
pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub const OLD_SCORING: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];
/// `scoring` is from a draft.
pub const NEW_SCORING: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const STATIC_VALIDATION: [&str; 2] = ["static_validation_score", "static_validator_args"];
const OF_CASES: &[&str] = &[
    "args",
    "input_validator_args",
    "input_validator_flags",
    "answer_validator_args",
    "output_validator_args",
    "output_validator_flags",
    // The rest cannot change a verdict.
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];
/// Settings that have a name in each version of the format.
const SYNONYMS: [[&str; 2]; 2] = [
    ["input_validator_args", "input_validator_flags"],
    ["output_validator_args", "output_validator_flags"],
];

/// The files of settings from `data/` down to a folder or a case.
#[derive(Clone, Default)]
pub struct Settings(Vec<Rc<Document>>);

impl Settings {
    /// Those of `folder`, which lies in the folder that has these.
    pub fn of_folder(&self, folder: &Path, metadata: &Metadata) -> Result<Self, Diagnostic> {
        let [new, old] = GROUP_FILES.map(|name| folder.join(name));
        if new.exists() && old.exists() && new.canonicalize().ok() != old.canonicalize().ok() {
            return Err(Diagnostic::new("this group also has a test_group.yaml")
                .path(old)
                .help("keep one of the two"));
        }
        let keys = [OF_CASES, &OLD_SCORING, &NEW_SCORING, &STATIC_VALIDATION].concat();
        self.with(if new.exists() { &new } else { &old }, &keys, metadata)
    }

    pub fn of_case(&self, input: &Path, metadata: &Metadata) -> Result<Self, Diagnostic> {
        self.with(&input.with_extension("yaml"), OF_CASES, metadata)
    }

    fn with(&self, path: &Path, keys: &[&str], metadata: &Metadata) -> Result<Self, Diagnostic> {
        let document = Document::read(path, &metadata.constants)?;
        let top = document.top();
        top.only(keys)?;
        top.refuse(
            &STATIC_VALIDATION,
            "needs a static validator, and the package has none",
        )?;
        for [new, old] in SYNONYMS {
            if top.get(new)?.exists() {
                top.refuse(
                    &[old],
                    &format!("is the old name of `{new}`; keep one of the two"),
                )?;
            }
        }
        Ok(Self([&self.0[..], &[Rc::new(document)]].concat()))
    }

    /// The file of the folder or the case itself.
    pub fn own(&self) -> Field<'_> {
        self.0[self.0.len() - 1].top()
    }

    /// The nearest value under any of `keys`.
    pub fn inherited<'a>(&'a self, keys: &[&'a str]) -> Result<Field<'a>, Diagnostic> {
        let mut fields = self
            .0
            .iter()
            .rev()
            .flat_map(|document| keys.iter().map(|key| document.top().get(key)));
        fields.try_fold(
            self.own().get(keys[0])?,
            |found, field| Ok(found.or(field?)),
        )
    }
}
