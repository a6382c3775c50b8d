//! Sets up the sandbox, the builder and the progress bar for a command.

use std::env;
use std::mem::take;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::flags::{RunnerFlags, WorkFlags};
use crate::author::{self, Toolset};
use crate::build::{self, Builder};
use crate::exec::{HiddenPaths, Launcher, Purpose, Scratch, interrupt, machine};
use crate::judge::{SavedOutputs, Session};
use crate::load::{Project, ToolsetRequest};
use crate::model::{
    Diagnostic, Diagnostics, RunnerKind, SandboxMode, Size, Source, Status, Trust, text,
};
use crate::report::{self, Detail, Progress};

/// Roughly the memory that a compiler needs.
const BUILD_MEMORY: Size = Size::mib(1024);

pub fn catch_signals() -> Result<(), Diagnostic> {
    interrupt::catch().map_err(|cause| Diagnostic::io("cannot catch signals", &cause))
}

/// Calls `work` with a session in which the project's programs can be built and run.
pub fn with_session<T>(
    context: &Context,
    flags: &WorkFlags,
    project: &mut Project,
    work: impl FnOnce(&mut Project, &Session, &Progress) -> T,
) -> Result<T, Diagnostic> {
    catch_signals()?;
    context.mention_personal(project, context.console.detail == Detail::Verbose);
    let hidden_paths = hidden_paths(context, flags, project);
    // A package's programs may be anyone's.
    let has_package = project.problems.iter().any(|it| it.package.is_some());
    let trust = if has_package {
        Trust::Untrusted
    } else {
        project.trust
    };
    let (launcher, fallback) = launcher(&flags.runner, trust, &hidden_paths)?;
    let warning = check_sandbox(&launcher, trust)?;
    if warning.is_some() && trust == Trust::Own && !cfg!(target_os = "linux") {
        // The user can do nothing about this, so it must not fail `--deny-warnings`.
        let note = "note: this system has no sandbox";
        context.console.print_status(note);
    } else {
        project.diagnostics.warnings.extend(fallback.or(warning));
    }
    let allow_read = flags.allow_read.iter();
    let allow_read = allow_read.map(|path| context.existing_path("--allow-read", path));
    let allow_read = allow_read.collect::<Result<Vec<_>, _>>()?;

    let languages = take(&mut project.languages);
    let macros = flags.macros.macros();
    let solutions = project
        .problems
        .iter()
        .flat_map(|problem| &problem.solutions);
    let unused = build::unused_macros(&macros, solutions.map(|own| &own.source), &languages);
    project.diagnostics.warnings.extend(unused);
    let progress = Progress::new(context.console);
    let jobs = flags.jobs.map(usize::from);
    let session = Session {
        launcher: &launcher,
        builder: Builder::new(build::Options {
            languages: &languages,
            hidden_paths: &hidden_paths,
            cache: &context.cache,
            sandbox_status: launcher.sandbox_status().clone(),
            limit: flags.build_limit,
            jobs: jobs.unwrap_or_else(|| machine::jobs_that_fit(BUILD_MEMORY)),
            progress: &progress,
            trust: project.trust,
            sanitize: flags.sanitize,
            debug: false,
            macros: &macros,
            allow_read: &allow_read,
        }),
        saved_outputs: SavedOutputs::new(context.cache_folder.clone()),
        jobs,
        progress: &progress,
    };
    Ok(work(project, &session, &progress))
}

