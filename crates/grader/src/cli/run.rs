//! `grader run`

use std::path::PathBuf;

use super::args::RunFlags;
use super::{Context, grade, rerun};
use crate::model::{Diagnostic, Status};

pub fn run(context: &Context, filters: &[PathBuf], flags: &RunFlags) -> Result<Status, Diagnostic> {
    let overrides = context.overrides(&flags.settings)?;
    grade::grade(
        context,
        flags,
        &rerun::command(context, flags, None),
        || context.project(&overrides, filters),
    )
}
