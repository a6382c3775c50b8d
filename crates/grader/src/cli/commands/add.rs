//! `grader add`: saves one case, from files or from stdin.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author::new_case::{self, CaseName};
use crate::author::scaffold::check_name;
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::session::with_toolset;
use crate::exec::interrupt;
use crate::load::{self, HelperChoice, TESTDATA};
use crate::model::{Diagnostic, Status};

const DEFAULT_SUITE: &str = "added";

#[derive(Args)]
#[group(id = "add")]
pub struct Flags {
    /// Where the case goes, such as turron/mine [default suite: added]
    #[arg(value_name = "PROBLEM[/SUITE]")]
    place: String,
    /// A file with the input [default: stdin]
    ///
    /// If the problem has a validator, it must accept the input.
    input: Option<PathBuf>,
    /// A file with the answer [default: the reference's output]
    answer: Option<PathBuf>,
    /// The name of the case
    ///
    /// By default, the case is named after the input file, or gets the lowest free number. An
    /// existing case is never replaced.
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn add(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, root) = (context.console, context.require_root()?);
    let mut suite_id = load::find_problem(&context.here, &flags.place)?;
    if !suite_id.contains('/') {
        suite_id = format!("{suite_id}/{DEFAULT_SUITE}");
    }
    let mut names = suite_id.split('/').chain(flags.name.as_deref());
    names.try_for_each(check_name)?;

    let read_file = |path: &Path| {
        let path = context.here.join(path);
        fs::read(&path).map_err(|cause| Diagnostic::unreadable(path, &cause))
    };
    let input_path = flags
        .input
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let input = input_path.map_or_else(|| read_stdin(context), read_file)?;
    let answer = flags.answer.as_deref().map(read_file).transpose()?;

    let mut overrides = context.overrides(&flags.work.settings)?;
    // Here `--encoding` describes the given files. The case is saved for the suite's own setting.
    let encoding = overrides.settings.encoding.take().unwrap_or_default();
    let mut request = context.request(&overrides, Some(&suite_id));
    if answer.is_some() {
        request.reference = HelperChoice::Unused;
    }
    with_toolset(context, &flags.work, request, |toolset, progress| {
        let (input, answer) =
            new_case::prepare(toolset, &suite_id, &input, answer.as_deref(), encoding)?;
        progress.clear();
        // Ctrl-C also ends the program that pipes the input in, so the input may be cut short.
        if let Some(signal) = interrupt::received() {
            return Ok(Status::Interrupted(signal));
        }
        let folder = root.join(TESTDATA).join(&suite_id);
        let name = CaseName::choose(flags.name.clone(), input_path);
        let written = new_case::save(toolset, &folder, name, &input, answer.as_deref())?;
        console.print_written(written).map(|()| Status::Passed)
    })
}

fn read_stdin(context: &Context) -> Result<Vec<u8>, Diagnostic> {
    if io::stdin().is_terminal() {
        let prompt = "Type or paste the input, and end it with Ctrl-D.";
        context.console.print_status(prompt);
    }
    let mut input = Vec::new();
    Err(match io::stdin().read_to_end(&mut input) {
        Ok(1..) => return Ok(input),
        Ok(0) => {
            Diagnostic::new("nothing came on stdin").help("pipe the input in, or name its file")
        }
        Err(cause) => Diagnostic::io("cannot read stdin", &cause),
    })
}
