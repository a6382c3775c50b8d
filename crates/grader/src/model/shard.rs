//! One part of a run that is split over machines, and what `merge` needs of it.
//!
//! Users store a `ShardReport` in their reports, so its JSON, and that of every type in
//! it, may gain fields with defaults but must not change.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    CheckerScore, Diagnostics, GroupScores, Input, Limits, SandboxStatus, ScoreTree, StoredResult,
    Suite, Trust, Verdict,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Hashes of what all the shards of one run have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub data: String,
    pub programs: String,
    pub settings: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ShardReport {
    /// `None` if there was nothing to grade.
    pub fingerprint: Option<Fingerprint>,
    /// Only the first shard has it.
    pub outline: Option<RunOutline>,
    pub interrupted: bool,
    pub concealed: bool,
    pub allow_unchecked: bool,
    #[serde(default)]
    pub trust: Trust,
    #[serde(rename = "conditions")]
    pub sandbox_status: Option<SandboxStatus>,
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
    pub parts: Vec<StoredSolution>,
}

/// All that the whole run grades. Paths start at the project's folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunOutline {
    pub problems: Vec<StoredProblem>,
    pub inputs: BTreeMap<PathBuf, Input>,
}

/// A problem, less all that it takes to run its solutions.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredProblem {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<String>,
    pub suites: Vec<Suite>,
    #[serde(rename = "grading")]
    pub score_tree: Option<ScoreTree>,
    #[serde(rename = "marks")]
    pub checker_score: CheckerScore,
    #[serde(default)]
    pub is_filtered: bool,
}

/// What one shard found of one solution.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSolution {
    /// Its position in the outline.
    pub problem: usize,
    pub solution: String,
    pub failed_build: Option<(Verdict, String)>,
    /// These two stand only if the shard ran all of its cases.
    pub verdict: Verdict,
    #[serde(rename = "grades")]
    pub group_scores: Option<GroupScores>,
    pub suites: BTreeMap<String, StoredSuite>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSuite {
    pub limits: Limits,
    pub cases: BTreeMap<String, StoredResult>,
}
