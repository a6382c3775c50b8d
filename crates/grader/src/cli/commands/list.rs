//! `grader list`: shows the project's problems, suites and cases, with their limits.

use clap::Args;

use crate::cli::context::Context;
use crate::cli::flags::{Filters, SettingFlags};
use crate::model::{Diagnostic, Status};
use crate::report::listing;

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    settings: SettingFlags,
}

pub fn list(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let overrides = context.overrides(&flags.settings)?;
    let project = context.load_project(&overrides, &flags.filters.filters);
    context.mention_personal(&project, true);
    let (console, diagnostics) = (context.console, project.diagnostics);
    let listing = listing::render(&project.problems, &diagnostics.skipped, console);
    console.print(&listing)?;
    console.print_diagnostics(&diagnostics.warnings, &diagnostics.errors);
    if diagnostics.errors.is_empty() {
        Ok(Status::Passed)
    } else {
        Ok(Status::Error)
    }
}
