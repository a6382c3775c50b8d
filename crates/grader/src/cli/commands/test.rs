//! `grader test`

use std::path::{Component, PathBuf};

use crate::cli::context::Context;
use crate::cli::flags::{RunFlags, TestFlags};
use crate::cli::pipeline::Pipeline;
use crate::cli::rerun;
use crate::cli::watch::{WatchSession, Watched};
use crate::load::{Overrides, Project, Standalone, Submission, SubmissionKind};
use crate::model::{Command, Diagnostic, Status, Trust, text};
use crate::report::RerunTarget;

pub fn test(context: &Context, test: &TestFlags, flags: &RunFlags) -> Result<Status, Diagnostic> {
    let trust = flags.trust(true);
    let overrides = Overrides {
        trust,
        ..context.overrides(&flags.work.settings)?
    };
    let data = test.data.as_ref().map(|path| context.here.join(path));
    if let Some(watch_session) = WatchSession::current() {
        watch_session.note(
            data.clone()
                .map(|folder| Watched::Cases(folder, usize::MAX)),
        );
    }
    let load = |submissions: &[Submission]| {
        Standalone {
            submissions,
            data: data.as_deref(),
            problem: test.problem.as_deref(),
            language: test.language.as_deref(),
            only: &test.case,
            flags: &overrides,
            root: context.root.as_deref().ok(),
            here: &context.here,
            cache: &context.cache,
        }
        .load()
    };
    let rerun =
        rerun::command(context, &flags.work, Some(test), RerunTarget::Solution).with_trust(trust);
    Pipeline {
        context,
        flags,
        verify: None,
        rerun,
        named: test.solutions.iter().chain(&test.data).collect(),
    }
    .run(|| match submissions(context, test, trust) {
        Ok(submissions) => load(&submissions),
        Err(error) => Project::failed(vec![error]),
    })
}

fn submissions(
    context: &Context,
    test: &TestFlags,
    trust: Trust,
) -> Result<Vec<Submission>, Diagnostic> {
    let mut submissions = Vec::new();
    for path in &test.solutions {
        let plain: PathBuf = path
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        let whole = context.here.join(&plain);
        if let Err(cause) = whole.symlink_metadata() {
            let error = Diagnostic::unreadable(whole, &cause);
            return Err(error.help(match context.names_problem(path) {
                true => "to choose a problem, use --problem",
                false => {
                    "name a source file, a folder or an executable; anything else goes in --command"
                }
            }));
        }
        let name = Some(text::name(plain.as_os_str())).filter(|name| !name.is_empty());
        submissions.push(Submission {
            name: name.unwrap_or(".".to_owned()),
            kind: SubmissionKind::of_path(
                whole.components().collect(),
                trust,
                context.base(),
                &context.cache,
            ),
        });
    }
    for line in &test.command {
        let words = shlex::split(line)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| {
                Diagnostic::new("--command is empty, or has a quote that is never closed")
                    .help(r#"write it as --command "python3 sol.py""#)
            })?;
        if let Some(word) = line.split_whitespace().find(|word| {
            ["<", ">", "|", "&&", ";"].contains(word) && words.iter().any(|own| own == word)
        }) {
            return Err(Diagnostic::new(format!(
                "--command has no shell, so `{word}` would be an argument"
            ))
            .help("the input comes on stdin by itself; for anything else, write a script"));
        }
        let base = context.here.clone();
        submissions.push(Submission {
            name: line.clone(),
            kind: SubmissionKind::Command(Command { words, base }),
        });
    }
    let mut seen = std::collections::BTreeSet::new();
    submissions.retain(|submission| seen.insert(submission.name.clone()));
    Ok(submissions)
}
