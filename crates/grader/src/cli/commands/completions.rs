//! `grader completions`: prints the script with which a shell completes commands and flags.

use clap::Args;
use clap_complete::Shell;

use crate::cli::context::Context;
use crate::model::{Diagnostic, Status};

#[derive(Args)]
pub struct Flags {
    /// The shell that will read the script
    shell: Shell,
}

pub fn completions(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (mut definition, mut script) = (context.definition.clone(), Vec::new());
    clap_complete::generate(flags.shell, &mut definition, "grader", &mut script);
    context.console.print_data(&script).map(|()| Status::Passed)
}
