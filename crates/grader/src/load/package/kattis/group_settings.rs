//! Reads the settings of groups and cases: `testdata.yaml`, `test_group.yaml` and a case's own `.yaml`.

use std::path::Path;
use std::rc::Rc;

use super::problem_yaml::Metadata;
use crate::exec::RealPath;
use crate::load::package::yaml::{Document, Field};
use crate::model::Diagnostic;

/// The name of a group's file of settings, and its legacy name.
pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub const LEGACY_SCORING_KEYS: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];
/// The keys for scoring in version 2025-09. `scoring` is from a draft of that version.
pub const SCORING_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const STATIC_KEYS: [&str; 2] = ["static_validation_score", "static_validator_args"];
/// The keys that a single case may have, as well as a group.
const CASE_KEYS: &[&str] = &[
    "args",
    "input_validator_args",
    "input_validator_flags",
    "answer_validator_args",
    "output_validator_args",
    "output_validator_flags",
    // The remaining keys cannot change a verdict.
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];
/// Each of these is the name of a key, and its legacy name.
pub const INPUT_ARGS: [&str; 2] = ["input_validator_args", "input_validator_flags"];
pub const OUTPUT_ARGS: [&str; 2] = ["output_validator_args", "output_validator_flags"];

/// The files of settings that apply to a folder or a case, from the one in `data/` down to its own.
#[derive(Clone, Default)]
pub struct Settings(Vec<Rc<Document>>);

impl Settings {
    /// The settings of `folder`, whose parent has the settings `self`.
    pub fn of_folder(&self, folder: &Path, metadata: &Metadata) -> Result<Self, Diagnostic> {
        let [new, old] = GROUP_FILES.map(|name| folder.join(name));
        if new.exists() && old.exists() && new.real_path().ok() != old.real_path().ok() {
            let error = Diagnostic::new("this group also has a test_group.yaml");
            return Err(error.path(old).help("keep one of the two"));
        }
        let keys = [CASE_KEYS, &LEGACY_SCORING_KEYS, &SCORING_KEYS, &STATIC_KEYS].concat();
        self.with_file(if new.exists() { &new } else { &old }, &keys, metadata)
    }

    pub fn of_case(&self, input: &Path, metadata: &Metadata) -> Result<Self, Diagnostic> {
        self.with_file(&input.with_extension("yaml"), CASE_KEYS, metadata)
    }

    fn with_file(
        &self,
        path: &Path,
        keys: &[&str],
        metadata: &Metadata,
    ) -> Result<Self, Diagnostic> {
        let document = Document::read(path, &metadata.constants)?;
        let top = document.top();
        top.allow_only(keys)?;
        let why = "needs a static validator, and the package has none";
        top.forbid(&STATIC_KEYS, why)?;
        for [new, old] in [INPUT_ARGS, OUTPUT_ARGS] {
            if top.get(new)?.exists() {
                let why = format!("is the old name of `{new}`; keep one of the two");
                top.forbid(&[old], &why)?;
            }
        }
        Ok(Self([&self.0[..], &[Rc::new(document)]].concat()))
    }

    /// The file of the folder or the case itself.
    pub fn own(&self) -> Field<'_> {
        self.0[self.0.len() - 1].top()
    }

    /// The value of any of `keys`, from the nearest file that has one.
    pub fn inherited<'a>(&'a self, keys: &[&'a str]) -> Result<Field<'a>, Diagnostic> {
        let mut found = self.own().get(keys[0])?;
        for document in self.0.iter().rev() {
            for key in keys {
                found = found.or(document.top().get(key)?);
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
impl Settings {
    pub fn of_text(source: &str) -> Self {
        Self(vec![Rc::new(Document::of_text(source))])
    }
}
