//! The groups of flags that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice, ValueEnum};

use super::shard;
use crate::load::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
use crate::model::{
    CheckerProtocol, Encoding, Mode, RunnerKind, SandboxMode, Shard, Size, Time, Tolerance, Trust,
};
use crate::report::export::Format;

const MAX_JOBS: i64 = 1024;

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
    pub reports: ReportFlags,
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

pub const FOR_GRADES: [&str; 3] = ["--csv", "--gradescope", "--feedback"];

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Reports; one PATH may be `-`, for stdout")]
pub struct ReportFlags {
    /// Everything, for scripts and for `merge`
    #[arg(long, value_name = "PATH")]
    json: Option<PathBuf>,
    /// JUnit XML, for GitLab and Jenkins
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// A summary, for a job or a pull request
    #[arg(long, value_name = "PATH")]
    pub markdown: Option<PathBuf>,
    /// One page with the matrix, the diffs and a plot of times
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    /// A gradebook, with a row for each student
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Gradescope's results.json, for one submission
    #[arg(long, value_name = "PATH")]
    pub gradescope: Option<PathBuf>,
    /// A page for each student, in this folder
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
    /// Explain failures in hidden suites too, though never for --feedback or --gradescope
    #[arg(long)]
    pub show_hidden: bool,
    /// Pass with at least N points; a failing suite that has no points still fails
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub min_score: Option<Points>,
}

impl ReportFlags {
    /// JSON is last, so that it can tell of a report that was not written.
    pub fn files(&self) -> impl Iterator<Item = (Format, &Path)> {
        let all = [
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
            (Format::Gradescope, &self.gradescope),
            (Format::Json, &self.json),
        ];
        all.into_iter()
            .filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    /// Each with its flag.
    pub fn paths(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = self.files().map(|(format, path)| (format.flag(), path));
        files.chain(
            self.feedback
                .as_deref()
                .map(|folder| ("--feedback", folder)),
        )
    }

    /// The first flag that needs the whole of each score.
    pub fn needs_scores(&self) -> Option<&'static str> {
        self.gives_grades()
            .or(self.min_score.map(|_| "--min-score"))
    }

    pub fn gives_grades(&self) -> Option<&'static str> {
        self.paths()
            .map(|(flag, _)| flag)
            .find(|flag| FOR_GRADES.contains(flag))
    }

    pub fn shows_inputs(&self) -> bool {
        self.html.is_some() || self.feedback.is_some()
    }
}
