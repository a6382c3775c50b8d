//! The word on a case, and how a checker or an interactor gives it. Pure.

use super::verdict;
use crate::exec::{Cause, Ending, Outcome};
use crate::model::{Diff, Judging, Limits, Marks, Style, Verdict};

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
    "SyntaxError: ",
    "IndentationError: ",
];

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
            (Ending::Exited(_), Style::Jutge) => self.printed(),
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
        let is_shells =
            |line: &str| line.starts_with('/') && line.to_lowercase().contains(": syntax error");
        if let Some(line) = all
            .lines()
            .rfind(|line| is_shells(line) || UNCAUGHT.iter().any(|sign| line.starts_with(sign)))
        {
            // An exception in a thread leaves the exit code at 0.
            return Err(if code == 0 || is_shells(line) {
                brief(line)
            } else {
                self.failure()
            });
        }
        // `_pc(n)` exits with n or 50 + n, whatever else that code means. But a checker
        // that rejects may be quoting the output, so its 1 never earns all the points.
        let partial = said
            .strip_prefix("partially correct (")
            .and_then(|rest| rest.split(')').next());
        let partial = partial.filter(|points| {
            let is_full = code == 1 && judging.marks == Marks::OutOf(1.0);
            points.parse::<u16>().is_ok_and(|n| {
                [n, n.wrapping_add(50)]
                    .map(|n| i32::from(n % 256))
                    .contains(&code)
            }) && !is_full
        });
        let verdict = match (code, partial) {
            (_, Some(points)) => return self.scored(points, judging.marks, &said),
            (7, _) => {
                let words = said.strip_prefix("points").unwrap_or(&said);
                return self.scored(
                    words.split_whitespace().next().unwrap_or_default(),
                    judging.marks,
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
            (42, [None, None])
                if judging.marks == (Marks::Score { required: true })
                    && (self.feedback)("nextpass.in").is_none() =>
            {
                Err("it wrote no score.txt".to_owned())
            }
            (42, [None, None]) => Ok(Ruling::new(Verdict::Accepted, self.quoted(&said))),
            (42, [Some(points), None]) => self.scored(&points, judging.marks, &said),
            (42, [None, Some(share)]) if judging.marks == Marks::Nothing => {
                self.scored(&share, judging.marks, &said)
            }
            (42, [None, Some(share)]) => {
                self.scored(&share, Marks::OutOf(1.0), &said)
                    .map(|ruling| match judging.marks {
                        Marks::OutOf(_) => ruling,
                        _ => Ruling {
                            share: ruling.share,
                            ..Ruling::new(Verdict::Accepted, self.quoted(&said))
                        },
                    })
            }
            (43, [Some(_), _] | [_, Some(_)]) if matches!(judging.marks, Marks::Score { .. }) => {
                Err("it rejected the output, yet gave it a score".to_owned())
            }
            (42, _) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
            (43, _) => Ok(Ruling::new(Verdict::WrongAnswer, self.quoted(&said))),
            (0, _) => Err("exit code 0; by Kattis's convention it must be 42 or 43".to_owned()),
            _ => Err(self.failure()),
        }
    }

    fn printed(&self) -> Result<Ruling, String> {
        let said = String::from_utf8_lossy(&self.outcome.stderr_start);
        let verdict = match String::from_utf8_lossy(self.stdout).trim() {
            "AC" => Verdict::Accepted,
            "WA" | "IC" => Verdict::WrongAnswer,
            "PE" => Verdict::Presentation,
            other => {
                return Err(format!(
                    "it printed `{}`, not AC, WA, PE or IC",
                    brief(other)
                ));
            }
        };
        Ok(Ruling::new(verdict, self.quoted(&said)))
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

/// On one line, and short.
fn brief(said: &str) -> String {
    let line = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = line.chars();
    let start: String = letters.by_ref().take(MOST_LETTERS).collect();
    start + letters.next().map_or("", |_| "…")
}