/// Builds the programs that `request` asks for, and calls `work` with them. If the user
/// interrupts, that is the result, whatever `work` returns.
pub fn with_toolset(
    context: &Context,
    flags: &WorkFlags,
    request: ToolsetRequest,
    work: impl FnOnce(&Toolset, &Progress) -> Result<Status, Diagnostic>,
) -> Result<Status, Diagnostic> {
    let console = context.console;
    let mut project = request.load();
    let Some(mut problem) = project.problems.first().cloned() else {
        let Diagnostics {
            errors, unchecked, ..
        } = project.diagnostics;
        console.print_diagnostics(&[], &[errors, unchecked].concat());
        return Ok(Status::Error);
    };
    let outcome = with_session(
        context,
        flags,
        &mut project,
        |project, session, progress| {
            if problem.package.is_some() {
                author::choose_tools(
                    &mut problem,
                    request.input,
                    session,
                    &mut project.diagnostics,
                )?;
                progress.clear();
            }
            for note in &project.diagnostics.notes {
                console.print_status(&format!("note: {note}"));
            }
            let programs = session.build(author::sources(&problem));
            let toolset = Toolset::new(&problem, &programs, session);
            let outcome = work(&toolset, progress);
            project
                .diagnostics
                .warnings
                .extend(toolset.no_answer_warning());
            outcome
        },
    )?;
    let Diagnostics {
        warnings,
        unchecked,
        ..
    } = &project.diagnostics;
    console.print_diagnostics(warnings, unchecked);
    match (interrupt::received(), outcome) {
        (Some(signal), _) => Ok(Status::Interrupted(signal)),
        (None, Ok(Status::Passed)) if !unchecked.is_empty() => Ok(Status::Error),
        (None, outcome) => outcome,
    }
}

/// The paths that the project's solutions must not read.
fn hidden_paths(context: &Context, flags: &WorkFlags, project: &mut Project) -> HiddenPaths {
    let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
    let mut own_folders: Vec<&Path> = Vec::from_iter(context.root.as_deref().ok());
    own_folders.extend(context.cache_folder.as_deref());
    own_folders.extend(target.as_deref());
    let (data, archive) = (take(&mut project.data), project.archive.as_deref());
    let problems = project.problems.iter().chain(&project.unanswered);
    let mut hidden_paths = HiddenPaths::new(&own_folders, problems, &data, archive);
    hidden_paths.add_private(&project.private);
    if project.trust == Trust::Untrusted {
        // A folder of cases is covered whole, unless it holds one of these paths.
        let mut needed: Vec<PathBuf> = own_folders.iter().map(PathBuf::from).collect();
        needed.extend([context.here.clone(), env::temp_dir()]);
        needed.extend(env::home_dir());
        needed.extend(flags.allow_read.iter().map(|path| context.here.join(path)));
        let problems = project.problems.iter();
        for solution in problems.flat_map(|problem| &problem.solutions) {
            if let Source::Command(command) = &solution.source {
                needed.extend(command.words.iter().map(|word| command.base.join(word)));
            }
        }
        hidden_paths.cover_data(&needed);
    }
    hidden_paths
}

/// The launcher, with a warning if it is the portable one only because the native one cannot start.
pub fn launcher(
    flags: &RunnerFlags,
    trust: Trust,
    hidden: &HiddenPaths,
) -> Result<(Launcher, Option<Diagnostic>), Diagnostic> {
    let start = |kind| Launcher::new(kind, flags.sandbox(), Purpose::Judging, hidden);
    let cause = match start(flags.kind()) {
        Ok(launcher) => return Ok((launcher, None)),
        Err(cause) => cause,
    };
    // No runner works without a temporary folder.
    if flags.may_fall_back(trust)
        && Scratch::new().is_ok()
        && let Ok(launcher) = start(RunnerKind::Portable)
    {
        let reason = text::reason(&cause);
        let message = format!(
            "using the portable runner, which has no sandbox, since the native one cannot start: {reason}"
        );
        return Ok((launcher, Some(Diagnostic::new(message))));
    }
    let help = "running needs a writable temporary folder (TMPDIR), and either Linux with /proc or `--sandbox off`, which allows the portable runner";
    Err(Diagnostic::io("cannot run solutions", &cause).help(help))
}

/// A warning if a part of the sandbox is missing. Under `--sandbox strict`, that is an error.
pub fn check_sandbox(launcher: &Launcher, trust: Trust) -> Result<Option<Diagnostic>, Diagnostic> {
    let status = launcher.sandbox_status();
    let help =
        "`--sandbox strict` needs the whole sandbox; `--sandbox auto` uses the parts that work";
    match report::sandbox_warning(status, trust).map(Diagnostic::new) {
        Some(error) if status.sandbox == SandboxMode::Strict => Err(error.help(help)),
        warning => Ok(warning),
    }
}
