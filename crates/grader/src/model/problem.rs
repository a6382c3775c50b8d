//! A problem and its suites of test cases.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{
    Case, CaseScore, Comparison, Encoding, Judging, Jury, Limits, Reading, ScoreTree, Solution,
    TimeLimit, Timing,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<Solution>,
    pub suites: Vec<Suite>,
    pub judging: Judging,
    /// Without a tree, verdicts and scores follow from the suites alone.
    pub score_tree: Option<ScoreTree>,
    pub jury: Jury,
    /// A package has one time limit for all its suites. In a project, each suite has its own.
    pub time_limit: Option<TimeLimit>,
    pub timing: Timing,
    /// A filter left out some of the problem's cases.
    pub is_filtered: bool,
    /// The package as it was before that filter. The time limit and the cases' points are computed
    /// from the whole package.
    pub unfiltered: Option<Box<Problem>>,
    /// The package that the problem came from, as the user named it.
    pub package: Option<PathBuf>,
    /// The folder that holds the statement: `problems/<id>`, or the top of the unpacked package.
    pub folder: Option<PathBuf>,
}

impl Problem {
    /// The highest possible score. It is 0 if the problem has no points, or no upper bound on them.
    pub fn max_score(&self) -> f64 {
        match &self.score_tree {
            Some(tree) if tree.scored && tree.root.range.1.is_finite() => tree.root.range.1,
            Some(_) => 0.0,
            None => self.suites.iter().map(|suite| suite.points).sum(),
        }
    }

    /// What each case is worth in the package's score tree, by suite name and case name.
    pub fn case_scores(&self) -> HashMap<(&str, &str), &CaseScore> {
        let tree = &self.unfiltered.as_deref().unwrap_or(self).score_tree;
        let cases = tree.iter().flat_map(|tree| tree.root.cases());
        HashMap::from_iter(cases.map(|case| ((&*case.suite, &*case.name), case)))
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

    /// The id of a case in filters and reports.
    pub fn case_id(&self, suite: &Suite, case: &Case) -> String {
        format!("{}/{}/{}", self.id, suite.name, case.name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suite {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// The suite has no `points` of its own, not even 0, so its cases count for the suite around
    /// it.
    #[serde(default)]
    pub counts_for_outer: bool,
    /// The suite earns points only if these suites pass.
    pub requires: Vec<String>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// Inputs and answers are used byte for byte, without decoding or changing line ends.
    pub raw: bool,
    #[serde(default)]
    pub encoding: Encoding,
    /// The cases after the first failed case do not count.
    #[serde(rename = "stops")]
    pub stops_at_failure: bool,
    /// Only the suite's verdicts are shown.
    pub hidden: bool,
    pub cases: Vec<Case>,
    /// False if a filter or an error in the test data left out some cases.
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
    /// The suite earns all of its points if every case passes, and otherwise none.
    #[default]
    All,
    /// Each case that passes earns an equal share of the points.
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
