//! `grader add`

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author::scaffold::check_name;
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::session::with_toolset;
use crate::exec::interrupt;
use crate::load::{HelperChoice, TESTDATA, ToolsetRequest};
use crate::model::{Diagnostic, Status, text};
use crate::support::atomic_write;

const DEFAULT_SUITE: &str = "added";

#[derive(Args)]
#[group(id = "add")]
pub struct Flags {
    /// The problem, or the problem and the suite, such as turron/mine [default suite: added]
    #[arg(value_name = "PROBLEM[/SUITE]")]
    place: String,
    /// A file with the input [default: stdin]
    input: Option<PathBuf>,
    /// A file with the answer [default: what the reference prints]
    answer: Option<PathBuf>,
    /// The case's name [default: the input file's, or the next free number]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn add(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let root = context.require_root()?;
    let place = flags.place.trim_end_matches('/');
    let place = if place.contains('/') {
        place.to_owned()
    } else {
        format!("{place}/{DEFAULT_SUITE}")
    };
    place
        .split('/')
        .chain(flags.name.as_deref())
        .try_for_each(check_name)?;
    crate::load::require_problem(&context.here, &place)?;
    let file = flags
        .input
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    let input = read(context, file)?;
    let answer = flags
        .answer
        .as_deref()
        .map(|path| read(context, Some(path)))
        .transpose()?;

    let stem = file
        .and_then(Path::file_stem)
        .map(text::name)
        .filter(|stem| check_name(stem).is_ok());
    let numbered = |number: u32| {
        stem.as_ref().map_or(number.to_string(), |stem| {
            if number == 1 {
                stem.clone()
            } else {
                format!("{stem}-{number}")
            }
        })
    };
    let names = flags
        .name
        .iter()
        .cloned()
        .chain((1..).map(numbered).take_while(|_| flags.name.is_none()));
    let overrides = context.overrides(&flags.work.settings)?;
    let request = ToolsetRequest {
        reference: if answer.is_none() {
            HelperChoice::FromProblem
        } else {
            HelperChoice::Unused
        },
        ..context.request(&overrides, Some(&place))
    };
    with_toolset(context, &flags.work, request, |toolset, progress| {
        let suite = &toolset.problem.suites[0];
        let (input, answer) = toolset.alone(|round| {
            let input = round.cleaned(input);
            round.set(&place, &input)?;
            round.validate(Some(&suite.name))?;
            let given = answer.map(|answer| round.cleaned(answer));
            let made = || {
                round.answer().map_err(|error| Diagnostic {
                    help: error
                        .help
                        .map(|help| help + "; or name a file with the answer"),
                    ..error
                })
            };
            let answer = given.map_or_else(made, |answer| Ok(Some(answer)))?;
            Ok((
                round.to_save(&input),
                answer.map(|answer| round.to_save(&answer)),
            ))
        })?;
        progress.clear();
        // Ctrl-C also ends the program that pipes the input in, so the input may be cut short.
        if let Some(signal) = interrupt::received() {
            return Ok(Status::Interrupted(signal));
        }
        let saved = atomic_write::save_case(
            &root.join(TESTDATA).join(&place),
            names,
            &input,
            answer.as_deref(),
        )?;
        let written = [saved.clone()]
            .into_iter()
            .chain(answer.map(|_| saved.with_extension("out")));
        context
            .console
            .print_written(written)
            .map(|()| Status::Passed)
    })
}

fn read(context: &Context, file: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let unreadable =
        |cause: io::Error| Diagnostic::new(format!("cannot read stdin: {}", text::reason(&cause)));
    if let Some(path) = file.map(|path| context.here.join(path)) {
        return fs::read(&path).map_err(|cause| Diagnostic::unreadable(path, &cause));
    }
    if io::stdin().is_terminal() {
        context
            .console
            .print_status("Type or paste the input, and end it with Ctrl-D.");
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).map_err(unreadable)?;
    match input.is_empty() {
        true => {
            Err(Diagnostic::new("nothing came on stdin")
                .help("pipe the input in, or name its file"))
        }
        false => Ok(input),
    }
}
