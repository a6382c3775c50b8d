//! `grader merge`

use std::fs;
use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::output::Reports;
use crate::judge::{ShardFile, Shards};
use crate::model::{Diagnostic, Diagnostics, Report, Status, Trust, text};
use crate::report::export::json;
use crate::support::text_file;

#[derive(Args)]
#[group(skip)]
pub struct Flags {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    reports: crate::cli::flags::ReportFlags,
}

pub fn merge(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    for (flag, path) in flags.reports.paths() {
        let path = context.here.join(path);
        if path.is_file() && read(path.clone()).is_ok() {
            let error = Diagnostic::new(format!("`{flag}` would write over the report of a shard"));
            return Err(error
                .path(path)
                .help(format!("give `{flag}` a path of its own")));
        }
    }
    let reports = Reports::open(context, &flags.reports, &flags.shards)?;
    reports.make_way(&[])?;
    let refuse = |errors| {
        reports.publish(
            Report {
                diagnostics: Diagnostics::from_errors(errors),
                ..Report::default()
            },
            &[],
            None,
        )
    };
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in &flags.shards {
        read(context.here.join(path))
            .map_or_else(|error| errors.push(error), |file| files.push(file));
    }
    if !errors.is_empty() {
        return Ok(refuse(errors));
    }
    let trusted = files.iter().filter(|file| file.report.trust == Trust::Own);
    let trusted: Vec<String> = trusted.map(|file| file.shard.to_string()).collect();
    let shards = match Shards::new(files, context.base()) {
        Ok(shards) => shards,
        Err(errors) => return Ok(refuse(errors)),
    };
    Ok(
        match reports
            .suit(shards.problems())
            .and_then(|()| shards.report())
        {
            Ok(report)
                if flags.reports.needs_scores().is_some()
                    && !report.is_complete()
                    && report.diagnostics.errors.is_empty() =>
            {
                refuse(vec![
                    Diagnostic::new("the shards skipped cases, so there are no scores")
                        .help("run them without --fail-fast"),
                ])
            }
            Ok(mut report) => {
                if flags.reports.gives_grades().is_some() && !trusted.is_empty() {
                    let warning = Diagnostic::new(format!(
                        "these shards ran as trusted, so a submission could use files that are not its own: {}",
                        trusted.join(", ")
                    ));
                    report
                        .diagnostics
                        .warnings
                        .push(warning.help("for a class, give every shard --untrusted"));
                }
                reports.publish(report, shards.problems(), None)
            }
            Err(error) => refuse(vec![error]),
        },
    )
}

fn read(path: PathBuf) -> Result<ShardFile, Diagnostic> {
    let bytes = match fs::metadata(&path) {
        Ok(found) if !found.is_file() => Err("this is not a file".to_owned()),
        _ => fs::read(&path).map_err(|cause| format!("cannot read this: {}", text::reason(&cause))),
    };
    match bytes.and_then(|bytes| json::read_shard(&text_file::clean(&bytes))) {
        Ok((shard, report)) => Ok(ShardFile {
            path,
            shard,
            report,
        }),
        Err(why) => Err(Diagnostic::new(why)
            .path(path)
            .help("give the files that runs with `--shard I/N --json PATH` wrote")),
    }
}
