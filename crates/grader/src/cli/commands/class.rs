//! `grader class`: grades a whole class, from the download of a course's site to the grades for it.

use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::flags::RunFlags;
use crate::cli::pipeline::{Mode, Pipeline};
use crate::cli::roster_flags::RosterFlags;
use crate::cli::session::catch_signals;
use crate::cli::watch::{WatchSession, Watched};
use crate::load::{ClassRequest, Project};
use crate::model::{Diagnostic, Status, Trust};

#[derive(Args)]
pub struct Flags {
    /// A download from Moodle or Canvas, or a folder with an entry for each student
    #[arg(value_name = "SUBMISSIONS")]
    submissions: PathBuf,
    /// A problem of the assignment; may be repeated [default: all]
    #[arg(long, value_name = "ID")]
    problem: Vec<String>,
    #[command(flatten)]
    roster: RosterFlags,
    /// Grade only this student, and show what failed; may be repeated
    #[arg(long, value_name = "NAME")]
    student: Vec<String>,
    /// A folder or zip with cases, a package or a contest.
    ///
    /// By default, the problems are those of the project.
    #[arg(short, long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// The language of the sources, such as pypy.
    ///
    /// By default, the extension of the files decides.
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    language: Option<String>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn class(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut overrides = context.overrides(&flags.run.work.settings)?;
    if !flags.run.trusted {
        overrides.trust = Trust::Untrusted;
    }
    let absolute = |path: &PathBuf| PathBuf::from_iter(context.here.join(path).components());
    let (path, data) = (
        absolute(&flags.submissions),
        flags.data.as_ref().map(absolute),
    );
    if let Some(watch_session) = WatchSession::current() {
        watch_session.add([Watched::Tree(path.clone())]);
    }
    let request = flags.roster.add_to(flags.run.reports.request());
    let reports = Vec::from_iter(request.paths().map(|(_, path)| absolute(&path.to_owned())));
    let inputs = [&flags.submissions]
        .into_iter()
        .chain(&flags.data)
        .chain(&flags.roster.roster);
    let pipeline = Pipeline {
        context,
        flags: &flags.run,
        request,
        mode: Mode::Class,
        rerun: None,
        inputs: inputs.collect(),
    };
    let roster = flags.roster.roster.as_ref().map(absolute);
    pipeline.run(|| {
        // Unpacking a large class takes a while, and must leave no draft behind.
        if let Err(error) = catch_signals() {
            return Project::failed(vec![error]);
        }
        ClassRequest {
            path: &path,
            roster: flags.roster.request(roster.as_deref()),
            problems: &flags.problem,
            students: &flags.student,
            data: data.as_deref(),
            language: flags.language.as_deref(),
            reports: &reports,
            flags: &overrides,
            root: context.root.as_deref().ok(),
            here: &context.here,
            cache: &context.cache,
        }
        .load()
    })
}
