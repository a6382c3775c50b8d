//! `grader list`

use std::path::PathBuf;

use crate::cli::context::Context;
use crate::cli::flags::SettingFlags;
use crate::model::{Diagnostic, Status};
use crate::report::listing;

pub fn list(
    context: &Context,
    filters: &[PathBuf],
    flags: &SettingFlags,
) -> Result<Status, Diagnostic> {
    let console = context.console;
    let project = context.project(&context.overrides(flags)?, filters);
    console.print(&listing::render(
        &project.problems,
        &project.diagnostics.skipped,
        console,
    ))?;
    console.print_diagnostics(&project.diagnostics.warnings, &project.diagnostics.errors);
    Ok(if project.diagnostics.errors.is_empty() {
        Status::Passed
    } else {
        Status::Error
    })
}
