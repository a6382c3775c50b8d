//! The steps that `run`, `test`, `class` and `verify` share: load, build, judge and report.

use std::mem::take;
use std::path::PathBuf;

use super::context::Context;
use super::flags::RunFlags;
use super::session::{catch_signals, with_session};
use super::watch::{self, WatchSession, Watched};
use crate::author;
use crate::build::Role;
use crate::exec::interrupt;
use crate::judge::{self, CacheRequest, Session};
use crate::load::{self, Project};
use crate::model::{Class, Diagnostic, Fingerprint, Macros, Problem, Report, Status, Trust};
use crate::report::output::{ReportRequest, ReportWriter};
use crate::report::{Detail, Progress, Rerun, results};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// `run` and `test` grade solutions.
    Grade,
    /// `class` grades students.
    Class,
    /// `verify` checks the problems themselves.
    Verify { deny_warnings: bool },
}

impl Mode {
    fn is_verify(self) -> bool {
        matches!(self, Self::Verify { .. })
    }
}

pub struct Pipeline<'a> {
    pub context: &'a Context<'a>,
    pub flags: &'a RunFlags,
    pub mode: Mode,
    pub request: ReportRequest,
    pub rerun: Option<Rerun>,
    /// The solutions, cases and packages that the command line names.
    pub inputs: Vec<&'a PathBuf>,
}

impl Pipeline<'_> {
    /// Checks the flags and the destinations of the reports, and only then calls `load`.
    pub fn run(&self, load: impl FnOnce() -> Project) -> Result<Status, Diagnostic> {
        let Self { context, flags, .. } = *self;
        let watch_session = WatchSession::current();
        if flags.watch && watch_session.is_none() {
            return watch::watch(context, &self.request);
        }
        check_flags(flags, &self.request, self.mode)?;
        let mut inputs = self.inputs.clone();
        let readable = flags.work.allow_read.iter();
        inputs.extend(readable.filter(|path| context.here.join(path).is_file()));
        let writer = context.report_writer(self.request.clone(), &inputs)?;
        if flags.full && writer.takes_stdout() {
            let error =
                Diagnostic::new("`--full` cannot be used with a report that goes to stdout");
            return Err(error.help("write the report to a file"));
        }
        let mut project = load();
        if !self.runs_unanswered(&project, &writer) {
            project.unanswered.clear();
        }
        writer.remove_old_reports(&project.problems)?;
        if let Some(watch_session) = &watch_session {
            watch_session.add_project(context, &project);
        }
        if project.has_inputs() {
            let grade = |project: &mut _, session: &Session, progress: &Progress| {
                self.grade(project, session, progress, &writer)
            };
            let checked = if project.problems.is_empty() {
                Ok(())
            } else {
                writer
                    .request
                    .check(&project.problems, project.class.as_ref())
            };
            match checked.and_then(|()| with_session(context, &flags.work, &mut project, grade)) {
                Ok(status) => return Ok(status),
                Err(error) => project.diagnostics.errors.push(error),
            }
        }
        catch_signals()?;
        Ok(self.publish(self.new_report(&mut project), &[], &writer))
    }

    /// Inputs with no answer are run only for a user who tries their own code, and sees the output.
    fn runs_unanswered(&self, project: &Project, writer: &ReportWriter) -> bool {
        let is_shown = self.flags.full || self.context.console.detail > Detail::Quiet;
        let is_trying =
            self.mode == Mode::Grade && project.trust == Trust::Own && self.flags.shard.is_none();
        is_trying && is_shown && !writer.takes_stdout()
    }

    fn grade(
        &self,
        project: &mut Project,
        session: &Session,
        progress: &Progress,
        writer: &ReportWriter,
    ) -> Status {
        let (flags, sandbox_status) = (self.flags, session.launcher.sandbox_status());
        let is_verify = self.mode.is_verify();
        if is_verify {
            author::skip_missing_toolchains(project, session);
        }
        let cache = author::complete(project, session, is_verify);
        let (problems, unanswered) = (take(&mut project.problems), take(&mut project.unanswered));
        let watch_session = WatchSession::current();
        let request = CacheRequest {
            watch_folder: watch_session.as_ref().map(|watch| &*watch.folder),
            cached: flags.cached,
            is_verify,
        };
        let cache = cache.open(request, &problems, &self.context.cache, sandbox_status);

        let mut sources = Vec::from_iter(judge::sources(&problems, flags.shard));
        sources.extend(judge::sources(&unanswered, None));
        if is_verify {
            let juries = problems.iter().map(|problem| &problem.jury);
            let validators = juries.flat_map(|jury| jury.all_validators());
            sources.extend(validators.map(|validator| (Role::Helper, &validator.helper.source)));
        }
        let programs = session.build(sources);
        if let Some(watch_session) = &watch_session {
            watch_session.add(programs.origins().cloned().map(Watched::Tree));
        }

        let mut report = self.new_report(project);
        report.sandbox_status = Some(sandbox_status.clone());
        report.fingerprint = flags
            .shard
            .map(|_| self.fingerprint(&problems, project.class.as_ref(), session));
        let fail_fast = flags.fail_fast;
        if is_verify {
            author::verify(
                &problems,
                &programs,
                &cache,
                fail_fast,
                session,
                &mut report,
            );
        } else {
            session.judge_all(&problems, &programs, &cache, fail_fast, &mut report);
            // A format changes no verdict here, so its errors are left to `verify`.
            let root = self.context.root.as_deref().ok();
            let own_format = |problem: &Problem| load::own_format(root, problem).ok()?;
            let show_hidden = writer.request.show_hidden;
            session.name_failed_tests(&mut report, &programs, show_hidden, &own_format);
        }
        let tried = session.run_unanswered(&unanswered, &programs, flags.full);
        progress.clear();
        let printed = results::unanswered::print(&tried, &report, self.context.console);
        report.diagnostics.errors.extend(printed.err());
        cache.remember_failures(&report);
        // The first shard stores the inputs, in case `merge` is asked for a report that shows them.
        if writer.request.shows_inputs() || flags.shard.is_some_and(|shard| shard.index == 1) {
            let show_hidden = writer.request.show_hidden || is_verify;
            report.inputs = judge::input_previews(&problems, show_hidden);
        }
        self.publish(report, &problems, writer)
    }

    /// What all the shards of one run must agree on.
    fn fingerprint(
        &self,
        problems: &[Problem],
        class: Option<&Class>,
        session: &Session,
    ) -> Fingerprint {
        let work = &self.flags.work;
        let settings = (
            work.runner.kind(),
            work.runner.sandbox(),
            work.sanitize,
            self.flags.fail_fast,
            &work.allow_read,
            session.builder.options.languages,
        );
        // The project's path is left out, because it may differ from one machine to another.
        let base = format!("{:?}", self.context.base());
        let mut settings = format!("{settings:?}");
        let macros = session.builder.options.macros;
        if *macros != Macros::default() {
            settings += &format!("{macros:?}");
        }
        if let Some(class) = class {
            settings += &format!("{:?}", class.senders);
        }
        let settings = settings.replace(base.trim_matches('"'), "");
        judge::fingerprint(problems, &session.builder, &settings)
    }

    /// A report that has no results yet, and takes over the project's diagnostics.
    fn new_report<'r>(&self, project: &mut Project) -> Report<'r> {
        Report {
            diagnostics: take(&mut project.diagnostics),
            shard: self.flags.shard,
            trust: project.trust,
            class: project.class.clone(),
            allow_unchecked: self.flags.allow_unchecked,
            is_full: self.flags.full,
            deny_warnings: matches!(self.mode, Mode::Verify { deny_warnings } if deny_warnings),
            ..Report::default()
        }
    }

    fn publish(&self, mut report: Report, problems: &[Problem], writer: &ReportWriter) -> Status {
        report.interrupt = interrupt::received();
        writer.publish(report, problems, self.rerun.as_ref())
    }
}

