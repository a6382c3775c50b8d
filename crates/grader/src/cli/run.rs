//! `grader run`

use std::path::PathBuf;

use super::args::RunFlags;
use super::grade::Grading;
use super::{Context, rerun};
use crate::model::{Diagnostic, Status};
use crate::report::Subject;

pub fn run(context: &Context, filters: &[PathBuf], flags: &RunFlags) -> Result<Status, Diagnostic> {
    let overrides = context.overrides(&flags.work.settings)?;
    let rerun = rerun::command(context, &flags.work, None, Subject::Filter);
    Grading {
        context,
        flags,
        verify: None,
        rerun,
        named: Vec::new(),
    }
    .run(|| context.project(&overrides, filters))
}
