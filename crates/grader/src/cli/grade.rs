//! What `run` and `test` share: build, judge, report.

use std::env;
use std::path::{Path, PathBuf};

use super::Context;
use super::args::RunFlags;
use super::destination::Destination;
use crate::build::{self, Programs};
use crate::exec::{Launcher, Private, interrupt, machine};
use crate::judge::{self, Keeper, Plan};
use crate::load::Project;
use crate::model::{Diagnostic, Report, Size, Source, Status, text};
use crate::report::{self, Progress, Rerun};

/// About what a compiler needs.
const BUILD_MEMORY: Size = Size::mib(1024);

/// The reports are checked before `load` is called.
pub fn grade(
    context: &Context,
    flags: &RunFlags,
    rerun: &Rerun,
    load: impl FnOnce() -> Project,
) -> Result<Status, Diagnostic> {
    let json = flags
        .json
        .as_ref()
        .map(|path| Destination::new(context, "--json", path))
        .transpose()?;
    let project = load();
    interrupt::catch().map_err(|cause| {
        Diagnostic::new(format!("cannot catch signals: {}", text::reason(&cause)))
    })?;
    let mut report = Report {
        errors: project.errors.clone(),
        warnings: project.warnings.clone(),
        notes: project.notes.clone(),
        skipped: project.skipped.clone(),
        ..Report::default()
    };
    let prepared = match judge::sources(&project.problems).next() {
        Some(_) => prepare(context, flags, &project, &mut report)
            .map_err(|error| report.errors.push(error))
            .ok(),
        None => None,
    };
    if let Some((launcher, programs)) = &prepared {
        run(
            context,
            flags,
            Plan::new(&project.problems, programs),
            launcher,
            &mut report,
        );
    }
    report.interrupt = interrupt::received();
    publish(context, &mut report, json, rerun);
    Ok(report.status())
}

/// Sets up the sandbox, and builds every program.
fn prepare<'a>(
    context: &Context,
    flags: &RunFlags,
    project: &'a Project,
    report: &mut Report,
) -> Result<(Launcher, Programs<'a>), Diagnostic> {
    let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
    let own_folders = [
        context.root.as_deref().ok(),
        context.cache_folder.as_deref(),
        target.as_deref(),
    ];
    let private = Private::new(
        &own_folders.into_iter().flatten().collect::<Vec<&Path>>(),
        &project.problems,
    );
    let launcher = super::launcher(&flags.runner, &private)?;
    report.conditions = Some(launcher.conditions().clone());
    report.warnings.extend(super::shortfall(&launcher)?);
    let allow_read = flags
        .allow_read
        .iter()
        .map(|path| context.existing("--allow-read", path));
    let allow_read = allow_read.collect::<Result<Vec<_>, _>>()?;

    let solutions = project
        .problems
        .iter()
        .flat_map(|problem| &problem.solutions);
    let compiled =
        solutions.filter(|solution| matches!(solution.source, Source::Crate(_) | Source::Code(_)));
    let names: Vec<&str> = compiled.map(|solution| solution.name.as_str()).collect();
    let _progress =
        (!names.is_empty()).then(|| Progress::building(context.console, &names.join(", ")));
    let options = build::Options {
        languages: &project.languages,
        private: &private,
        cache: &context.cache,
        conditions: launcher.conditions(),
        limit: flags.build_limit,
        jobs: jobs(flags, BUILD_MEMORY),
        sanitize: flags.sanitize,
        allow_read: &allow_read,
    };
    let programs = build::build_all(judge::sources(&project.problems), &options);
    Ok((launcher, programs))
}

fn jobs(flags: &RunFlags, memory_each: Size) -> usize {
    flags
        .jobs
        .map_or_else(|| machine::jobs_that_fit(memory_each), usize::from)
}

fn run<'a>(
    context: &Context,
    flags: &RunFlags,
    plan: Plan<'a>,
    launcher: &Launcher,
    report: &mut Report<'a>,
) {
    let memory = plan.largest_memory_limit();
    if let Some(ceiling) =
        machine::stack_ceiling().filter(|&ceiling| cfg!(target_os = "linux") && ceiling < memory)
    {
        let warning = Diagnostic::new(format!(
            "this shell caps the stack at {ceiling}, so deep recursion may crash"
        ));
        report
            .warnings
            .push(warning.help("use a shell in which `ulimit -Hs` is unlimited"));
    }
    let progress = Progress::running(context.console, plan.job_count());
    let options = judge::Options {
        jobs: jobs(flags, memory),
        fail_fast: flags.fail_fast,
        keeper: &Keeper::new(context.cache_folder.clone()),
        on_case: &|result| progress.case_ended(result),
    };
    let judged = judge::run(&plan, launcher, &options);
    plan.finish(judged, report);
}

fn publish(context: &Context, report: &mut Report, json: Option<Destination>, rerun: &Rerun) {
    let console = context.console;
    if !matches!(json, Some(Destination::Stdout)) {
        let printed = console.print(&report::results(report, console, rerun));
        report.errors.extend(printed.err());
    }
    if let Some(destination) = json {
        let root = context.root.as_ref().unwrap_or(&context.here);
        let rendered =
            report::json::render(report, root).map_err(|cause| Diagnostic::new(cause.to_string()));
        report.errors.extend(
            rendered
                .and_then(|text| destination.write(&text, console))
                .err(),
        );
    }
    console.complain(&report.warnings, &report.errors);
}
