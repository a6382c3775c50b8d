//! `grader init` and `grader new`, and the files of a new problem.

use std::fs;

use clap::Args;

use crate::author::scaffold::{check_name, draft_problem, is_taken, language};
use crate::cli::context::Context;
use crate::load::{CONFIG, PROBLEMS, TESTDATA};
use crate::model::{Diagnostic, Status, text};
use crate::support::atomic_write::{commit_all, new_file, unwritable};

const NEW_CONFIG: &str = "\
# Only what differs from the defaults. Problems, suites and cases exist because
# their folders and files do: testdata/<problem>/<suite>/<case>.in and .out.

# [defaults]
# time_limit = \"2s\"
# memory_limit = \"256MiB\"
";

#[derive(Args)]
#[group(id = "new")]
pub struct Flags {
    /// The problem's name
    id: String,
    /// The solution's language [default: the first installed of cpp, python and rust]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn init(context: &Context) -> Result<Status, Diagnostic> {
    let config = context.here.join(CONFIG);
    let words = if config.symlink_metadata().is_ok() {
        "This is a project already; nothing was changed."
    } else {
        for folder in [TESTDATA, PROBLEMS].map(|name| context.here.join(name)) {
            fs::create_dir_all(&folder).map_err(|cause| unwritable(&folder, &cause))?;
        }
        // This comes last, since it is what makes the folder a project.
        commit_all(vec![new_file(&config, NEW_CONFIG.as_bytes())?])?;
        "Started a project. `grader new ID` adds a problem."
    };
    context
        .console
        .print(&format!("{words}\n"))
        .map(|()| Status::Passed)
}

pub fn new(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let root = context.require_root()?;
    let id = &flags.id;
    check_name(id)?;
    let language = language(root, flags.language.as_deref())?;
    if is_taken(root, id) {
        return Err(
            Diagnostic::new(format!("there is a problem `{id}` already"))
                .help("choose another name"),
        );
    }
    let statement = format!("# {id}\n\nRead two integers, and print their sum.\n");
    let drafts = draft_problem(root, id, &language, &statement, &[("1 2\n", "3\n")])?;
    context.console.print_written(commit_all(drafts)?)?;
    context
        .console
        .print(&format!(
            "`grader run {}` grades it.\n",
            text::printable(id)
        ))
        .map(|()| Status::Passed)
}
