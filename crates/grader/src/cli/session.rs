//! Sets up the sandbox, the builder and the progress bar for a command.

use std::env;
use std::mem::take;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::flags::{RunnerFlags, WorkFlags};
use crate::author::{self, Toolset};
use crate::build::{self, Builder};
use crate::exec::{HiddenPaths, Launcher, Purpose, interrupt, machine};
use crate::judge::{SavedOutputs, Session};
use crate::load::{Project, ToolsetRequest};
use crate::model::{Diagnostic, SandboxMode, Size, Source, Status, Trust, text};
use crate::report::{self, Progress};

/// About what a compiler needs.
const BUILD_MEMORY: Size = Size::mib(1024);

pub fn catch_signals() -> Result<(), Diagnostic> {
    interrupt::catch()
        .map_err(|cause| Diagnostic::new(format!("cannot catch signals: {}", text::reason(&cause))))
}

pub fn with_session<T>(
    context: &Context,
    flags: &WorkFlags,
    project: &mut Project,
    work: impl FnOnce(&mut Project, &Session, &Progress) -> T,
) -> Result<T, Diagnostic> {
    catch_signals()?;
    let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
    let own_folders = [
        context.root.as_deref().ok(),
        context.cache_folder.as_deref(),
        target.as_deref(),
    ];
    let own_folders: Vec<&Path> = own_folders.into_iter().flatten().collect();
    let mut hidden_paths = HiddenPaths::new(
        &own_folders,
        &project.problems,
        &take(&mut project.data),
        project.archive.as_deref(),
    );
    if project.trust == Trust::Untrusted {
        let mut needed: Vec<PathBuf> = own_folders.iter().map(PathBuf::from).collect();
        needed.extend(
            [context.here.clone(), env::temp_dir()]
                .into_iter()
                .chain(env::home_dir()),
        );
        needed.extend(flags.allow_read.iter().map(|path| context.here.join(path)));
        for solution in project
            .problems
            .iter()
            .flat_map(|problem| &problem.solutions)
        {
            if let Source::Command(command) = &solution.source {
                needed.extend(command.words.iter().map(|word| command.base.join(word)));
            }
        }
        hidden_paths.cover_data(&needed);
    }
    let launcher = launcher(&flags.runner, &hidden_paths)?;
    project.diagnostics.warnings.extend(shortfall(&launcher)?);
    let allow_read = flags
        .allow_read
        .iter()
        .map(|path| context.existing("--allow-read", path));
    let allow_read = allow_read.collect::<Result<Vec<_>, _>>()?;

    let (languages, progress) = (take(&mut project.languages), Progress::new(context.console));
    let jobs = flags.jobs.map(usize::from);
    let builder = Builder::new(build::Options {
        languages: &languages,
        hidden_paths: &hidden_paths,
        cache: &context.cache,
        sandbox_status: launcher.sandbox_status().clone(),
        limit: flags.build_limit,
        jobs: jobs.unwrap_or_else(|| machine::jobs_that_fit(BUILD_MEMORY)),
        trust: project.trust,
        sanitize: flags.sanitize,
        allow_read: &allow_read,
    });
    let saved_outputs = SavedOutputs::new(context.cache_folder.clone());
    Ok(work(
        project,
        &Session {
            launcher: &launcher,
            builder,
            saved_outputs,
            jobs,
            progress: &progress,
        },
        &progress,
    ))
}

/// Builds a workshop's programs, and does `work` with them. An interrupt outranks what it says.
pub fn with_toolset(
    context: &Context,
    flags: &WorkFlags,
    request: ToolsetRequest,
    work: impl FnOnce(&Toolset, &Progress) -> Result<Status, Diagnostic>,
) -> Result<Status, Diagnostic> {
    let mut project = request.load();
    let Some(problem) = project.problems.first().cloned() else {
        context
            .console
            .print_diagnostics(&[], &project.diagnostics.errors);
        return Ok(Status::Error);
    };
    let ended = with_session(context, flags, &mut project, |_, session, progress| {
        let programs = session.build(author::sources(&problem));
        work(
            &Toolset {
                problem: &problem,
                programs: &programs,
                session,
            },
            progress,
        )
    })?;
    context
        .console
        .print_diagnostics(&project.diagnostics.warnings, &[]);
    interrupt::received().map_or(ended, |signal| Ok(Status::Interrupted(signal)))
}

pub fn launcher(flags: &RunnerFlags, hidden_paths: &HiddenPaths) -> Result<Launcher, Diagnostic> {
    Launcher::new(flags.kind(), flags.sandbox(), Purpose::Judging, hidden_paths).map_err(|cause| {
        Diagnostic::new(format!("cannot run solutions: {}", text::reason(&cause))).help(
            "they need a writable temporary folder (TMPDIR), and Linux with /proc or else `--runner portable`",
        )
    })
}

/// A warning if the runner gives less than was asked for; an error under `--sandbox strict`.
pub fn shortfall(launcher: &Launcher) -> Result<Option<Diagnostic>, Diagnostic> {
    let sandbox_status = launcher.sandbox_status();
    match report::sandbox_warning(sandbox_status) {
        Some(words) if sandbox_status.sandbox == SandboxMode::Strict => Err(Diagnostic::new(words)
            .help("`--sandbox strict` needs all of the sandbox; `auto` runs with what there is")),
        words => Ok(words.map(Diagnostic::new)),
    }
}
