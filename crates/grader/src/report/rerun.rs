//! The command that grades one case again.

use std::path::PathBuf;

use crate::model::text::{printable, relative};
use crate::model::{Case, CaseResult, SolutionResult, Source, Suite, Trust, Verdict};

/// Its words, before and after those that choose the case.
pub struct Rerun {
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub subject: RerunTarget,
    /// Where its paths start.
    pub here: PathBuf,
}

pub enum RerunTarget {
    /// `grader run` takes a case's id.
    CaseId,
    /// `grader test` takes a solution, and has the flags that name its data.
    Solution,
    /// Or those are the problem's.
    JurySolution,
}

impl Rerun {
    pub fn with_trust(mut self, trust: Trust) -> Self {
        self.after
            .extend((trust == Trust::Untrusted).then(|| "--untrusted".to_owned()));
        self
    }

    /// The command that makes a failing input small, if the problem has what that takes.
    pub(super) fn shrink(&self, result: &SolutionResult, case: &CaseResult) -> Option<String> {
        result
            .problem
            .jury
            .reference
            .as_ref()
            .filter(|_| matches!(case.verdict, Verdict::WrongAnswer | Verdict::RunTime))?;
        let paths = [result.solution.source.path()?, &case.case.input]
            .map(|path| relative(path, &self.here));
        let paths = paths.map(|path| {
            if path.starts_with('-') {
                format!("./{path}")
            } else {
                path
            }
        });
        // The input's place tells the problem and its suite.
        let is_for_test =
            |at: usize| ["--data", "--problem", "--language"].contains(&self.after[at].as_str());
        let flags = (0..self.after.len())
            .filter(|&at| !is_for_test(at) && (at == 0 || !is_for_test(at - 1)))
            .map(|at| self.after[at].clone());
        let program = &self.before[..self.before.len() - 1];
        Some(shell_line(
            program
                .iter()
                .cloned()
                .chain(["shrink".to_owned()])
                .chain(paths)
                .chain(flags),
        ))
    }

    pub(super) fn command(&self, result: &SolutionResult, suite: &Suite, case: &Case) -> String {
        let name = result.solution.name.clone();
        let only = || ["--case".to_owned(), format!("{}/{}", suite.name, case.name)];
        let (subject, flags) = match (&self.subject, &result.solution.source) {
            (RerunTarget::CaseId, _) => (Some(result.problem.case_id(suite, case)), Vec::new()),
            (RerunTarget::Solution, Source::Command(_)) => {
                (None, [["--command".to_owned(), name], only()].concat())
            }
            (RerunTarget::Solution, _) => (Some(name), only().into()),
            (RerunTarget::JurySolution, source) => {
                let here = &self.here;
                let data = match &result.problem.package {
                    Some(package) => ["--data".to_owned(), relative(package, here)],
                    None => ["--problem".to_owned(), result.problem.id.clone()],
                };
                (
                    source.path().map(|path| relative(path, here)),
                    [data, only()].concat(),
                )
            }
        };
        let flags = [&flags[..], &self.after].concat();
        let rest = match subject {
            // After `--`, a name that starts with a dash is still a name.
            Some(subject) if subject.starts_with('-') => {
                [flags, vec!["--".to_owned(), subject]].concat()
            }
            subject => subject.into_iter().chain(flags).collect(),
        };
        shell_line(self.before.iter().cloned().chain(rest))
    }
}

pub fn shell_line(words: impl Iterator<Item = String>) -> String {
    words
        .map(|word| shell_word(&word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word that a shell reads back as it is, and that a terminal only shows.
fn shell_word(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-+=:,@".contains(c))
        && !word.is_empty()
    {
        return word.to_owned();
    }
    if printable(word) == word
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into_owned();
    }
    let escaped = word.bytes().map(|byte| match byte {
        b'/' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("$'{}'", escaped.collect::<String>())
}