/// Refuses flags that do not work with each other, or with `verify`.
fn check_flags(flags: &RunFlags, request: &ReportRequest, mode: Mode) -> Result<(), Diagnostic> {
    let conflict = |flag: &str, other: &str, help: &str| {
        Err(Diagnostic::new(format!("`{flag}` cannot be used with `{other}`")).help(help))
    };
    let is_verify = mode.is_verify();
    if is_verify && flags.shard.is_some() {
        let help = "give each machine its own problems to verify";
        return conflict("--shard", "verify", help);
    }
    if is_verify && flags.full {
        return conflict("--full", "verify", "it is for `run` and `test`");
    }
    if is_verify && flags.untrusted {
        return conflict("--untrusted", "verify", "it is for `run` and `test`");
    }
    if mode == Mode::Class && flags.fail_fast {
        return conflict("--fail-fast", "class", "a grade needs every case");
    }
    match request.score_flag() {
        Some(flag) if is_verify => conflict(flag, "verify", "it is for `run`, `test` and `merge`"),
        Some(flag) if flags.shard.is_some() => {
            let help = "a shard has only a part of each score; give this flag to `grader merge`";
            conflict(flag, "--shard", help)
        }
        Some(flag) if flags.fail_fast => conflict(flag, "--fail-fast", "a score needs every case"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn flags_that_conflict_are_refused() {
        let verify = Mode::Verify {
            deny_warnings: false,
        };
        for (line, mode, refused) in [
            ("--shard 1/2 --fail-fast --json a", Mode::Grade, None),
            ("--csv a --untrusted", Mode::Grade, None),
            ("--csv a --shard 1/2", Mode::Grade, Some("--csv")),
            ("--feedback a --fail-fast", Mode::Grade, Some("--feedback")),
            (
                "--min-score 1 --fail-fast",
                Mode::Grade,
                Some("--min-score"),
            ),
            ("--html a --fail-fast", verify, None),
            ("--shard 1/2", verify, Some("--shard")),
            ("--untrusted", verify, Some("--untrusted")),
            ("--full", verify, Some("--full")),
            ("--gradescope a", verify, Some("--gradescope")),
        ] {
            let parser = RunFlags::augment_args(Command::new("run").no_binary_name(true));
            let matches = parser.try_get_matches_from(line.split(' ')).unwrap();
            let flags = RunFlags::from_arg_matches(&matches).unwrap();
            let error = check_flags(&flags, &flags.reports.request(), mode).err();
            let named = error
                .as_ref()
                .and_then(|error| error.message.split('`').nth(1));
            assert_eq!(named, refused, "{line}");
        }
    }
}
