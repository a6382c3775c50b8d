//! The groups of flags that several commands share.
//!
//! A flag's doc comment is its help: `-h` shows the first paragraph, and `--help` all of them.
//! The groups have plain comments, because clap would take a doc comment for a command's summary.

use std::env;
use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice, ValueEnum, value_parser};

use super::report_files::ReportFiles;
use super::shard;
use crate::load::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
use crate::model::{
    CheckerProtocol, Define, Encoding, MacroName, Macros, Mode, RunnerKind, SandboxMode, Shard,
    Size, Time, Tolerance, Trust,
};
use crate::report::export::JSON;
use crate::report::output::ReportRequest;
use crate::report::{Console, Detail};

const MAX_JOBS: i64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct GlobalFlags {
    /// Act as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// List every case
    #[arg(short, long, global = true, overrides_with = "quiet")]
    verbose: bool,
    /// Print only the total, warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    #[arg(hide_short_help = true)]
    color: ColorChoice,
}

impl GlobalFlags {
    pub fn console(&self) -> Console {
        let colour = match self.color {
            ColorChoice::Auto => None,
            choice => Some(choice == ColorChoice::Always),
        };
        let detail = match (self.quiet, self.verbose) {
            (true, _) => Detail::Quiet,
            (_, true) => Detail::Verbose,
            _ => Detail::Normal,
        };
        Console::new(colour, detail, env::current_dir().unwrap_or_default())
    }
}

#[derive(Args, Default)]
pub struct Filters {
    /// A problem, suite or case, such as turron/TestD.
    ///
    /// `turron` selects a problem, `turron/TestD` a suite, and `turron/TestD/max` a case. A path
    /// under testdata/ works too.
    #[arg(value_name = "FILTER")]
    pub filters: Vec<PathBuf>,
}

