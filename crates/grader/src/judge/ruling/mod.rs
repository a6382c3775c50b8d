//! The word on a case, and how a checker or an interactor gives it. Pure.

mod case_points;
mod cms;
mod jutge;
mod kattis;
mod testlib;

use super::verdict;
use crate::exec::{Cause, Ending, Outcome};
use crate::model::{Diff, Judging, Limits, Marks, Style, Verdict};

/// Letters of a tool's message that are kept.
const MOST_LETTERS: usize = 500;

pub struct Ruling {
    pub verdict: Verdict,
    /// How much of the case's points it earns, from 0 to 1.
    pub share: f64,
    /// The score that a checker gave, in place of that share.
    pub points: Option<f64>,
    pub message: Option<String>,
    pub diff: Option<Diff>,
    /// That of a tool that failed.
    pub tool_stderr: Vec<u8>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            share: f64::from(verdict == Verdict::Accepted),
            points: None,
            message: message.into(),
            diff: None,
            tool_stderr: Vec::new(),
        }
    }

    /// Whether it earns anything, so that the rest of the run still matters.
    pub fn lets_pass(&self) -> bool {
        self.verdict == Verdict::Accepted || self.share > 0.0
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, None)
    }
}

impl From<(Verdict, String)> for Ruling {
    fn from((verdict, message): (Verdict, String)) -> Self {
        Self::new(verdict, message)
    }
}

/// What a tool left behind.
pub struct Answer<'a> {
    /// `checker` or `interactor`.
    pub who: &'a str,
    pub outcome: &'a Outcome,
    pub limits: &'a Limits,
    pub stdout: &'a [u8],
    /// Reads one of Kattis's feedback files.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
}

impl Answer<'_> {
    pub fn ruling(&self, judging: &Judging) -> Ruling {
        if self.outcome.ending == Ending::Stopped(Cause::Cancelled) {
            return Ruling::new(Verdict::Skipped, None);
        }
        let read = match (self.outcome.ending, judging.style) {
            (Ending::Exited(code), Style::Testlib) => self.testlib(code, judging),
            (Ending::Exited(code), Style::Kattis) => self.kattis(code, judging),
            (Ending::Exited(0), Style::Cms) => self.cms(),
            (Ending::Exited(_), Style::Jutge) => self.jutge(),
            _ => Err(self.failure()),
        };
        read.unwrap_or_else(|why| {
            let mut message = format!("the {} failed: {why}", self.who);
            let stderr = self.outcome.stderr_text().to_lowercase();
if ["assert", "traceback", "exception", "panic"].iter().any(|sign| stderr.contains(sign)) {
                message += &format!(
                    "; a failed assertion or an uncaught exception is a fault of the {}: to reject an output, {}",
                    self.who,
                    how_to_reject(judging.style)
                );
            }
            Ruling {
                tool_stderr: self.outcome.stderr.clone(),
                ..Ruling::new(Verdict::Judge, message)
            }
        })
    }

    fn failure(&self) -> String {
        verdict::of_run(self.outcome, self.limits)
            .map(|(_, words)| words)
            .unwrap_or_default()
    }

    fn scored(&self, points: &str, marks: Marks, said: &str) -> Result<Ruling, String> {
        let accepted = Ruling::new(Verdict::Accepted, self.quoted(said));
        let full = match (marks, points.trim().parse::<f64>()) {
            (Marks::OutOf(full), _) => full,
            (Marks::Nothing, _) => {
                return Err("it gave a score, and the problem takes none from it".to_owned());
            }
            (Marks::OutOfCase, Ok(0.0)) => 1.0,
            (Marks::Score { .. } | Marks::OutOfCase, Ok(points)) if points.is_finite() => {
                return Ok(Ruling {
                    points: Some(points),
                    ..accepted
                });
            }
            (Marks::Score { .. } | Marks::OutOfCase, _) => {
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
        Ok(Ruling {
            share: points / full,
            ..Ruling::new(
                Verdict::WrongAnswer,
                format!("partial: {points} of {full}{words}"),
            )
        })
    }

    fn quoted(&self, said: &str) -> Option<String> {
        let said = brief(said);
        (!said.is_empty()).then(|| format!("{}: {said}", self.who))
    }
}

fn how_to_reject(style: Style) -> &'static str {
    match style {
        Style::Testlib => "exit with 1",
        Style::Kattis => "exit with 43",
        Style::Cms => "print 0 and exit with 0",
        Style::Jutge => "print WA",
    }
}

/// On one line, and short.
fn brief(said: &str) -> String {
    let line = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = line.chars();
    let start: String = letters.by_ref().take(MOST_LETTERS).collect();
    start + letters.next().map_or("", |_| "…")
}
