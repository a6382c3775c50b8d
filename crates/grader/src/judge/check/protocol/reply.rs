//! What all checker protocols have in common: the description of a protocol, and a program's reply.

use std::fmt;

use crate::exec::Outcome;
use crate::judge::check::result::CheckResult;
use crate::judge::verdict;
use crate::model::{CheckerScore, Limits, Verdict};

/// How many characters of a checker's message are kept.
const MAX_CHARS: usize = 500;

pub struct Protocol {
    pub arguments: [Argument; 3],
    pub output_on_stdin: bool,
    /// Completes the sentence "to reject an output, …".
    pub how_to_reject: &'static str,
    /// Reads the reply of a program that exited with the given code. The error says how it broke the protocol.
    pub read: fn(&Reply, i32) -> Result<CheckResult, String>,
}

/// A path that a checker or an interactor gets on its command line.
#[derive(Clone, Copy)]
pub enum Argument {
    Input,
    Output,
    Answer,
    FeedbackFolder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Checker,
    Interactor,
}

impl fmt::Display for Sender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

/// Everything that a checker or an interactor left behind when it ended.
pub struct Reply<'a> {
    pub sender: Sender,
    pub outcome: &'a Outcome,
    pub limits: &'a Limits,
    pub stdout: &'a [u8],
    /// What the points in the reply mean for this problem.
    pub checker_score: CheckerScore,
    /// Reads the file of this name in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
}

impl Reply<'_> {
    pub fn failure(&self) -> String {
        verdict::of_run(self.outcome, self.limits)
            .map(|(_, words)| words)
            .unwrap_or_default()
    }

    pub fn scored(
        &self,
        points: &str,
        checker_score: CheckerScore,
        said: &str,
    ) -> Result<CheckResult, String> {
        let accepted = CheckResult::new(Verdict::Accepted, self.quoted(said));
        let full = match (checker_score, points.trim().parse::<f64>()) {
            (CheckerScore::OutOf(full), _) => full,
            (CheckerScore::Forbidden, _) => {
                return Err("it gave a score, and the problem takes none from it".to_owned());
            }
            (CheckerScore::OutOfCase, Ok(0.0)) => 1.0,
            (CheckerScore::Score { .. } | CheckerScore::OutOfCase, Ok(points))
                if points.is_finite() =>
            {
                return Ok(CheckResult {
                    points: Some(points),
                    ..accepted
                });
            }
            (CheckerScore::Score { .. } | CheckerScore::OutOfCase, _) => {
                return Err(format!("its score is no number: {}", brief(points)));
            }
        };
        let points = match points.trim().parse::<f64>() {
            Ok(points) if (0.0..=full).contains(&points) => points,
            Ok(points) if points > full && points.is_finite() => {
                return Err(format!(
                    "it gave {points} points out of {full}; set `checker_points` to its full marks"
                ));
            }
            _ => {
                return Err(format!(
                    "its points are no number from 0 up: {}",
                    brief(points)
                ));
            }
        };
        if points == full {
            return Ok(accepted);
        }
        let words = self
            .quoted(said)
            .map(|words| format!("; {words}"))
            .unwrap_or_default();
        Ok(CheckResult {
            share: points / full,
            ..CheckResult::new(
                Verdict::WrongAnswer,
                format!("partial: {points} of {full}{words}"),
            )
        })
    }

    pub fn quoted(&self, said: &str) -> Option<String> {
        let said = brief(said);
        (!said.is_empty()).then(|| format!("{}: {said}", self.sender))
    }
}

/// On one line, and short.
pub fn brief(said: &str) -> String {
    let line = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = line.chars();
    let start: String = letters.by_ref().take(MAX_CHARS).collect();
    start + letters.next().map_or("", |_| "…")
}
