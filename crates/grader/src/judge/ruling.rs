//! The word on a case, and how a checker or an interactor gives it. Pure.

use super::verdict;
use crate::exec::{Cause, Ending, Outcome};
use crate::model::{Diff, Judging, Limits, Style, Verdict};

/// Letters of a tool's message that are kept.
const MOST_LETTERS: usize = 500;

/// How runtimes start a line when an exception goes uncaught. Python, Java and
/// Node.js then exit with 1, and Go with 2, which are verdicts to testlib.
const UNCAUGHT: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception in thread ",
    "Error occurred during initialization of VM",
    "Node.js v",
    "goroutine ",
];

pub struct Ruling {
    pub verdict: Verdict,
    /// How much of the case's points it earns, from 0 to 1.
    pub share: f64,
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
            message: message.into(),
            diff: None,
            tool_stderr: Vec::new(),
        }
    }

    /// Whether it earns anything, so that the rest of the run still matters.
    pub fn lets_pass(&self) -> bool {
        self.share > 0.0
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
            _ => Err(self.failure()),
        };
        read.unwrap_or_else(|why| Ruling {
            tool_stderr: self.outcome.stderr.clone(),
            ..Ruling::new(Verdict::Judge, format!("the {} failed: {why}", self.who))
        })
    }

    fn failure(&self) -> String {
        verdict::of_run(self.outcome, self.limits)
            .map(|(_, words)| words)
            .unwrap_or_default()
    }

    fn testlib(&self, code: i32, judging: &Judging) -> Result<Ruling, String> {
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_start);
        let said = match stderr.trim() {
            "" => String::from_utf8_lossy(self.stdout),
            said => said.into(),
        };
        let all = self.outcome.stderr_text();
        let crashed = all
            .lines()
            .any(|line| UNCAUGHT.iter().any(|sign| line.starts_with(sign)));
        // `_pc(n)` exits with n, whatever else that code means.
        let partial = said
            .strip_prefix("partially correct (")
            .and_then(|rest| rest.split(')').next());
        let verdict = match (code, partial) {
            (1.., _) if crashed => return Err(self.failure()),
            (_, Some(points)) => return self.scored(points, judging.full_points, &said),
            (7, _) => {
                let words = said.strip_prefix("points").unwrap_or(&said);
                return self.scored(
                    words.split_whitespace().next().unwrap_or_default(),
                    judging.full_points,
                    &said,
                );
            }
            (0, _) => Verdict::Accepted,
            (1, _) => Verdict::WrongAnswer,
            // A dialogue that breaks off is no matter of presentation.
            (2 | 8, _)
                if self.who == "interactor"
                    && (code == 8 || said.contains("nexpected end of file")) =>
            {
                Verdict::WrongAnswer
            }
            (2 | 4 | 8, _) => Verdict::Presentation,
            (3, _) => return Err(format!("it gave up: {}", brief(&said))),
            (42 | 43, _) => {
                return Err(format!(
                    r#"exit code {code} is Kattis's; set checker_style = "kattis" (--checker-style)"#
                ));
            }
            _ => return Err(self.failure()),
        };
        Ok(Ruling::new(verdict, self.quoted(&said)))
    }

    fn kattis(&self, code: i32, judging: &Judging) -> Result<Ruling, String> {
        let notes = ["judgemessage.txt", "teammessage.txt"].map(self.feedback);
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_start).into_owned();
        let said = notes
            .into_iter()
            .flatten()
            .chain([stderr])
            .find(|said| !said.trim().is_empty());
        let said = said.unwrap_or_default();
        match (
            code,
            ["score.txt", "score_multiplier.txt"].map(self.feedback),
        ) {
            (42, [None, None]) => Ok(Ruling::new(Verdict::Accepted, self.quoted(&said))),
            (42, [Some(points), None]) => self.scored(&points, judging.full_points, &said),
            (42, [None, Some(share)]) => self.scored(&share, 1.0, &said),
            (42, _) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
            (43, _) => Ok(Ruling::new(Verdict::WrongAnswer, self.quoted(&said))),
            (0, _) => Err("exit code 0; by Kattis's convention it must be 42 or 43".to_owned()),
            _ => Err(self.failure()),
        }
    }

    /// Anything less than `full` fails the gate, and earns its share.
    fn scored(&self, points: &str, full: f64, said: &str) -> Result<Ruling, String> {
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
            return Ok(Ruling::new(Verdict::Accepted, self.quoted(said)));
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

/// On one line, and short.
fn brief(said: &str) -> String {
    let line = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = line.chars();
    let start: String = letters.by_ref().take(MOST_LETTERS).collect();
    start + letters.next().map_or("", |_| "…")
}
