//! One part of a run that is split over several machines, and what `merge` needs to know about it.
//!
//! Users store a `ShardReport` in their reports. Its JSON, and the JSON of every type in it, may
//! gain fields with defaults but must not change otherwise.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    CheckerScore, Class, Diagnostics, GroupScores, Input, Limits, SandboxStatus, ScoreTree,
    StoredResult, Suite, Trust, Verdict,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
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
    /// Only the first shard has the outline.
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

/// Everything that the whole run grades. Paths are relative to the project's folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunOutline {
    pub problems: Vec<StoredProblem>,
    pub inputs: BTreeMap<PathBuf, Input>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
}

/// A problem, without the parts that are needed only to run its solutions.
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

/// The results of one solution in one shard.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSolution {
    /// The position of the problem in the outline.
    pub problem: usize,
    pub solution: String,
    pub failed_build: Option<(Verdict, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_at: Option<String>,
    /// The verdict and the group scores are valid only if the shard ran all of the solution's
    /// cases.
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
