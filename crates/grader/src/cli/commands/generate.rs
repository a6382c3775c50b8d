//! `grader gen`

use std::collections::BTreeSet;
use std::path::Path;

use clap::Args;

use crate::author::{self, Change};
use crate::cli::context::Context;
use crate::cli::flags::{Filters, WorkFlags};
use crate::cli::session::with_toolset;
use crate::load::case_list::{self, CaseSpec, LIST};
use crate::load::{self, HelperChoice, PROBLEMS, TESTDATA, ToolsetRequest, is_within};
use crate::model::{Diagnostic, Report, Status, text};
use crate::report::Detail;

#[derive(Args)]
#[group(id = "generate")]
pub struct Flags {
    #[command(flatten)]
    filters: Filters,
    /// Write nothing, and exit with 1 if a file is not what it would be
    #[arg(long)]
    check: bool,
    /// Instead, write the reference's answer for each input that has none
    #[arg(long)]
    answers: bool,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn generate(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let root = context.require_root()?;
    let overrides = context.overrides(&flags.work.settings)?;
    let filters: Vec<String> = flags
        .filters
        .filters
        .iter()
        .map(|word| as_id(context, root, word))
        .collect();
    filters
        .iter()
        .filter(|filter| !filter.is_empty())
        .try_for_each(|filter| load::require_problem(&context.here, filter))?;
    let is_selected =
        |id: &str| filters.is_empty() || filters.iter().any(|filter| is_within(id, filter));

    let (mut changes, mut used) = (Vec::new(), Vec::new());
    for id in load::problem_ids(root)
        .iter()
        .filter(|id| is_selected(id) || filters.iter().any(|filter| is_within(filter, id)))
    {
        let listed = if flags.answers {
            case_list::inputs_without_answers(root, id).map(Some)
        } else {
            case_list::read(root, id)
        };
        let data = root.join(TESTDATA).join(id);
        if matches!(listed, Ok(None)) && author::has_generated(&data) {
            let error = Diagnostic::new(format!(
                "problem `{id}` has generated cases, and no list of them"
            ))
            .path(root.join(PROBLEMS).join(id).join(LIST));
            changes.push(Change::Failed(error.help("restore it; or remove the .generated file beside the cases, to keep them as your own")));
        }
        let Some(mut wanted) = listed.unwrap_or_else(|error| {
            changes.push(Change::Failed(error));
            None
        }) else {
            continue;
        };
        let full = |case: &CaseSpec| format!("{id}/{}/{}", case.suite, case.name);
        wanted.retain(|case| is_selected(&full(case)));
        used.extend(wanted.iter().map(full));
        let is_all = !flags.answers && is_selected(id);
        if wanted.is_empty() && !is_all {
            continue;
        }
        let suites = BTreeSet::from_iter(wanted.iter().map(|case| case.suite.as_str()));
        let request = ToolsetRequest {
            other_suites: &Vec::from_iter(suites),
            generator: if flags.answers {
                HelperChoice::Unused
            } else {
                HelperChoice::FromProblem
            },
            ..context.request(&overrides, Some(id))
        };
        let ended = with_toolset(context, &flags.work, request, |toolset, _| {
            changes.extend(author::write_cases(
                toolset,
                &data,
                &wanted,
                is_all,
                flags.check,
            ));
            Ok(Status::Passed)
        })?;
        if ended != Status::Passed {
            // The files of earlier problems were written, so they are still listed.
            if !changes.is_empty() {
                conclude(context, changes, flags.check)?;
            }
            return Ok(ended);
        }
    }
    let unused = filters
        .iter()
        .find(|filter| !used.iter().any(|id| is_within(id, filter)));
    if !flags.answers && (unused.is_some() || changes.is_empty()) {
        let error = Diagnostic::new(unused.map_or("no cases are listed".to_owned(), |filter| {
            format!("`{filter}` matches no listed case")
        }));
        changes.push(Change::Failed(error.help(format!("list them in problems/<id>/{LIST}, a line each: SUITE/NAME and the generator's arguments"))));
    }
    let is_unknown = |filter: &&String| {
        !root.join(TESTDATA).join(filter).exists() && !used.iter().any(|id| is_within(id, filter))
    };
    if let Some(filter) = filters.iter().find(is_unknown).filter(|_| flags.answers) {
        changes.push(Change::Failed(Diagnostic::new(format!(
            "`{filter}` matches no folder of cases, and no input that lacks an answer"
        ))));
    }
    conclude(context, changes, flags.check)
}

/// A path under `testdata/` stands for the id that it spells.
fn as_id(context: &Context, root: &Path, word: &Path) -> String {
    let real = context
        .here
        .join(word)
        .canonicalize()
        .ok()
        .zip(root.join(TESTDATA).canonicalize().ok());
    match real
        .as_ref()
        .and_then(|(real, data)| real.strip_prefix(data).ok().map(|inner| (real, inner)))
    {
        Some((real, inner)) if real.is_file() => {
            text::relative(&inner.with_extension(""), Path::new(""))
        }
        Some((_, inner)) => inner.iter().map(text::name).collect::<Vec<_>>().join("/"),
        None => text::name(word.as_os_str())
            .trim_end_matches('/')
            .to_owned(),
    }
}

fn conclude(context: &Context, changes: Vec<Change>, check: bool) -> Result<Status, Diagnostic> {
    let console = context.console;
    let (mut report, mut text, mut same, mut written) = (Report::default(), String::new(), 0, 0);
    for change in changes {
        match change {
            Change::Same => same += 1,
            Change::Written(path) if check => report.faults.push(
                Diagnostic::new("this file is missing, or is not what would be generated")
                    .path(path),
            ),
            Change::Removed(path) if check => report
                .faults
                .push(Diagnostic::new("this generated file is no longer listed").path(path)),
            Change::Written(path) => {
                written += 1;
                text += &format!("wrote {}\n", console.path(&path));
            }
            Change::Removed(path) => text += &format!("removed {}\n", console.path(&path)),
            Change::Failed(error) if report.diagnostics.errors.contains(&error) => {}
            Change::Failed(error) => report.diagnostics.errors.push(error),
        }
    }
    if console.detail == Detail::Quiet {
        text.clear();
    }
    let others = if check {
        format!("{} out of date", text::count(report.faults.len(), "file"))
    } else {
        format!("{written} written")
    };
    if same + written + report.faults.len() > 0 || report.diagnostics.errors.is_empty() {
        text += &format!("{} up to date, {others}\n", text::count(same, "case"));
    }
    console.print(&text)?;
    console.print_report_diagnostics(&report);
    Ok(match (&report.diagnostics.errors[..], &report.faults[..]) {
        ([], []) => Status::Passed,
        ([], _) => Status::Failed,
        _ => Status::Error,
    })
}
