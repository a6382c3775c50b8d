//! The commands, one short file each, and what they share.

mod args;
mod commands;
mod help;
mod output;
mod pipeline;
mod rerun;
mod session;
mod shard;
mod watch;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ColorChoice;
use etcetera::BaseStrategy;

use self::args::{Command, Global, RunnerFlags, SettingFlags};
use self::commands::{
    add, clean, describe, doctor, generate, list, listen, merge, run, scaffold, shrink, stress,
    test, verify,
};
use crate::exec::{HiddenPaths, Launcher, Purpose};
use crate::load::{self, Overrides, ProblemResolver, Project};
use crate::model::{Diagnostic, SandboxMode, Status, nearest, text};
use crate::report::{self, Console, Detail};
use crate::support::cache::Cache;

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
        Command::Completions { shell } => describe::completions(&context, shell),
        Command::Man => describe::man(&context),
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

struct Context<'a> {
    console: &'a Console,
    /// The current folder, or the one that `-C` names.
    here: PathBuf,
    /// The project's folder.
    root: Result<PathBuf, Diagnostic>,
    cache_folder: Option<PathBuf>,
    cache: Cache,
}

impl<'a> Context<'a> {
    fn new(console: &'a Console, global: &Global) -> Result<Self, Diagnostic> {
        let folder = global.directory.as_deref().unwrap_or(Path::new("."));
        // Entering it resolves it as the system does. We go back, so that other
        // relative paths in the environment keep their meaning.
        let here = env::set_current_dir(folder)
            .and_then(|()| env::current_dir())
            .map_err(|cause| {
                let error = Diagnostic::new(format!(
                    "cannot enter this folder: {}",
                    text::reason(&cause)
                ));
                error.path(folder).help("give -C the folder of a project")
            })?;
        let _ = env::set_current_dir(&console.here);
        let cache_folder = cache_folder();
        Ok(Self {
            console,
            root: load::find_root(&here),
            here,
            cache: Cache::new(cache_folder.as_deref()),
            cache_folder,
        })
    }

    /// The whole path of the value of `flag`.
    fn existing(&self, flag: &str, path: &Path) -> Result<PathBuf, Diagnostic> {
        let whole = self.here.join(path);
        match whole.metadata() {
            Ok(_) => Ok(whole),
            Err(cause) => Err(Diagnostic::unreadable(whole, &cause)
                .help(format!("give `{flag}` the path of a file or a folder"))),
        }
    }

    /// Where the paths in reports start.
    fn base(&self) -> &Path {
        self.root.as_ref().unwrap_or(&self.here)
    }

    fn overrides(&self, flags: &SettingFlags) -> Result<Overrides, Diagnostic> {
        let overrides = flags.overrides(&self.here);
        for folder in &overrides.judging.include_dirs {
            self.existing("--include-dir", folder)?;
        }
        Ok(overrides)
    }

    fn project(&self, flags: &Overrides, filters: &[PathBuf]) -> Project {
        match &self.root {
            Ok(root) => Project::load(root, &self.here, flags, filters),
            Err(error) => Project::failed(vec![error.clone()]),
        }
    }

    fn resolver<'w>(
        &'w self,
        flags: &'w Overrides,
        problem: Option<&'w str>,
    ) -> ProblemResolver<'w> {
        ProblemResolver {
            root: self.root.as_deref().ok(),
            here: &self.here,
            flags,
            problem,
            solution: None,
            input: None,
            saves_in: None,
            helpers: [None; 3],
            uses_generator: false,
            uses_reference: true,
            other_suites: &[],
        }
    }

    /// Whether `word` is a problem's name, or starts with one as a filter does.
    fn names_problem(&self, word: &Path) -> bool {
        let first = word.iter().next().map(text::name).unwrap_or_default();
        self.root
            .as_ref()
            .is_ok_and(|root| load::problem_ids(root).contains(&first))
    }
}

/// `$GRADER_CACHE`, else a folder in the user's cache.
fn cache_folder() -> Option<PathBuf> {
    match env::var_os("GRADER_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("grader"),
        ),
    }
}

fn launcher(flags: &RunnerFlags, hidden_paths: &HiddenPaths) -> Result<Launcher, Diagnostic> {
    Launcher::new(flags.kind(), flags.sandbox(), Purpose::Judging, hidden_paths).map_err(|cause| {
        Diagnostic::new(format!("cannot run solutions: {}", text::reason(&cause))).help(
            "they need a writable temporary folder (TMPDIR), and Linux with /proc or else `--runner portable`",
        )
    })
}

/// A warning if the runner gives less than was asked for; an error under `--sandbox strict`.
fn shortfall(launcher: &Launcher) -> Result<Option<Diagnostic>, Diagnostic> {
    let sandbox_status = launcher.sandbox_status();
    match report::sandbox_warning(sandbox_status) {
        Some(words) if sandbox_status.sandbox == SandboxMode::Strict => Err(Diagnostic::new(words)
            .help("`--sandbox strict` needs all of the sandbox; `auto` runs with what there is")),
        words => Ok(words.map(Diagnostic::new)),
    }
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
