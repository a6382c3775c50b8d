//! `grader run`

use std::path::PathBuf;

use crate::cli::context::Context;
use crate::cli::flags::RunFlags;
use crate::cli::pipeline::Pipeline;
use crate::cli::rerun;
use crate::load::Overrides;
use crate::model::{Diagnostic, Status};
use crate::report::RerunTarget;

pub fn run(context: &Context, filters: &[PathBuf], flags: &RunFlags) -> Result<Status, Diagnostic> {
    let trust = flags.trust(false);
    let overrides = Overrides {
        trust,
        ..context.overrides(&flags.work.settings)?
    };
    let rerun = rerun::command(context, &flags.work, None, RerunTarget::CaseId).with_trust(trust);
    Pipeline {
        context,
        flags,
        verify: None,
        rerun,
        named: Vec::new(),
    }
    .run(|| context.project(&overrides, filters))
}
