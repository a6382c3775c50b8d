//! The evidence kept about a failed case. Every part is bounded in size.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Size, stored};

/// The path of a file in the cache, or why the file was not saved.
pub type SavedFile = Result<PathBuf, String>;

/// The files that hold all that a run printed. There is none for an empty stream.
#[derive(Debug)]
pub struct Streams {
    pub output: Option<SavedFile>,
    pub stderr: Option<SavedFile>,
    /// Recorded only under `--full`.
    pub dialogue: Option<SavedFile>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    pub diff: Option<Diff>,
    pub input: Option<Input>,
    /// The end of what the solution wrote to stderr.
    #[serde(with = "stored::bytes")]
    pub stderr: Vec<u8>,
    /// The file in which the whole output was saved, or why it was not saved. `None` if it was
    /// empty.
    #[serde(with = "stored::kept")]
    pub output: Option<SavedFile>,
    /// The last lines that the solution and the interactor exchanged.
    pub dialogue: Option<Vec<DialogueLine>>,
    /// The line of source at which the solution crashed.
    pub source_line: Option<SourceLine>,
    /// The end of the stderr of a checker or an interactor that failed.
    #[serde(with = "stored::bytes")]
    #[serde(rename = "tool_stderr")]
    pub helper_stderr: Vec<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_part: Option<WrongPart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<FailedTest>,
}

/// Where the first difference is, if the answer and the output have the same number of parts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WrongPart {
    /// Counted from 0.
    pub index: usize,
    pub count: usize,
    /// Each part starts with a marker such as `Case #1:`. Otherwise each is a line.
    pub is_marked: bool,
    /// Tells whether a saved output, or that of another run, is the one that was judged.
    #[serde(default)]
    pub output_hash: u64,
}

/// The first test that went wrong, in an input that holds several. All numbers count from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedTest {
    pub number: usize,
    pub count: usize,
    pub first_line: usize,
    pub last_line: usize,
    pub input: Input,
}

impl FailedTest {
    /// For example `test 2 of 4, at lines 4 to 5 of the input`.
    pub fn place(&self) -> String {
        let lines = match (self.first_line, self.last_line) {
            (first, last) if first < last => format!("lines {first} to {last}"),
            (first, _) => format!("line {first}"),
        };
        format!(
            "test {} of {}, at {lines} of the input",
            self.number, self.count
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DialogueLine {
    pub speaker: Speaker,
    /// The start of the line.
    #[serde(with = "stored::bytes")]
    pub text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speaker {
    Solution,
    Interactor,
    Manager,
}

impl Speaker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Interactor => "interactor",
            Self::Manager => "manager",
        }
    }
}

/// Lays out a dialogue that arrives in pieces, so that each line starts with its one speaker.
#[derive(Default)]
pub struct DialogueLayout {
    /// The speaker of the last line, if that has had no newline yet.
    unfinished: Option<Speaker>,
}

impl DialogueLayout {
    /// What must be written before `piece`, which has no newline except at its end. `label` is how
    /// the lines of `speaker` start.
    pub fn before(&mut self, speaker: Speaker, piece: &[u8], label: &str) -> String {
        let before = match self.unfinished {
            Some(last) if last == speaker => String::new(),
            Some(_) => format!("\n{label}"),
            None => label.to_owned(),
        };
        self.unfinished = (!piece.ends_with(b"\n")).then_some(speaker);
        before
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
    #[serde(with = "stored::bytes")]
    pub text: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub size: Size,
    /// The start of the input, or all of it if it is short.
    #[serde(with = "stored::bytes")]
    pub start: Vec<u8>,
    pub is_whole: bool,
}

/// The answer and the output around their first difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub got: Excerpt,
    /// Only whitespace differs, and the comparison requires it to match exactly.
    pub layout: bool,
}

/// A few lines of a file around one byte, which is called the focus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the line that has the focus, counted from 1.
    pub line: u64,
    /// The line before that line.
    pub before: Option<ExcerptLine>,
    /// The line that has the focus, and those after it. Empty if the file ends before that line.
    pub lines: Vec<ExcerptLine>,
    /// The focus, as an offset into the first of `lines`.
    pub focus: usize,
}

/// A line with its newline, or a part of a long line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExcerptLine {
    #[serde(with = "stored::bytes")]
    pub bytes: Vec<u8>,
    pub cut_left: bool,
    pub cut_right: bool,
}
