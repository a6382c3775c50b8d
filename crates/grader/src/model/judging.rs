//! How a problem's solutions get their input, and who rules on what they do.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Limits, Matcher, Size, Source, Time};

#[derive(Clone, Debug)]
pub struct Judging {
    /// They rule on the output, in place of the comparison. All must accept it.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    pub style: Style,
    pub marks: Marks,
    /// In place of the comparison too.
    pub matcher: Option<Matcher>,
    /// Makes a group's result of its members', where the problem's grading says so.
    pub grader: Option<Tool>,
    /// How often a solution may be run on one case, each time on an input that the checker wrote.
    pub passes: u32,
    /// Texts that the jury's labels expect in a `judgemessage.txt`.
    pub sought_messages: Vec<String>,
    /// What a solution prints to stderr counts towards its output limit.
    pub counts_stderr: bool,
    pub tool_time: Time,
    pub tool_memory: Size,
    /// The files that stand for stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            checkers: Vec::new(),
            interactor: None,
            style: Style::default(),
            marks: Marks::OutOf(1.0),
            matcher: None,
            grader: None,
            passes: 1,
            counts_stderr: false,
            sought_messages: Vec::new(),
            tool_memory: Size::mib(1024),
            tool_time: Time::from_millis(10_000),
            input_file: None,
            output_file: None,
        }
    }
}

impl Judging {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .chain(&self.grader)
    }

    pub fn tool_limits(&self) -> Limits {
        Limits::of(self.tool_time, self.tool_memory, Size::mib(1024))
    }
}

/// What the points that a checker gives mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Marks {
    /// A share of so many; with fewer, the output is not accepted.
    OutOf(f64),
    /// The score of an accepted case, for the problem's grading. `required` says that each must have one.
    Score { required: bool },
    /// Points out of the case's own, or else out of those that the jury's answer gets.
    OutOfCase,
    /// It may give none.
    Nothing,
}

/// A program on the judge's side.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Its path as the user knows it.
    pub name: String,
    pub source: Source,
}

/// The convention by which checkers and interactors are called, and answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Testlib,
    Kattis,
    /// It gets the input, the answer and the output, and prints a score from 0 to 1.
    Cms,
    /// Called as by testlib; it prints the verdict.
    Jutge,
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
            Self::Jutge => "jutge",
        }
    }
}

impl FromStr for Style {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Testlib, Self::Kattis, Self::Cms]
            .into_iter()
            .find(|style| style.name() == text)
            .ok_or_else(|| r#"must be "testlib", "kattis" or "cms""#.to_owned())
    }
}
