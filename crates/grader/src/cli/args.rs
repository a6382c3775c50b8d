//! The command line.

use std::env;
use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use super::commands::{add, generate, listen, merge, scaffold, shrink, stress};
use super::flags::{
    FOR_GRADES, Filters, Global, RunFlags, RunnerFlags, SettingFlags, TestFlags, VerifyFlags,
};
use super::help;

/// An online judge on your own machine. With no command, it grades the project.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    max_term_width = 100,
    args_override_self = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build the solutions and grade them (the default)
    Run {
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Grade any source files, folders or executables, with or without a project
    Test {
        #[command(flatten)]
        test: TestFlags,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Check problems or packages: valid inputs, right answers, and each labelled solution's verdict
    Verify {
        #[command(flatten)]
        verify: VerifyFlags,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Put the JSON reports of shards together, as if of one run
    Merge(merge::Flags),
    /// Look for an input on which a solution fails, and make it small
    Stress(stress::Flags),
    /// Print a small input on which a solution fails as it does on a given one
    Shrink(shrink::Flags),
    /// Write the cases that problems/<id>/cases.txt lists, with the generator and the reference
    Gen(generate::Flags),
    /// Start a project in the current folder
    Init,
    /// Add a problem with a solution and a case, ready to run
    New(scaffold::Flags),
    /// Save a case, from files or stdin
    Add(add::Flags),
    /// Take problems from the Competitive Companion browser extension
    Listen(listen::Flags),
    /// Show the problems, suites and cases found, and the limits in force
    List {
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        settings: SettingFlags,
    },
    /// Show what the sandbox can do here, and which toolchains are installed
    Doctor {
        #[command(flatten)]
        runner: RunnerFlags,
    },
    /// Empty the cache of builds, unpacked zips and kept outputs
    Clean,
    /// Print the script that lets a shell complete grader's commands and flags
    Completions { shell: Shell },
    /// Print the manual page, in roff
    Man,
    #[command(external_subcommand)]
    Unknown(Vec<OsString>),
}

pub fn definition() -> clap::Command {
    let is_refused = |flag: &clap::Arg| {
        let name = format!("--{}", flag.get_long().unwrap_or_default());
        FOR_GRADES.contains(&&*name)
            || [
                "--shard",
                "--min-score",
                "--show-hidden",
                "--untrusted",
                "--trusted",
            ]
            .contains(&&*name)
    };
    let hide = |flag: clap::Arg| {
        if is_refused(&flag) {
            flag.hide(true)
        } else {
            flag
        }
    };
    let of_verify = |command: clap::Command| {
        if command.get_name() == "verify" {
            command.mut_args(hide)
        } else {
            command
        }
    };
    help::with_examples(Cli::command().mut_subcommands(of_verify))
}

pub fn commands() -> Vec<String> {
    Cli::command()
        .get_subcommands()
        .map(|command| command.get_name().to_owned())
        .collect()
}

/// Reads the command line. On a usage error, `--help` or `--version`, it prints and exits.
pub fn parse() -> (Global, Command) {
    let mut words: Vec<OsString> = env::args_os().collect();
    let read = |words: &[OsString]| {
        Cli::from_arg_matches(&definition().get_matches_from(words))
            .unwrap_or_else(|error| error.exit())
    };
    let cli = read(&words);
    let cli = match cli.command {
        None => {
            let (filters, flags) = (Filters::default(), cli.run);
            return (cli.global, Command::Run { filters, flags });
        }
        // Flags before the command are its own, as in `grader -j 1 run turron`.
        Some(ref command)
            if !matches!(command, Command::Unknown(_))
                && words[1].as_encoded_bytes().starts_with(b"-") =>
        {
            let has_command = |&at: &usize| {
                let start = Cli::command()
                    .ignore_errors(true)
                    .try_get_matches_from(&words[..=at]);
                start.is_ok_and(|start| start.subcommand().is_some())
            };
            if let Some(at) = (1..words.len()).find(has_command) {
                words[1..=at].rotate_right(1);
            }
            read(&words)
        }
        Some(_) => cli,
    };
    (
        cli.global,
        cli.command.unwrap_or(Command::Unknown(Vec::new())),
    )
}
