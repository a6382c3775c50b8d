//! `grader merge`: combines the JSON reports of shards into the report of one run.

use std::fs;
use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::flags::ReportFlags;
use crate::cli::roster_flags::RosterFlags;
use crate::exec::RealPath;
use crate::judge::{ShardFile, Shards};
use crate::model::{Diagnostic, Report, SolutionResult, Status, Trust, text};
use crate::report::export::json;
use crate::report::output::{ReportRequest, ReportWriter};
use crate::support::text_file;

#[derive(Args)]
pub struct Flags {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    roster: RosterFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn merge(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let request = flags.roster.add_to(flags.reports.request());
    for (flag, path) in request.paths() {
        let path = context.here.join(path);
        if path.is_file() && read_shard(path.clone()).is_ok() {
            let error = Diagnostic::new(format!("`{flag}` would write over the report of a shard"));
            let help = format!("give `{flag}` a path of its own");
            return Err(error.path(path).help(help));
        }
    }
    let writer = context.report_writer(
        request,
        &Vec::from_iter(flags.shards.iter().chain(&flags.roster.roster)),
    )?;
    writer.remove_old_reports(&[])?;
    let published = publish_merged(context, flags, &writer);
    Ok(published.unwrap_or_else(|errors| {
        let mut report = Report::default();
        report.diagnostics.errors = errors;
        writer.publish(report, &[], None)
    }))
}

fn publish_merged(
    context: &Context,
    flags: &Flags,
    writer: &ReportWriter,
) -> Result<Status, Vec<Diagnostic>> {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in &flags.shards {
        match read_shard(context.here.join(path)) {
            Ok(file) => files.push(file),
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let trusted = files.iter().filter(|file| file.report.trust == Trust::Own);
    let trusted: Vec<String> = trusted.map(|file| file.shard.to_string()).collect();
    let (request, mut shards) = (&writer.request, Shards::new(files, context.base())?);
    let report = set_roster(context, &flags.roster, request, &mut shards)
        .and_then(|()| request.check(shards.problems(), shards.class.as_ref()))
        .and_then(|()| shards.report());
    let mut report = report.map_err(|error| vec![error])?;
    // A solution that could not be built has no score, but that leaves the others theirs.
    let is_cut_short = |result: &SolutionResult| result.was_built() && !result.is_finished();
    let has_skipped =
        report.results.iter().any(is_cut_short) && report.diagnostics.errors.is_empty();
    if request.score_flag().is_some() && has_skipped {
        let error = Diagnostic::new("the shards skipped cases, so there are no scores");
        return Err(vec![error.help("run the shards without --fail-fast")]);
    }
    if request.grade_flag().is_some() && !trusted.is_empty() {
        let risk = "a submission could use files that are not its own";
        let message = format!(
            "these shards ran as trusted, so {risk}: {}",
            trusted.join(", ")
        );
        let warning = Diagnostic::new(message).help("for a class, give every shard --untrusted");
        report.diagnostics.warnings.push(warning);
    }
    Ok(writer.publish(report, shards.problems(), None))
}

/// `--roster` replaces the roster that the shards were given. No report may be written over that one.
fn set_roster(
    context: &Context,
    flags: &RosterFlags,
    request: &ReportRequest,
    shards: &mut Shards,
) -> Result<(), Diagnostic> {
    let ids = Vec::from_iter(shards.problems().iter().map(|problem| problem.id.clone()));
    let path = flags.roster.as_ref().map(|path| context.here.join(path));
    let Some(class) = &mut shards.class else {
        let error = Diagnostic::new("`--roster` is for the shards of `grader class`");
        return path.map_or(Ok(()), |_| {
            Err(error.help("run the shards with `grader class`"))
        });
    };
    let real = |path: PathBuf| path.real_path().ok();
    let stored = class
        .roster
        .as_ref()
        .and_then(|it| real(context.base().join(&it.path)));
    for (flag, report) in request.paths() {
        if stored.is_some() && stored == real(context.here.join(report)) {
            let error = Diagnostic::new(format!("`{flag}` would write over the roster"));
            return Err(error
                .maybe_path(stored)
                .help(format!("give `{flag}` a path of its own")));
        }
    }
    if let Some(roster) = flags.request(path.as_deref()) {
        class.roster = Some(roster.read(&ids)?);
    }
    Ok(())
}

fn read_shard(path: PathBuf) -> Result<ShardFile, Diagnostic> {
    let bytes = match fs::metadata(&path) {
        Ok(metadata) if !metadata.is_file() => Err("this is not a file".to_owned()),
        _ => fs::read(&path).map_err(|cause| format!("cannot read this: {}", text::reason(&cause))),
    };
    let help = "name the files that were written by runs with `--shard I/N --json PATH`";
    let parsed = bytes.and_then(|bytes| json::read_shard(&text_file::clean(&bytes)));
    let (shard, report) = parsed.map_err(|why| Diagnostic::new(why).path(&path).help(help))?;
    Ok(ShardFile {
        path,
        shard,
        report,
    })
}
