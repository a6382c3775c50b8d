//! What there is to grade. A case holds paths, never contents.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    CaseScore, Comparison, Encoding, Expectation, Judging, Jury, Limits, Reading, ScoreTree,
    Source, TimeLimit, Timing,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<Solution>,
    pub suites: Vec<Suite>,
    pub judging: Judging,
    /// With none, verdicts and scores follow from the suites alone.
    pub score_tree: Option<ScoreTree>,
    pub jury: Jury,
    /// A package has one time limit for all its suites. In a project, each suite has its own.
    pub time_limit: Option<TimeLimit>,
    pub timing: Timing,
    /// A filter left some of its cases out.
    pub is_filtered: bool,
    /// A package as it was before that filter. Its time limit and its cases' points are those of the whole.
    pub unfiltered: Option<Box<Problem>>,
    /// The package that it came from, as the user named it.
    pub package: Option<PathBuf>,
}

impl Problem {
    /// The most that a solution can score; 0 if there are no points, or no bound on them.
    pub fn max_score(&self) -> f64 {
        match &self.score_tree {
            Some(score_tree) => Some(score_tree.root.range.1)
                .filter(|most| score_tree.scored && most.is_finite())
                .unwrap_or(0.0),
            None => self.suites.iter().map(|suite| suite.points).sum(),
        }
    }

    /// What the package's grading makes each case worth, by its suite and name.
    pub fn case_scores(&self) -> HashMap<(&str, &str), &CaseScore> {
        let score_tree = &self.unfiltered.as_deref().unwrap_or(self).score_tree;
        let case_scores = score_tree
            .iter()
            .flat_map(|score_tree| score_tree.root.cases());
        case_scores
            .map(|worth| ((&*worth.suite, &*worth.name), worth))
            .collect()
    }

    pub fn has_several_solutions(&self) -> bool {
        self.solutions.len() > 1
    }

    pub fn is_scored(&self) -> bool {
        self.score_tree
            .as_ref()
            .map_or_else(|| self.max_score() > 0.0, |score_tree| score_tree.scored)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    pub fn suite_cases(&self) -> impl Iterator<Item = (&Suite, &Case)> {
        self.suites
            .iter()
            .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
    }

    /// The id by which filters and reports know one of its cases.
    pub fn case_id(&self, suite: &Suite, case: &Case) -> String {
        format!("{}/{}/{}", self.id, suite.name, case.name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suite {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// It has no `points` of its own, not even 0, so its cases count for the suite around it.
    #[serde(default)]
    pub counts_for_outer: bool,
    /// It earns points only if these suites pass.
    pub requires: Vec<String>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// Inputs and answers are used byte for byte, with no cleaning.
    pub raw: bool,
    #[serde(default)]
    pub encoding: Encoding,
    /// Its cases count only up to the first that fails.
    #[serde(rename = "stops")]
    pub stops_at_failure: bool,
    /// Only its verdicts are shown.
    pub hidden: bool,
    pub cases: Vec<Case>,
    /// False when a filter or a fault in the data left cases out.
    #[serde(rename = "whole")]
    pub is_complete: bool,
}

impl Suite {
    pub fn reading(&self) -> Reading {
        if self.raw {
            Reading::Raw
        } else {
            Reading::Text(self.encoding)
        }
    }

    pub fn comparison_for<'a>(&'a self, case: &'a Case) -> &'a Comparison {
        case.options.comparison.as_ref().unwrap_or(&self.comparison)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// Only a case of an interactive problem may have none.
    pub answer: Option<PathBuf>,
    #[serde(rename = "extras")]
    pub options: Arc<CaseOptions>,
}

/// What a package may say of a case, besides its two files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseOptions {
    /// For the solution.
    #[serde(skip)]
    pub arguments: Vec<String>,
    /// A folder whose files the solution finds in its own.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    #[serde(skip)]
    pub checker_arguments: Vec<String>,
    /// By the validator's name; the empty name stands for all.
    #[serde(skip)]
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// Validators get the input with LF in place of each CRLF, and otherwise unchanged.
    #[serde(skip)]
    pub validate_with_lf: bool,
    /// Its full marks under `CheckerScore::OutOfCase`; 0 if the package states none.
    #[serde(skip)]
    pub points: f64,
    /// In place of the suite's.
    pub comparison: Option<Comparison>,
    /// How to make the input, while it does not exist.
    #[serde(skip)]
    pub generator_call: Option<GeneratorCall>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GeneratorCall {
    pub generator: Source,
    pub arguments: Vec<String>,
    /// The file that it writes the input to, if not stdout.
    pub file: Option<String>,
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self {
            name,
            input,
            answer,
            options: Arc::default(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [self.input.as_path()]
            .into_iter()
            .chain(self.answer.as_deref())
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Its path as the project knows it, such as `crates/turron`.
    pub name: String,
    pub source: Source,
    /// Set for a solution of the jury's.
    pub expectation: Option<Expectation>,
}
