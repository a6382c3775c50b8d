//! `grader listen`: imports problems from the browser, and prints a line for each.

use std::path::Path;

use clap::Args;

use crate::author::NewSolution;
use crate::author::companion::{Event, Import, Server, SkipReason};
use crate::cli::context::Context;
use crate::cli::session::catch_signals;
use crate::load;
use crate::model::{Diagnostic, Status, text};
use crate::report::{Console, shell_line};

#[derive(Args)]
#[group(id = "listen")]
pub struct Flags {
    /// The port to listen on
    ///
    /// The extension sends to port 10045 without any setup. With 0, the system picks a free port.
    #[arg(long, default_value = "10045")]
    port: u16,
    /// The language of the new solutions
    ///
    /// The default is `template_language` in the settings, or the only language with a
    /// `template_file`, or the first of cpp, python and rust that is installed.
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Exit after one problem, or after all the problems of one contest
    #[arg(long)]
    once: bool,
}

pub fn listen(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, root) = (context.console, context.require_root()?);
    let solution = NewSolution::choose(root, context.personal.as_ref(), flags.language.as_deref())?;
    catch_signals()?;
    let server = Server::start(flags.port).map_err(|cause| {
        Diagnostic::io(&format!("cannot listen on port {}", flags.port), &cause)
            .help("choose another with --port, such as 10043 or 27121")
    })?;
    let hint = "Click Competitive Companion's button on the page of a problem.";
    console.print(&format!("Listening on {}. {hint}\n", server.address))?;
    let mut received = 0;
    loop {
        match server.serve_one(root, &solution) {
            Event::Interrupted(signal) => return Ok(Status::Interrupted(signal)),
            Event::Failed(warning) => console.print_diagnostics(&[warning], &[]),
            Event::Imported(import, batch_size) => {
                console.print(&describe(import, root, console))?;
                received += 1;
                if flags.once && received >= batch_size {
                    return Ok(Status::Passed);
                }
            }
        }
    }
}

/// What became of the problem, which file to edit, and which command to run then.
fn describe(import: Import, root: &Path, console: &Console) -> String {
    let command = |name: &str, id: &str| {
        shell_line(
            ["grader", name, &load::shortest_name(root, id)]
                .map(str::to_owned)
                .into_iter(),
        )
    };
    let edit = |solution: &Path| format!("edit {}, then", console.path(solution));
    let unskip = format!("and remove `skip = true` from {}", load::CONFIG);
    let (news, next) = match import {
        Import::AlreadyPresent(id) => (
            format!("{id} is here already, and was left as it is"),
            vec![format!("`{}` grades it", command("run", &id))],
        ),
        Import::Added(id, solution, samples) => (
            format!("{id} ({})", text::count(samples, "sample")),
            vec![format!(
                "{} grade it with `{}`",
                edit(&solution),
                command("run", &id)
            )],
        ),
        Import::Skipped(id, solution, reason) => {
            let (exec, add) = (command("exec", &id), command("add", &id));
            let beside = |name| console.path(&solution.with_file_name(name));
            let steps = match reason {
                SkipReason::Interactive => vec![
                    format!("{} play the judge with `{exec}`", edit(&solution)),
                    format!("any sample dialogue is in {}", beside("statement.md")),
                    format!(
                        "to grade it, write {} (in any language),",
                        beside("interactor.py")
                    ),
                    format!("save that program's input with `{add}`, {unskip}"),
                ],
                SkipReason::NoSamples => vec![
                    format!("{} try it with `{exec}`", edit(&solution)),
                    format!("to grade it, save a case with `{add}`, {unskip}"),
                ],
            };
            (format!("{id} (skipped: {})", reason.words()), steps)
        }
    };
    let lines = [vec![news], next].concat();
    Vec::from_iter(lines.iter().map(text::printable)).join("\n  ") + "\n"
}
