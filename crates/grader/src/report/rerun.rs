//! The command that grades one case again.

use std::path::PathBuf;

use crate::model::text::{printable, relative};
use crate::model::{Case, SolutionResult, Source, Suite};

/// Its words, before and after those that choose the case.
pub struct Rerun {
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub subject: Subject,
}

pub enum Subject {
    /// `grader run` takes a case's id.
    Filter,
    /// `grader test` takes a solution, and has the flags that name its data.
    Solution,
    /// Or those are the problem's, and paths start at this folder.
    Jury(PathBuf),
}

impl Rerun {
    pub(super) fn command(&self, result: &SolutionResult, suite: &Suite, case: &Case) -> String {
        let name = result.solution.name.clone();
        let only = || ["--case".to_owned(), format!("{}/{}", suite.name, case.name)];
        let (subject, flags) = match (&self.subject, &result.solution.source) {
            (Subject::Filter, _) => (Some(result.problem.case_id(suite, case)), Vec::new()),
            (Subject::Solution, Source::Command(_)) => {
                (None, [["--command".to_owned(), name], only()].concat())
            }
            (Subject::Solution, _) => (Some(name), only().into()),
            (Subject::Jury(here), source) => {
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
        let words = self.before.iter().chain(&rest).map(|word| shell_word(word));
        words.collect::<Vec<_>>().join(" ")
    }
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
