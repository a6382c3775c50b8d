//! What there is to grade. A case holds paths, never contents.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Comparison, Judging, Limits, Source};

#[derive(Debug)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<Solution>,
    pub suites: Vec<Suite>,
    pub judging: Judging,
}

impl Problem {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// The id by which filters and reports know one of its cases.
    pub fn case_id(&self, suite: &Suite, case: &Case) -> String {
        format!("{}/{}/{}", self.id, suite.name, case.name)
    }
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// It earns points only if these suites pass.
    pub requires: Vec<String>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// Inputs and answers are used byte for byte, with no cleaning.
    pub raw: bool,
    pub cases: Vec<Case>,
    /// False when a filter or a fault in the data left cases out.
    pub whole: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scoring {
    /// The suite's points, if every case passes.
    #[default]
    All,
    /// An equal share for each case that passes.
    Sum,
}

impl FromStr for Scoring {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "all" => Ok(Self::All),
            "sum" => Ok(Self::Sum),
            _ => Err(r#"must be "all" or "sum""#.to_owned()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// Only a case of an interactive problem may have none.
    pub answer: Option<PathBuf>,
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [self.input.as_path()]
            .into_iter()
            .chain(self.answer.as_deref())
    }
}

#[derive(Debug)]
pub struct Solution {
    /// Its path as the project knows it, such as `crates/turron`.
    pub name: String,
    pub source: Source,
}
