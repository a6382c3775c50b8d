//! The list of commands, and the parsing of the command line.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::commands::{
    add, bundle, class, clean, completions, doctor, exec, export, format, generate, list, listen,
    man, merge, run, scaffold, shrink, stress, test, unknown, verify,
};
use super::context::Context;
use super::flags::{Filters, GlobalFlags, RunFlags, RunnerFlags};
use super::help;
use crate::model::{Diagnostic, Status};
use crate::support::home;

/// An online judge on your own machine. Without a command, it grades the project, and takes the flags of `run`.
#[derive(Parser)]
#[command(name = "grader", version)]
#[command(max_term_width = 100, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    global: GlobalFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build and grade the project's solutions (the default)
    Run(run::Flags),
    /// Grade any solutions, with or without a project
    Test(test::Flags),
    /// Grade a class, and write its gradebook and feedback
    Class(class::Flags),
    /// Build a solution and run it once, with its output live
    Exec(exec::Flags),
    /// Write one source file to submit, with its headers or modules inlined
    Bundle(bundle::Flags),
    /// Check the inputs, answers and expected verdicts of problems or packages
    Verify(verify::Flags),
    /// Write problems as Kattis packages, for DOMjudge or Kattis
    Export(export::Flags),
    /// Combine the JSON reports of shards into one report
    Merge(merge::Flags),
    /// Find an input on which a solution fails, and make it small
    Stress(stress::Flags),
    /// Reduce a failing input to a small one that fails in the same way
    Shrink(shrink::Flags),
    /// Print the input format that some inputs seem to have
    Format(format::Flags),
    /// Generate the cases listed in problems/<id>/cases.txt
    Gen(generate::Flags),
    /// Start a project in the current folder
    Init,
    /// Add a problem with a solution and a case, ready to run
    New(scaffold::Flags),
    /// Save a new case, from files or stdin
    Add(add::Flags),
    /// Import problems from the Competitive Companion browser extension
    Listen(listen::Flags),
    /// Show the problems, suites and cases, with their limits
    List(list::Flags),
    /// Show what the sandbox can do here, and the installed toolchains
    Doctor(RunnerFlags),
    /// Empty the cache of builds, unpacked zips and saved outputs
    Clean,
    /// Print the completion script for a shell
    Completions(completions::Flags),
    /// Print the manual page, in roff format
    Man,
    #[command(external_subcommand)]
    Unknown(Vec<OsString>),
}

impl Command {
    pub fn execute(&self, context: &Context) -> Result<Status, Diagnostic> {
        match self {
            Self::Run(flags) => run::run(context, flags),
            Self::Test(flags) => test::test(context, flags),
            Self::Class(flags) => class::class(context, flags),
            Self::Exec(flags) => exec::exec(context, flags),
            Self::Bundle(flags) => bundle::bundle(context, flags),
            Self::Verify(flags) => verify::verify(context, flags),
            Self::Export(flags) => export::export(context, flags),
            Self::Merge(flags) => merge::merge(context, flags),
            Self::Stress(flags) => stress::stress(context, flags),
            Self::Shrink(flags) => shrink::shrink(context, flags),
            Self::Format(flags) => format::format(context, flags),
            Self::Gen(flags) => generate::generate(context, flags),
            Self::Init => scaffold::init(context),
            Self::New(flags) => scaffold::new(context, flags),
            Self::Add(flags) => add::add(context, flags),
            Self::Listen(flags) => listen::listen(context, flags),
            Self::List(flags) => list::list(context, flags),
            Self::Doctor(flags) => doctor::doctor(context, flags),
            Self::Clean => clean::clean(context),
            Self::Completions(flags) => completions::completions(context, flags),
            Self::Man => man::man(context),
            Self::Unknown(words) => Err(unknown::error(context, words)),
        }
    }
}

/// Every command and flag, with its help.
pub fn definition() -> clap::Command {
    let top = help::apply(Cli::command()).mut_args(expand_home);
    top.mut_subcommands(|command| command.mut_args(expand_home))
}

/// Lets a path start with `~`, which a shell leaves as it is in `--include-dir=~/lib`.
fn expand_home(argument: Arg) -> Arg {
    if argument.get_value_parser().type_id() != TypeId::of::<PathBuf>() {
        return argument;
    }
    argument.value_parser(PathBufValueParser::new().map(home::expand))
}

/// Reads the command line. On a usage error, `--help` or `--version`, it prints and exits.
pub fn parse(definition: &clap::Command) -> (GlobalFlags, Command, ArgMatches) {
    // The shells of Windows leave wildcards to the program.
    #[cfg(windows)]
    let mut words: Vec<OsString> = wild::args_os().collect();
    #[cfg(not(windows))]
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let mut matches = definition.clone().get_matches_from(&words);
    let name = matches.subcommand_name();
    let has_command = name.is_some_and(|name| definition.find_subcommand(name).is_some());
    // Flags before the command belong to the command, as in `grader -j 1 run turron`.
    if has_command && words[1].as_encoded_bytes().starts_with(b"-") {
        move_command_first(definition, &mut words);
        matches = definition.clone().get_matches_from(&words);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let default = Command::Run(run::Flags {
        filters: Filters::default(),
        run: cli.run,
    });
    (cli.global, cli.command.unwrap_or(default), matches)
}

/// A flag's value may be spelt like a command, so the parser must say which word is the command.
fn move_command_first(definition: &clap::Command, words: &mut [OsString]) {
    let ends_in_command = |&end: &usize| {
        let parser = definition.clone().ignore_errors(true);
        let matches = parser.try_get_matches_from(&words[..=end]);
        matches.is_ok_and(|matches| matches.subcommand().is_some())
    };
    if let Some(index) = (1..words.len()).find(ends_in_command) {
        words[1..=index].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_moves_before_its_flags() {
        for (given, expected) in [
            ("grader -j 1 run a", "grader run -j 1 a"),
            ("grader -C test run a", "grader run -C test a"),
            ("grader --raw -v list", "grader list --raw -v"),
            ("grader --json run", "grader --json run"),
        ] {
            let mut words: Vec<OsString> = given.split(' ').map(OsString::from).collect();
            move_command_first(&definition(), &mut words);
            assert_eq!(words.join(" ".as_ref()), expected);
        }
    }
}
