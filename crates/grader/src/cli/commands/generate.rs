//! `grader gen`: writes or checks the generated cases of the selected problems.

use std::collections::BTreeSet;

use clap::Args;

use crate::author::generate::{Change, Selection, write_cases};
use crate::cli::context::Context;
use crate::cli::flags::{Filters, WorkFlags};
use crate::cli::session::with_toolset;
use crate::load;
use crate::model::{Diagnostic, Report, Status, text};
use crate::report::{Console, Detail};

#[derive(Args)]
#[group(id = "generate")]
pub struct Flags {
    #[command(flatten)]
    filters: Filters,
    /// Write nothing, and exit with 1 if a file is out of date
    ///
    /// A file is out of date if it is missing, differs from what would be generated, or was
    /// generated for a case that is no longer listed.
    #[arg(long)]
    check: bool,
    /// Only write the answers that are missing
    ///
    /// Runs the reference on each input that has no answer. The generator and cases.txt are not
    /// used.
    #[arg(long)]
    answers: bool,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn generate(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let root = context.require_root()?;
    let mut overrides = context.overrides(&flags.work.settings)?;
    // The files must come out the same for everyone who shares the project.
    overrides.personal = None;
    let mut selection = Selection::new(root, &context.here, &flags.filters.filters, flags.answers)?;
    let mut changes = Vec::new();
    for id in load::problem_ids(root) {
        let selected = selection.cases_of(&id).unwrap_or_else(|error| {
            changes.push(Change::Failed(error));
            None
        });
        let Some(selected) = selected else { continue };
        let suites = BTreeSet::from_iter(selected.cases.iter().map(|case| case.suite.as_str()));
        let suites = Vec::from_iter(suites);
        let mut request = context.request(&overrides, Some(&id));
        request.other_suites = &suites;
        request.listed = &selected.cases;
        let status = with_toolset(context, &flags.work, request, |toolset, _| {
            changes.extend(write_cases(toolset, &selected, flags.check));
            Ok(Status::Passed)
        })?;
        if status != Status::Passed {
            // The files of earlier problems were written, so the user is still told about them.
            if !changes.is_empty() {
                print_changes(context.console, changes, flags.check)?;
            }
            return Ok(status);
        }
    }
    if let Err(error) = selection.check_matched(!changes.is_empty()) {
        changes.push(Change::Failed(error));
    }
    print_changes(context.console, changes, flags.check)
}

/// Prints `changes` with a summary, and returns the exit status that follows from them.
fn print_changes(
    console: &Console,
    changes: Vec<Change>,
    check: bool,
) -> Result<Status, Diagnostic> {
    let (mut report, mut lines) = (Report::default(), String::new());
    let (faults, errors) = (&mut report.faults, &mut report.diagnostics.errors);
    let (mut unchanged, mut written) = (0, 0);
    for change in changes {
        match change {
            Change::Unchanged => unchanged += 1,
            Change::Written(path) if check => {
                let message = "this file is missing, or is not what would be generated";
                faults.push(Diagnostic::new(message).path(path));
            }
            Change::Removed(path) if check => {
                faults.push(Diagnostic::new("this generated file is no longer listed").path(path));
            }
            Change::Written(path) => {
                written += 1;
                lines += &format!("wrote {}\n", console.path(&path));
            }
            Change::Removed(path) => lines += &format!("removed {}\n", console.path(&path)),
            Change::Failed(error) if errors.contains(&error) => {}
            Change::Failed(error) => errors.push(error),
        }
    }
    if console.detail == Detail::Quiet {
        lines.clear();
    }
    let changed = if check {
        format!("{} out of date", text::count(faults.len(), "file"))
    } else {
        format!("{written} written")
    };
    if unchanged + written + faults.len() > 0 || errors.is_empty() {
        lines += &format!("{} up to date, {changed}\n", text::count(unchanged, "case"));
    }
    let status = match (&errors[..], &faults[..]) {
        ([], []) => Status::Passed,
        ([], _) => Status::Failed,
        _ => Status::Error,
    };
    console.print(&lines)?;
    console.print_report_diagnostics(&report);
    Ok(status)
}
