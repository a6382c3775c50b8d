//! A class: who sent what, and the course site's list of students. A shard's report stores it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Diagnostic;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Class {
    /// Everyone who sent something.
    pub senders: Vec<Sender>,
    pub roster: Option<Roster>,
    /// False if `--student` left out some of the senders.
    pub is_whole: bool,
}

/// A student or a group, as the download names them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sender {
    /// The name of their solutions. No other sender has it.
    pub label: String,
    pub name: String,
    /// Their id on the course's site.
    pub id: Option<(Site, String)>,
    /// What the teacher should know, although it changes no grade.
    pub remarks: Vec<String>,
    /// What they sent for each problem, by its id. A problem that they left out has no entry.
    pub answers: BTreeMap<String, Answer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Site {
    Moodle,
    Canvas,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// A program, which is one of the problem's solutions.
    Program {
        /// Why the student may have meant another program. This matters only if points are lost.
        doubt: Option<String>,
    },
    /// Nothing can be graded, for this reason.
    Unclear(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Roster {
    pub path: PathBuf,
    /// `None` for a plain list.
    pub site: Option<Site>,
    /// The whole table, from its headings on.
    pub rows: Vec<Vec<String>>,
    pub people: Vec<Person>,
    /// Where `--upload` puts the grades, or why it cannot.
    pub columns: Result<GradeColumns, Diagnostic>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Person {
    /// The position in `Roster::rows`.
    pub row: usize,
    pub name: String,
    pub id: String,
    /// Other things that their submission may be named after, such as a login.
    pub aliases: Vec<String>,
    /// The cells that may name a group that they are in.
    pub groups: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeColumns {
    pub grade: usize,
    pub comment: Option<usize>,
    /// The grade for full marks. Without it, the grades are the points.
    pub max: Option<f64>,
}

impl Sender {
    /// Empty if the download gives no id.
    pub fn id(&self) -> &str {
        self.id.as_ref().map_or("", |(_, id)| id)
    }
}
