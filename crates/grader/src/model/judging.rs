//! How a problem's solutions get their input, and who rules on what they do.

use std::str::FromStr;
use std::time::Duration;

use super::{Limits, Size, Source, Time};

#[derive(Clone, Debug)]
pub struct Judging {
    /// Rules on the output, in place of the comparison.
    pub checker: Option<Tool>,
    pub interactor: Option<Tool>,
    pub style: Style,
    /// The points that a checker gives for a perfect output.
    pub full_points: f64,
    pub tool_time: Time,
    /// The files that stand for stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            checker: None,
            interactor: None,
            style: Style::default(),
            full_points: 1.0,
            tool_time: Time::from_millis(10_000),
            input_file: None,
            output_file: None,
        }
    }
}

impl Judging {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.checker.iter().chain(&self.interactor)
    }

    pub fn tool_limits(&self) -> Limits {
        Limits {
            cpu: self.tool_time,
            wall: Time(2 * self.tool_time.0 + Duration::from_secs(1)),
            memory: Size::mib(1024),
            output: Size::mib(1024),
        }
    }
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
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
        }
    }
}

impl FromStr for Style {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Testlib, Self::Kattis]
            .into_iter()
            .find(|style| style.name() == text)
            .ok_or_else(|| r#"must be "testlib" or "kattis""#.to_owned())
    }
}
