//! The evidence kept about a failed case. Every part is bounded in size.

use std::path::PathBuf;

use super::Size;

#[derive(Debug, Default)]
pub struct Failure {
    pub diff: Option<Diff>,
    pub input: Option<Input>,
    /// The end of what the solution wrote to stderr.
    pub stderr: Vec<u8>,
    /// Where the whole output is kept, or why it is not; `None` if it was empty.
    pub output: Option<Result<PathBuf, String>>,
    /// The last lines between the solution and the interactor.
    pub dialogue: Option<Vec<Remark>>,
    /// The line at which it crashed.
    pub source_line: Option<SourceLine>,
    /// The end of the stderr of a checker or an interactor that failed.
    pub tool_stderr: Vec<u8>,
}

#[derive(Debug)]
pub struct Remark {
    pub speaker: Speaker,
    /// The start of the line.
    pub text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Debug)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
    pub text: Vec<u8>,
}

#[derive(Debug)]
pub struct Input {
    pub size: Size,
    /// The whole input, if it is short.
    pub text: Option<Vec<u8>>,
}

/// The answer and the output around their first difference.
#[derive(Debug)]
pub struct Diff {
    pub expected: Excerpt,
    pub got: Excerpt,
    /// Every byte of whitespace matters, and only whitespace differs.
    pub layout: bool,
}

/// A few lines of a file around one byte, the focus.
#[derive(Debug, Default)]
pub struct Excerpt {
    /// The number of the focus's line, from 1.
    pub line: u64,
    /// The line before it.
    pub before: Option<Clip>,
    /// The focus's line and those after it; empty if the file ends before that line.
    pub lines: Vec<Clip>,
    /// The focus, as an offset into the first of `lines`.
    pub focus: usize,
}

/// A line with its newline, or part of one.
#[derive(Debug, Default)]
pub struct Clip {
    pub bytes: Vec<u8>,
    pub cut_left: bool,
    pub cut_right: bool,
}
