//! `grader init` and `grader new`: start a project, and add a problem to it.

use clap::Args;

use crate::author::{NewSolution, scaffold};
use crate::cli::context::Context;
use crate::model::{Diagnostic, Status, text};

#[derive(Args)]
#[group(id = "new")]
pub struct Flags {
    /// The name of the problem
    id: String,
    /// The language of the solution
    ///
    /// The default is `template_language` in the settings, or the only language with a
    /// `template_file`, or the first of cpp, python and rust that is installed.
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn init(context: &Context) -> Result<Status, Diagnostic> {
    let message = if scaffold::create_project(&context.here)? {
        "Started a project. `grader new ID` adds a problem.\n"
    } else {
        "This is a project already; nothing was changed.\n"
    };
    context.console.print(message).map(|()| Status::Passed)
}

pub fn new(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, root) = (context.console, context.require_root()?);
    let solution = NewSolution::choose(root, context.personal.as_ref(), flags.language.as_deref())?;
    let written = scaffold::create_problem(root, &flags.id, &solution)?;
    console.print_written(written)?;
    let hint = format!("`grader run {}` grades it.\n", text::printable(&flags.id));
    console.print(&hint).map(|()| Status::Passed)
}
