//! What there is to grade. A case holds paths, never contents.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Comparison, Limits};

#[derive(Debug)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<Solution>,
    pub suites: Vec<Suite>,
}

impl Problem {
    /// The id by which filters and reports know one of its cases.
    pub fn case_id(&self, suite: &Suite, case: &Case) -> String {
        format!("{}/{}/{}", self.id, suite.name, case.name)
    }
}

#[derive(Debug)]
pub struct Suite {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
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

#[derive(Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [self.input.as_path(), &self.answer].into_iter()
    }
}

#[derive(Debug)]
pub struct Solution {
    /// Its path as the project knows it, such as `crates/turron`.
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// A folder with a `Cargo.toml`.
    Crate(PathBuf),
    Executable(PathBuf),
}

/// Something ready to be started.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
}
