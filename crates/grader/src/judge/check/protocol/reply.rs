//! What all checker protocols have in common: the description of a protocol, and a program's reply.

use std::borrow::Cow;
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
    Manager,
}

impl fmt::Display for Sender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Manager => "manager",
        })
    }
}

/// Everything that a checker or an interactor left behind when it ended.
pub struct Reply<'a> {
    pub sender: Sender,
    pub outcome: &'a Outcome,
    pub limits: &'a Limits,
    pub stdout: &'a str,
    /// What the points in the reply mean for this problem.
    pub checker_score: CheckerScore,
    /// Reads the file of this name in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
}

impl Reply<'_> {
    /// Says how the program crashed, or which limit it exceeded.
    pub fn describe_failure(&self) -> String {
        let failure = verdict::of_helper_run(self.outcome, self.limits);
        failure.map(|(_, reason)| reason).unwrap_or_default()
    }

    pub fn stderr_start(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.outcome.stderr_start)
    }

    /// A result that carries the program's `message`, under the name of its sender.
    pub fn result(&self, verdict: Verdict, message: &str) -> CheckResult {
        let message = one_line(message);
        let quoted = (!message.is_empty()).then(|| format!("{}: {message}", self.sender));
        CheckResult::new(verdict, quoted)
    }

    /// The result for the points written in `text`, which mean what `meaning` says.
    pub fn result_with_points(
        &self,
        text: &str,
        meaning: CheckerScore,
        message: &str,
    ) -> Result<CheckResult, String> {
        let mut accepted = self.result(Verdict::Accepted, message);
        let points = text
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|points| points.is_finite());
        let text = one_line(text);
        let full = match (meaning, points) {
            (CheckerScore::OutOf(full), _) => full,
            (CheckerScore::Forbidden, _) => {
                return Err("it gave a score, which this problem does not allow".to_owned());
            }
            (CheckerScore::OutOfCase, Some(0.0)) => 1.0,
            (CheckerScore::Score { .. } | CheckerScore::OutOfCase | CheckerScore::UpToCase, _) => {
                accepted.points = Some(points.ok_or(format!("its score is not a number: {text}"))?);
                return Ok(accepted);
            }
        };
        match points {
            Some(points) if points == full => Ok(accepted),
            Some(points) if points > full => Err(format!(
                "it gave {points} points out of {full}; set `checker_points` to its full marks"
            )),
            Some(points @ 0.0..) => Ok(CheckResult::partial(points, Some(full), accepted.message)),
            _ => Err(format!("its points are negative or not a number: {text}")),
        }
    }
}

/// Joins the lines of `text`, and cuts it to `MAX_CHARS`.
pub fn one_line(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
