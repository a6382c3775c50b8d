//! `grader init` and `grader new`: start a project, and add a problem to it.

use std::path::Path;

use clap::Args;

use crate::author::{NewSolution, other_language, scaffold};
use crate::cli::context::Context;
use crate::load::{self, Config};
use crate::model::{Diagnostic, Status, text};

#[derive(Args)]
#[group(id = "new")]
pub struct Flags {
    /// The name of the problem
    id: String,
    /// The language of the solution
    ///
    /// For a problem that exists, this starts a solution in that language.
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
    // A short name does not count, so that `a` can be a new problem beside `a-sums`.
    if flags.language.is_some() && load::problem_ids(root).contains(&flags.id) {
        return change_language(context, root, &flags.id, &solution);
    }
    let written = scaffold::create_problem(root, &flags.id, &solution)?;
    console.print_written(written)?;
    let hint = format!("`grader run {}` grades it.\n", text::printable(&flags.id));
    console.print(&hint).map(|()| Status::Passed)
}

fn change_language(
    context: &Context,
    root: &Path,
    id: &str,
    solution: &NewSolution,
) -> Result<Status, Diagnostic> {
    let config = Config::with_personal(Some(root), context.personal.as_ref());
    let config = config.map_err(|mut errors| errors.swap_remove(0))?;
    let changes = other_language::start(root, &config, id, solution)?;
    let (console, mut lines) = (context.console, String::new());
    for file in &changes.removed {
        lines += &format!(
            "removed {}, which was still the template\n",
            console.path(file)
        );
    }
    for file in &changes.kept {
        lines += &format!(
            "kept {}, which is graded too until you remove it\n",
            console.path(file)
        );
    }
    let name = text::shell_word(&load::shortest_name(root, id));
    lines += &format!("`grader run {name}` grades the problem.\n");
    console.print_written(changes.written)?;
    console.print(&lines).map(|()| Status::Passed)
}
