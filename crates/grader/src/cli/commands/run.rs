//! `grader run`: grades the project's own solutions.

use clap::Args;

use crate::cli::context::Context;
use crate::cli::flags::{Filters, RunFlags};
use crate::cli::pipeline::{Mode, Pipeline};
use crate::cli::rerun;
use crate::model::{Diagnostic, Status, Trust};
use crate::report::RerunTarget;

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub run: RunFlags,
}

pub fn run(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut overrides = context.overrides(&flags.run.work.settings)?;
    if flags.run.untrusted {
        overrides.trust = Trust::Untrusted;
    }
    let pipeline = Pipeline {
        context,
        flags: &flags.run,
        request: flags.run.reports.request(),
        mode: Mode::Grade,
        rerun: Some(rerun::command(context, RerunTarget::CaseId).with_trust(overrides.trust)),
        inputs: Vec::new(),
    };
    pipeline.run(|| context.load_project(&overrides, &flags.filters.filters))
}
