//! The command that grades one case again.

use crate::model::text::printable;
use crate::model::{Case, SolutionResult, Source, Suite};

/// Its words, before and after those that choose the case.
pub struct Rerun {
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// It is `grader test`, which takes a solution where `grader run` takes a filter.
    pub names_solution: bool,
}

impl Rerun {
    pub(super) fn command(&self, result: &SolutionResult, suite: &Suite, case: &Case) -> String {
        let name = result.solution.name.clone();
        let only = || ["--case".to_owned(), format!("{}/{}", suite.name, case.name)];
        let (subject, flags) = match (self.names_solution, &result.solution.source) {
            (false, _) => (Some(result.problem.case_id(suite, case)), Vec::new()),
            (true, Source::Command(_)) => (None, [["--command".to_owned(), name], only()].concat()),
            (true, _) => (Some(name), only().into()),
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
