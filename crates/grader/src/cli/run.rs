//! `grader run`: load, build, judge, report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::args::RunFlags;
use super::destination::Destination;
use super::{Context, rerun};
use crate::build::{self, Built};
use crate::exec::{interrupt, machine};
use crate::judge::{self, Keeper, Plan};
use crate::model::{CaseResult, Diagnostic, Problem, Report, Source, Status, text};
use crate::report::{self, Progress};

pub fn run(context: &Context, filters: &[PathBuf], flags: &RunFlags) -> Result<Status, Diagnostic> {
    let console = context.console;
    let json = flags
        .json
        .as_ref()
        .map(|path| Destination::new(context, "--json", path))
        .transpose()?;
    let project = context.project(flags.settings.settings(), filters);
    let root = context.root.as_ref().unwrap_or(&context.here);
    interrupt::catch().map_err(|cause| {
        Diagnostic::new(format!("cannot catch signals: {}", text::reason(&cause)))
    })?;

    let built = build(context, &project.problems, flags);
    let plan = Plan::new(&project.problems, &built);
    let mut report = Report {
        errors: project.errors,
        warnings: project.warnings,
        skipped: project.skipped,
        ..Report::default()
    };
    match grade(context, root, &plan, flags, &mut report) {
        Ok(judged) => plan.finish(judged, &mut report),
        Err(error) => report.errors.push(error),
    }
    report.interrupt = interrupt::received();

    if !matches!(json, Some(Destination::Stdout)) {
        let printed = console.print(&report::results(
            &report,
            console,
            &rerun::command(context, flags),
        ));
        report.errors.extend(printed.err());
    }
    if let Some(destination) = json {
        let rendered =
            report::json::render(&report, root).map_err(|cause| Diagnostic::new(cause.to_string()));
        report.errors.extend(
            rendered
                .and_then(|text| destination.write(&text, console))
                .err(),
        );
    }
    console.complain(&report.warnings, &report.errors);
    Ok(report.status())
}

fn build(context: &Context, problems: &[Problem], flags: &RunFlags) -> BTreeMap<Source, Built> {
    let solutions = || problems.iter().flat_map(|problem| &problem.solutions);
    let crates = solutions().filter(|solution| matches!(solution.source, Source::Crate(_)));
    let names: Vec<&str> = crates.map(|solution| solution.name.as_str()).collect();
    let _progress =
        (!names.is_empty()).then(|| Progress::building(context.console, &names.join(", ")));
    build::build_all(
        solutions().map(|solution| &solution.source),
        flags.build_limit,
    )
}

/// Runs the plan's jobs, and notes in `report` under what conditions.
fn grade<'a>(
    context: &Context,
    root: &Path,
    plan: &Plan<'a>,
    flags: &RunFlags,
    report: &mut Report,
) -> Result<Vec<CaseResult<'a>>, Diagnostic> {
    if plan.job_count() == 0 || interrupt::received().is_some() {
        return Ok(Vec::new());
    }
    let cache = super::cache_folder();
    let own_folders: Vec<&Path> = [root].into_iter().chain(cache.as_deref()).collect();
    let launcher = super::launcher(&flags.runner, &judge::private_paths(plan, &own_folders))?;
    report.conditions = Some(launcher.conditions().clone());
    report.warnings.extend(super::shortfall(&launcher)?);

    if let Some(ceiling) = machine::stack_ceiling()
        .filter(|&ceiling| cfg!(target_os = "linux") && ceiling < plan.largest_memory_limit())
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
        jobs: flags.jobs.map_or_else(
            || machine::jobs_that_fit(plan.largest_memory_limit()),
            usize::from,
        ),
        fail_fast: flags.fail_fast,
        keeper: &Keeper::new(cache),
        on_case: &|result| progress.case_ended(result),
    };
    Ok(judge::run(plan, &launcher, &options))
}