// The flags of `run`, `test` and `verify`.
#[derive(Args)]
pub struct RunFlags {
    /// Show each case's whole input, output and stderr.
    ///
    /// Cases that pass are shown too, and an interactive case with its whole dialogue. Hidden
    /// suites stay hidden. No earlier result is reused, and report files do not change.
    #[arg(long)]
    pub full: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Do not exit with 2 just because something could not be checked here, such as a solution in
    /// a language that is not installed
    #[arg(long)]
    pub allow_unchecked: bool,
    /// Grade only part I of N, such as 1/3.
    ///
    /// `auto` takes I and N from a Slurm job array, or from a GitLab job with `parallel`.
    #[arg(long, value_name = "I/N", value_parser = shard::parse, conflicts_with = "watch")]
    pub shard: Option<Shard>,
    /// Reuse earlier results where nothing has changed.
    ///
    /// A result is reused if the program, the input, the answer, the checker, the limits and the
    /// grader are all the same.
    #[arg(long)]
    pub cached: bool,
    /// Treat the solutions as other people's code.
    ///
    /// Each solution can use only its own files, and the files that you provide for it. This is
    /// the default for `test` with --csv, --feedback or --gradescope.
    #[arg(long)]
    pub untrusted: bool,
    /// Treat the solutions as your own code, even with --csv, --feedback or --gradescope
    #[arg(long, conflicts_with = "untrusted")]
    pub trusted: bool,
    /// Grade again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub work: WorkFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

// The flags of every command that builds and runs programs.
#[derive(Args, Default)]
pub struct WorkFlags {
    /// How many cases to run at once.
    ///
    /// The default is as many as the cores and the memory allow.
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,
    /// Time limit for a build [default: 1min, or 10min for your own Cargo packages]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub build_limit: Option<Time>,
    /// Build with run-time checks.
    ///
    /// C and C++ get the address and undefined-behaviour sanitizers. Rust gets overflow checks.
    #[arg(long)]
    pub sanitize: bool,
    #[command(flatten)]
    pub macros: MacroFlags,
    /// Let solutions read this file or folder.
    ///
    /// Test data inside the folder stays unreadable. This flag may be repeated.
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    #[command(flatten)]
    pub runner: RunnerFlags,
    #[command(flatten)]
    pub settings: SettingFlags,
}

// The flags of every command that compiles a solution.
#[derive(Args, Default)]
pub struct MacroFlags {
    /// Define a macro for solutions, such as LOCAL or N=5.
    ///
    /// Rust gets it as `--cfg`, and Java as a system property. This flag may be repeated.
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    pub define: Vec<Define>,
    /// Leave out a macro that the language's settings define, such as ONLINE_JUDGE
    #[arg(short = 'U', long, value_name = "NAME")]
    undefine: Vec<MacroName>,
}

impl MacroFlags {
    pub fn macros(&self) -> Macros {
        Macros {
            defined: self.define.clone(),
            undefined: self.undefine.clone(),
        }
    }
}

#[derive(Args, Clone, Copy, Default)]
pub struct RunnerFlags {
    /// How much of the sandbox is required.
    ///
    /// `auto` uses as much of the sandbox as the system supports. `strict` requires all of it.
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: SandboxChoice,
    /// How programs are run.
    ///
    /// `auto` means `native` on Linux, and `portable` elsewhere or where `native` cannot start.
    /// `portable` has no sandbox.
    #[arg(long, value_name = "KIND", default_value = "auto")]
    runner: RunnerChoice,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum SandboxChoice {
    #[default]
    Auto,
    Strict,
    Off,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum RunnerChoice {
    #[default]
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

    /// Whether the portable runner may stand in for a native one that cannot start.
    pub fn may_fall_back(&self, trust: Trust) -> bool {
        let needs_no_sandbox = match self.sandbox {
            SandboxChoice::Auto => trust == Trust::Own,
            SandboxChoice::Strict => false,
            SandboxChoice::Off => true,
        };
        matches!(self.runner, RunnerChoice::Auto) && needs_no_sandbox
    }

    pub fn sandbox(&self) -> SandboxMode {
        match self.sandbox {
            SandboxChoice::Auto => SandboxMode::Auto,
            SandboxChoice::Strict => SandboxMode::Strict,
            SandboxChoice::Off => SandboxMode::Off,
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Settings (these override grader.toml)")]
pub struct SettingFlags {
    /// CPU time for a case, such as 2s or 500ms.
    ///
    /// A number without a unit is in seconds.
    #[arg(short, long, value_name = "TIME", allow_hyphen_values = true)]
    time_limit: Option<Time>,
    /// Wall-clock time for a case.
    ///
    /// The default is twice the time limit, plus 1s.
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    wall_limit: Option<Time>,
    /// Memory for a case, such as 256MiB or 1GiB.
    ///
    /// This limits the peak resident memory. A number without a unit is in MiB.
    #[arg(short, long, value_name = "SIZE", allow_hyphen_values = true)]
    memory_limit: Option<Size>,
    /// Maximum size of the output for a case
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    output_limit: Option<Size>,
    /// One of tokens, lines, exact or unordered.
    ///
    /// This says how an output is compared with the answer.
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Allowed error in numbers, such as 1e-6.
    ///
    /// A number is accepted if its absolute or its relative error is within the tolerance.
    #[arg(short = 'e', long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,
    /// Treat upper and lower case as equal
    #[arg(long)]
    ignore_case: bool,
    /// Use inputs and answers byte for byte.
    ///
    /// Their encoding and their line ends are not converted.
    #[arg(long)]
    raw: bool,
    /// Encoding of test data with no byte-order mark.
    ///
    /// One of utf-8 (the default), utf-16le or utf-16be.
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// A program that judges each output.
    ///
    /// It replaces the built-in comparison.
    #[arg(long, value_name = "PATH")]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "PATH")]
    interactor: Option<PathBuf>,
    /// Sources with `main`, built together with each solution.
    ///
    /// Solutions then write only functions. PATH is a file, or a folder that may hold sources in
    /// C, C++, Java, Python and Rust.
    #[arg(long, value_name = "PATH")]
    driver: Option<PathBuf>,
    /// Protocol of the checker and the interactor.
    ///
    /// One of testlib (the default), kattis or cms.
    #[arg(long, value_name = "STYLE")]
    checker_style: Option<CheckerProtocol>,
    /// Points that the checker gives for a perfect output [default: 1]
    #[arg(long, value_name = "N")]
    checker_points: Option<Points>,
    /// CPU time for the checker or the interactor [default: 10s]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    checker_time_limit: Option<Time>,
    /// Maximum runs on one case [default: 1].
    ///
    /// Each run after the first reads an input that the checker wrote.
    #[arg(long, value_name = "N")]
    passes: Option<Passes>,
    /// Solutions read this file instead of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<FileName>,
    /// Solutions write this file instead of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<FileName>,
    /// A folder with headers, such as testlib.h.
    ///
    /// This flag may be repeated.
    #[arg(long, value_name = "DIR")]
    pub include_dir: Vec<PathBuf>,
}

impl SettingFlags {
    /// The settings that the flags override. Relative paths are resolved from `here`.
    pub fn overrides(&self, here: &Path) -> Overrides {
        let absolute = |path: &PathBuf| here.join(path);
        Overrides {
            settings: Settings {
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
            },
            judging: JudgingSettings {
                protocol: self.checker_style,
                points: self.checker_points,
                passes: self.passes,
                time_limit: self.checker_time_limit,
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                include_dirs: self.include_dir.iter().map(absolute).collect(),
                ..JudgingSettings::default()
            },
            checker: self.checker.as_ref().map(absolute),
            interactor: self.interactor.as_ref().map(absolute),
            driver: self.driver.as_ref().map(absolute),
            ..Overrides::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reports (one PATH may be `-`, for stdout)")]
pub struct ReportFlags {
    #[command(flatten)]
    files: ReportFiles,
    /// A feedback page for each student, in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Explain failures in hidden suites too.
    ///
    /// They are never explained in the reports of --feedback and --gradescope.
    #[arg(long)]
    show_hidden: bool,
    /// Pass if the score is at least N points.
    ///
    /// A failure in a suite that has no points still fails the run.
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    min_score: Option<Points>,
}

impl ReportFlags {
    pub fn request(&self) -> ReportRequest {
        let mut files = self.files.0.clone();
        // JSON is written last, so that it can record an error in writing another report.
        files.sort_by_key(|(format, _)| *format == JSON);
        ReportRequest {
            files,
            feedback: self.feedback.clone(),
            show_hidden: self.show_hidden,
            min_score: self.min_score.map(|Points(points)| points),
        }
    }
}
