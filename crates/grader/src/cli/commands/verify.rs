//! `grader verify`

use crate::cli::context::Context;
use crate::cli::flags::{RunFlags, VerifyFlags};
use crate::cli::pipeline::Pipeline;
use crate::cli::rerun;
use crate::load::Project;
use crate::model::{Diagnostic, Status};
use crate::report::RerunTarget;

pub fn verify(
    context: &Context,
    verify: &VerifyFlags,
    flags: &RunFlags,
) -> Result<Status, Diagnostic> {
    let overrides = context.overrides(&flags.work.settings)?;
    let rerun = rerun::command(context, &flags.work, None, RerunTarget::JurySolution);
    Pipeline {
        context,
        flags,
        verify: Some(verify),
        rerun,
        named: verify.subjects.iter().collect(),
    }
    .run(|| {
        Project::to_verify(
            context.root.as_deref(),
            &context.here,
            &overrides,
            &verify.subjects,
            &context.cache,
        )
    })
}
