//! `grader list`

use std::path::PathBuf;

use super::Context;
use super::args::SettingFlags;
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
        &project.skipped,
        console,
    ))?;
    console.complain(&project.warnings, &project.errors);
    Ok(if project.errors.is_empty() {
        Status::Passed
    } else {
        Status::Error
    })
}
