//! The commands, one short file each, and what they share.

mod args;
mod commands;
mod context;
mod flags;
mod help;
mod output;
mod pipeline;
mod rerun;
mod session;
mod shard;
mod watch;

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::ColorChoice;

use self::args::Command;
use self::commands::{
    add, clean, describe, doctor, generate, list, listen, merge, run, scaffold, shrink, stress,
    test, verify,
};
use self::context::Context;
use self::flags::Global;
use crate::load;
use crate::model::{Diagnostic, Status, nearest, text};
use crate::report::{Console, Detail};

pub fn main() -> Status {
    let (global, command) = args::parse();
    let console = console(&global);
    let ended = Context::new(&console, &global).and_then(|context| match command {
        Command::Run { filters, flags } => run::run(&context, &filters.filters, &flags),
        Command::Test { test, flags } => test::test(&context, &test, &flags),
        Command::List { filters, settings } => list::list(&context, &filters.filters, &settings),
        Command::Verify { verify, flags } => verify::verify(&context, &verify, &flags),
        Command::Merge(flags) => merge::merge(&context, &flags),
        Command::Stress(flags) => stress::stress(&context, &flags),
        Command::Shrink(flags) => shrink::shrink(&context, &flags),
        Command::Gen(flags) => generate::generate(&context, &flags),
        Command::Init => scaffold::init(&context),
        Command::New(flags) => scaffold::new(&context, &flags),
        Command::Add(flags) => add::add(&context, &flags),
        Command::Listen(flags) => listen::listen(&context, &flags),
        Command::Clean => clean::clean(&context),
        Command::Doctor { runner } => doctor::doctor(&context, &runner),
        Command::Completions { shell } => {
            describe::completions(&context, shell, args::definition())
        }
        Command::Man => describe::man(&context, args::definition()),
        Command::Unknown(words) => Err(unknown_command(&context, &words)),
    });
    ended.unwrap_or_else(|error| {
        console.print_diagnostics(&[], &[error]);
        Status::Error
    })
}

fn console(global: &Global) -> Console {
    let colour = match global.color {
        ColorChoice::Auto => None,
        choice => Some(choice == ColorChoice::Always),
    };
    let detail = match (global.quiet, global.verbose) {
        (true, _) => Detail::Quiet,
        (_, true) => Detail::Verbose,
        _ => Detail::Normal,
    };
    Console::new(colour, detail, env::current_dir().unwrap_or_default())
}

fn unknown_command(context: &Context, words: &[OsString]) -> Diagnostic {
    let word = Path::new(words.first().map(OsString::as_os_str).unwrap_or_default());
    let name = text::name(word.as_os_str());
    let is_filter = context.names_problem(word) || word.iter().any(|part| part == load::TESTDATA);
    let help = match nearest(&name, args::commands()) {
        _ if context.here.join(word).is_file() && !is_filter => {
            format!("to grade it, use `grader test {name}`")
        }
        _ if is_filter => format!("to grade it, use `grader run {name}`"),
        Some(command) => format!("did you mean `grader {command}`?"),
        None => format!(
            "the commands are {}; a filter goes after `run`",
            args::commands().join(", ")
        ),
    };
    Diagnostic::new(format!("unknown command `{name}`")).help(help)
}
