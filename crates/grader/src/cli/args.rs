//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use super::commands::{add, generate, listen, merge, scaffold, shrink, stress};
use super::{help, output, shard};
use crate::load::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
use crate::model::{
    CheckerProtocol, Encoding, Mode, RunnerKind, SandboxMode, Shard, Size, Time, Tolerance, Trust,
};

const MAX_JOBS: i64 = 1024;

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

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Act as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// List every case
    #[arg(short, long, global = true, overrides_with = "quiet")]
    pub verbose: bool,
    /// Print only the total, warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Args, Default)]
pub struct Filters {
    /// A problem, suite or case (turron, turron/TestD, turron/TestD/max), or a path under testdata/
    #[arg(value_name = "FILTER")]
    pub filters: Vec<PathBuf>,
}

#[derive(Args)]
pub struct TestFlags {
    /// A source file, a folder of sources, a zip of one, a crate or an executable
    #[arg(value_name = "SOLUTION", required_unless_present = "command")]
    pub solutions: Vec<PathBuf>,
    /// Grade this command as a solution; it is split into words, with no shell
    #[arg(long, value_name = "WORDS")]
    pub command: Vec<String>,
    /// A folder or a zip: cases, a problem package or a contest [default: beside the solution, or in test/, tests/ or testdata/]
    #[arg(long, value_name = "PATH")]
    pub data: Option<PathBuf>,
    /// A problem of the project, or of the contest
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,
    /// Only this case or suite; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub case: Vec<String>,
    /// The language of the sources, such as pypy [default: by extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct VerifyFlags {
    /// A filter of the project; or a Kattis, Polygon or Jutge package, or a contest, as a folder or a zip
    #[arg(value_name = "FILTER|PATH")]
    pub subjects: Vec<PathBuf>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(Args)]
pub struct RunFlags {
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Do not exit with 2 for what cannot be checked here, such as a language that is not installed
    #[arg(long)]
    pub allow_unchecked: bool,
    /// Grade only part I of N, such as 1/3; `auto` reads them from a Slurm job array or GitLab's `parallel`
    #[arg(long, value_name = "I/N", value_parser = shard::parse, conflicts_with = "watch")]
    pub shard: Option<Shard>,
    /// Reuse results whose program, input, answer, checker, limits and grader are all unchanged
    #[arg(long)]
    pub cached: bool,
    /// The solutions are other people's: each gets only its own files and what you lend it [default on `test` with --csv, --feedback or --gradescope]
    #[arg(long)]
    pub untrusted: bool,
    /// The solutions are your own, although a report of grades is asked for
    #[arg(long, conflicts_with = "untrusted")]
    pub trusted: bool,
    /// Grade again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub work: WorkFlags,
    #[command(flatten)]
    pub reports: output::Flags,
}

impl RunFlags {
    /// Whose code is graded. With `are_submissions`, asking for grades means that it is not the user's.
    pub fn trust(&self, are_submissions: bool) -> Trust {
        let is_class = are_submissions && self.reports.gives_grades().is_some() && !self.trusted;
        if self.untrusted || is_class {
            Trust::Untrusted
        } else {
            Trust::Own
        }
    }
}

// For every command that builds and runs programs.
#[derive(Args)]
pub struct WorkFlags {
    /// Cases to run at once [default: as many as the cores and the memory allow]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,
    /// The longest that a build may take [default: 1min; 10min for the project's crates]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub build_limit: Option<Time>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, Rust with overflow checks
    #[arg(long)]
    pub sanitize: bool,
    /// Let solutions read this file or folder, less the test data in it; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    #[command(flatten)]
    pub runner: RunnerFlags,
    #[command(flatten)]
    pub settings: SettingFlags,
}

#[derive(Args)]
pub struct RunnerFlags {
    /// auto uses as much of the sandbox as the system gives; strict needs all of it
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: SandboxChoice,
    /// auto is native on Linux; portable enforces only the wall-clock and output limits
    #[arg(long, value_name = "KIND", default_value = "auto")]
    runner: RunnerChoice,
}

#[derive(Clone, Copy, ValueEnum)]
enum SandboxChoice {
    Auto,
    Strict,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
enum RunnerChoice {
    Auto,
    Native,
    Portable,
}

impl RunnerFlags {
    pub fn kind(&self) -> RunnerKind {
        match self.runner {
            RunnerChoice::Auto if cfg!(target_os = "linux") => RunnerKind::Native,
            RunnerChoice::Native => RunnerKind::Native,
            RunnerChoice::Auto | RunnerChoice::Portable => RunnerKind::Portable,
        }
    }

    pub fn sandbox(&self) -> SandboxMode {
        match self.sandbox {
            SandboxChoice::Auto => SandboxMode::Auto,
            SandboxChoice::Strict => SandboxMode::Strict,
            SandboxChoice::Off => SandboxMode::Off,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Settings, over those in grader.toml")]
pub struct SettingFlags {
    /// CPU time for a case: 2s, 500ms, or a number of seconds
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    time_limit: Option<Time>,
    /// Wall-clock time for a case [default: twice the time limit, plus 1s]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    wall_limit: Option<Time>,
    /// Peak resident memory: 256MiB, 1GiB, or a number of MiB
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    memory_limit: Option<Size>,
    /// The most that a case may print
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    output_limit: Option<Size>,
    /// How to compare: tokens, lines, exact or unordered
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,
    /// Accept letters in either case
    #[arg(long)]
    ignore_case: bool,
    /// Use inputs and answers byte for byte, without cleaning their encoding and line ends
    #[arg(long)]
    raw: bool,
    /// The encoding of test data that has no byte-order mark: utf-8, utf-16le or utf-16be [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// A program that rules on each output, in place of the comparison
    #[arg(long, value_name = "PATH")]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "PATH")]
    interactor: Option<PathBuf>,
    /// The convention of the checker and the interactor: testlib, kattis or cms [default: testlib]
    #[arg(long, value_name = "STYLE")]
    checker_style: Option<CheckerProtocol>,
    /// The points that the checker gives for a perfect output [default: 1]
    #[arg(long, value_name = "N")]
    checker_points: Option<Points>,
    /// CPU time for the checker or the interactor [default: 10s]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    checker_time_limit: Option<Time>,
    /// The most runs on one case, each on an input that the checker wrote [default: 1]
    #[arg(long, value_name = "N")]
    passes: Option<Passes>,
    /// Solutions read this file, not stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<FileName>,
    /// Solutions write this file, not stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<FileName>,
    /// A folder with headers, such as testlib.h; may be repeated
    #[arg(long, value_name = "DIR")]
    include_dir: Vec<PathBuf>,
}

impl SettingFlags {
    /// Paths start at `here`.
    pub fn overrides(&self, here: &Path) -> Overrides {
        let whole = |path: &PathBuf| here.join(path);
        Overrides {
            settings: self.settings(),
            judging: JudgingSettings {
                protocol: self.checker_style,
                points: self.checker_points,
                passes: self.passes,
                time_limit: self.checker_time_limit,
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                include_dirs: self.include_dir.iter().map(whole).collect(),
            },
            checker: self.checker.as_ref().map(whole),
            interactor: self.interactor.as_ref().map(whole),
            ..Overrides::default()
        }
    }

    fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            wall_limit: self.wall_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            raw: self.raw.then_some(true),
            encoding: self.encoding,
            ..Settings::default()
        }
    }
}

pub fn definition() -> clap::Command {
    let is_refused = |flag: &clap::Arg| {
        let name = format!("--{}", flag.get_long().unwrap_or_default());
        output::FOR_GRADES.contains(&&*name)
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
