//! One part of a run that is split over machines, and what `merge` needs of it.
//!
//! Users store a `Piece` in their reports, so its JSON, and that of every type in
//! it, may gain fields with defaults but must not change.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    Conditions, Diagnostic, Grades, Grading, Input, Limits, Marks, Record, Suite, Trust, Verdict,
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
pub struct Piece {
    /// `None` if there was nothing to grade.
    pub fingerprint: Option<Fingerprint>,
    /// Only the first shard has it.
    pub outline: Option<Outline>,
    pub interrupted: bool,
    pub concealed: bool,
    pub allow_unchecked: bool,
    #[serde(default)]
    pub trust: Trust,
    pub conditions: Option<Conditions>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub unchecked: Vec<Diagnostic>,
    pub notes: Vec<String>,
    pub skipped: Vec<String>,
    pub parts: Vec<Part>,
}

/// All that the whole run grades. Paths start at the project's folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outline {
    pub problems: Vec<Sketch>,
    pub inputs: BTreeMap<PathBuf, Input>,
}

/// A problem, less all that it takes to run its solutions.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sketch {
    pub id: String,
    pub title: Option<String>,
    pub solutions: Vec<String>,
    pub suites: Vec<Suite>,
    pub grading: Option<Grading>,
    pub marks: Marks,
    #[serde(default)]
    pub is_filtered: bool,
}

/// What one shard found of one solution.
#[derive(Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its position in the outline.
    pub problem: usize,
    pub solution: String,
    pub failed_build: Option<(Verdict, String)>,
    /// These two stand only if the shard ran all of its cases.
    pub verdict: Verdict,
    pub grades: Option<Grades>,
    pub suites: BTreeMap<String, SuitePart>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SuitePart {
    pub limits: Limits,
    pub cases: BTreeMap<String, Record>,
}
