//! `grader verify`: checks the problems themselves, in a project or in packages.

use std::path::PathBuf;

use clap::{Arg, Args};

use crate::cli::context::Context;
use crate::cli::flags::RunFlags;
use crate::cli::pipeline::{Mode, Pipeline};
use crate::cli::rerun;
use crate::load::Project;
use crate::model::{Diagnostic, Status};
use crate::report::RerunTarget;

#[derive(Args)]
#[command(mut_args = hide_if_for_grading)]
pub struct Flags {
    /// A filter of the project, or the path of a package.
    ///
    /// A path may be a folder or a zip, with another judge's package or a contest.
    #[arg(value_name = "FILTER|PATH")]
    subjects: Vec<PathBuf>,
    /// Check every input against this format
    ///
    /// It is a file, or text such as 'n:1..10 / a:1..100*n'. It replaces the problem's format.txt.
    #[arg(long, value_name = "FILE|TEXT")]
    format: Option<PathBuf>,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    run: RunFlags,
}

/// Hides from the help the flags of `run` that `verify` refuses or does not need.
fn hide_if_for_grading(flag: Arg) -> Arg {
    let hidden = "csv gradescope feedback min-score show-hidden shard untrusted trusted full";
    let is_hidden = hidden.split(' ').any(|name| flag.get_long() == Some(name));
    flag.hide(is_hidden)
}

pub fn verify(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut overrides = context.overrides(&flags.run.work.settings)?;
    // A problem must be sound on every machine.
    overrides.personal = None;
    let deny_warnings = flags.deny_warnings;
    let format_file = (flags.format.iter()).filter(|path| context.here.join(path).is_file());
    let pipeline = Pipeline {
        context,
        flags: &flags.run,
        mode: Mode::Verify { deny_warnings },
        request: flags.run.reports.request(),
        rerun: Some(rerun::command(context, RerunTarget::JurySolution)),
        inputs: flags.subjects.iter().chain(format_file).collect(),
    };
    let (root, here) = (context.root.as_deref(), &context.here);
    let (words, format) = (&flags.subjects, flags.format.as_deref());
    pipeline.run(|| Project::to_verify(root, here, &overrides, words, format, &context.cache))
}
