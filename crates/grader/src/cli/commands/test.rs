//! `grader test`: grades the solutions that the command line names, with or without a project.

use std::collections::BTreeSet;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use clap::Args;

use crate::cli::context::Context;
use crate::cli::flags::RunFlags;
use crate::cli::pipeline::{Mode, Pipeline};
use crate::cli::rerun;
use crate::cli::watch::{WatchSession, Watched};
use crate::load::{Project, Standalone, Submission, SubmissionKind};
use crate::model::{Command, Diagnostic, Status, Trust, text};
use crate::report::RerunTarget;
use crate::support::home;

#[derive(Args)]
pub struct Flags {
    /// A source file, a folder or zip of sources, a crate or an executable
    #[arg(value_name = "SOLUTION", required_unless_present = "command")]
    solutions: Vec<PathBuf>,
    /// Grade this command as a solution.
    ///
    /// The command is split into words, and run without a shell.
    #[arg(short, long, value_name = "WORDS")]
    command: Vec<String>,
    /// A folder or zip with cases, a package or a contest.
    ///
    /// By default, the grader looks for cases beside the solution, and in test/, tests/ and
    /// testdata/.
    #[arg(short, long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// The problem of the project or contest to grade on
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Grade only this case or suite; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Vec<String>,
    /// The language of the sources, such as pypy.
    ///
    /// By default, the extension of the files decides.
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn test(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut overrides = context.overrides(&flags.run.work.settings)?;
    // Someone who asks for grades is grading other people's code.
    let asks_for_grades = flags.run.reports.request().grade_flag().is_some();
    if flags.run.untrusted || asks_for_grades && !flags.run.trusted {
        overrides.trust = Trust::Untrusted;
    }
    let data = flags.data.as_ref().map(|path| context.here.join(path));
    if let (Some(watch_session), Some(folder)) = (WatchSession::current(), &data) {
        watch_session.add([Watched::Cases(folder.clone(), usize::MAX)]);
    }
    let pipeline = Pipeline {
        context,
        flags: &flags.run,
        request: flags.run.reports.request(),
        mode: Mode::Grade,
        rerun: Some(rerun::command(context, RerunTarget::Solution).with_trust(overrides.trust)),
        inputs: flags.solutions.iter().chain(&flags.data).collect(),
    };
    pipeline.run(|| match submissions(context, flags, overrides.trust) {
        Ok(submissions) => Standalone {
            submissions: &submissions,
            data: data.as_deref(),
            problem: flags.problem.as_deref(),
            language: flags.language.as_deref(),
            only: &flags.case,
            flags: &overrides,
            root: context.root.as_deref().ok(),
            here: &context.here,
            cache: &context.cache,
        }
        .load(),
        Err(error) => Project::failed(vec![error]),
    })
}

/// The paths and the commands to grade. One that is named twice is graded once.
fn submissions(
    context: &Context,
    flags: &Flags,
    trust: Trust,
) -> Result<Vec<Submission>, Diagnostic> {
    let mut submissions = Vec::new();
    for path in &flags.solutions {
        submissions.push(submission_at(context, path, trust)?);
    }
    for line in &flags.command {
        let (words, base) = (split_command(line)?, context.here.clone());
        submissions.push(Submission {
            name: line.clone(),
            kind: SubmissionKind::Command(Command { words, base }),
        });
    }
    let mut seen = BTreeSet::new();
    submissions.retain(|submission| seen.insert(submission.name.clone()));
    Ok(submissions)
}

fn submission_at(context: &Context, path: &Path, trust: Trust) -> Result<Submission, Diagnostic> {
    let without_dots = path.components().filter(|part| *part != Component::CurDir);
    let relative: PathBuf = without_dots.collect();
    let absolute = context.here.join(&relative);
    if let Err(cause) = absolute.symlink_metadata() {
        let help = if context.names_problem(path) {
            "to choose a problem, use --problem"
        } else {
            "name a source file, a folder or an executable; anything else goes in --command"
        };
        return Err(Diagnostic::unreadable(absolute, &cause).help(help));
    }
    // The reports find a student's name between the slashes, on every system.
    let name = text::name(relative.as_os_str()).replace(MAIN_SEPARATOR, "/");
    let name = Some(name).filter(|name| !name.is_empty());
    let absolute = absolute.components().collect();
    Ok(Submission {
        name: name.unwrap_or(".".to_owned()),
        kind: SubmissionKind::of_path(absolute, trust, context.base()),
    })
}

/// Splits the value of `--command` into words. It refuses the operators that only a shell knows.
fn split_command(line: &str) -> Result<Vec<String>, Diagnostic> {
    let Some(words) = split_words(line, cfg!(windows)).filter(|words| !words.is_empty()) else {
        let error = Diagnostic::new("--command is empty, or has a quote that is never closed");
        return Err(error.help(r#"write it as --command "python3 sol.py""#));
    };
    // A quoted operator is an ordinary word, or a part of one.
    let is_operator = |word: &&str| {
        ["<", ">", "|", "&&", ";"].contains(word) && words.iter().any(|split| split == word)
    };
    if let Some(operator) = line.split_whitespace().find(is_operator) {
        let message = format!("--command has no shell, so `{operator}` would be an argument");
        let help = "the grader gives the input on stdin; for anything else, write a script";
        return Err(Diagnostic::new(message).help(help));
    }
    Ok(words.iter().map(|word| home::expand_word(word)).collect())
}

/// Splits a line as a shell would. With `keeps_backslashes`, a backslash is part of a path, and
/// escapes nothing.
fn split_words(line: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    if !keeps_backslashes {
        return shlex::split(line);
    }
    // No argument can hold a zero byte.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_backslash_is_kept_only_for_windows() {
        let line = r#".\a.exe "C:\my files\b""#;
        let words = |keeps| super::split_words(line, keeps).unwrap();
        assert_eq!(words(true), [r".\a.exe", r"C:\my files\b"]);
        assert_eq!(words(false)[0], ".a.exe");
    }

    use super::*;

    #[test]
    fn a_command_is_split_without_a_shell() {
        for (line, expected) in [
            ("python3 sol.py", Some("python3,sol.py")),
            ("sh -c 'cat | sort'", Some("sh,-c,cat | sort")),
            ("echo '<'", Some("echo,<")),
            ("./a < in", None),
            ("make && ./a", None),
            ("sh 'open", None),
            (" ", None),
        ] {
            let words = split_command(line).ok().map(|words| words.join(","));
            assert_eq!(words.as_deref(), expected, "{line}");
        }
    }
}
