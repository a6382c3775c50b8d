//! What `run`, `test` and `verify` share: build, judge, report.

use std::mem::take;
use std::path::PathBuf;

use super::context::Context;
use super::flags::{RunFlags, VerifyFlags};
use super::output::Reports;
use super::session::{catch_signals, with_session};
use super::watch::{self, WatchSession};
use crate::author;
use crate::build::Role;
use crate::exec::interrupt;
use crate::judge::{self, CacheRequest, Session};
use crate::load::Project;
use crate::model::{Diagnostic, Fingerprint, Problem, Report, Status};
use crate::report::{Progress, Rerun};

pub struct Pipeline<'a> {
    pub context: &'a Context<'a>,
    pub flags: &'a RunFlags,
    /// Set for `verify`.
    pub verify: Option<&'a VerifyFlags>,
    pub rerun: Rerun,
    /// The solutions, cases and packages that the command line names.
    pub named: Vec<&'a PathBuf>,
}

impl Pipeline<'_> {
    /// The reports are checked before `load` is called.
    pub fn run(&self, load: impl FnOnce() -> Project) -> Result<Status, Diagnostic> {
        let Self { context, flags, .. } = *self;
        let watch_session = WatchSession::current();
        if flags.watch && watch_session.is_none() {
            return watch::watch(context, flags);
        }
        self.check_flags()?;
        let lent = flags.work.allow_read.iter();
        let lent = lent.filter(|path| context.here.join(path).is_file());
        let named = self.named.iter().copied().chain(lent);
        let reports = Reports::open(context, &flags.reports, named)?;
        let mut project = load();
        reports.make_way(&project.problems)?;
        watch_session
            .iter()
            .for_each(|watch_session| watch_session.note_project(context, &project));
        if !project.problems.is_empty() {
            let graded = reports.suit(&project.problems).and_then(|()| {
                with_session(
                    context,
                    &flags.work,
                    &mut project,
                    |project, session, progress| {
                        self.grade(project, session, progress, watch_session.as_ref(), &reports)
                    },
                )
            });
            match graded {
                Ok(status) => return Ok(status),
                Err(error) => project.diagnostics.errors.push(error),
            }
        }
        catch_signals()?;
        Ok(self.publish(self.report(&mut project), &[], &reports))
    }

    fn check_flags(&self) -> Result<(), Diagnostic> {
        let RunFlags {
            shard,
            fail_fast,
            reports,
            ..
        } = self.flags;
        let (flag, other, help) = match (reports.needs_scores(), shard, self.verify) {
            (_, Some(_), Some(_)) => (
                "--shard",
                "verify",
                "give each machine its own problems to verify",
            ),
            (_, _, Some(_)) if self.flags.untrusted => {
                ("--untrusted", "verify", "it is for `run` and `test`")
            }
            (Some(flag), _, Some(_)) => (flag, "verify", "it is for `run`, `test` and `merge`"),
            (Some(flag), Some(_), _) => (
                flag,
                "--shard",
                "a shard has only a part of each score; give it to `grader merge`",
            ),
            (Some(flag), ..) if *fail_fast => (flag, "--fail-fast", "a score takes every case"),
            _ => return Ok(()),
        };
        Err(Diagnostic::new(format!("`{flag}` does not go with `{other}`")).help(help))
    }

    fn grade(
        &self,
        project: &mut Project,
        session: &Session,
        progress: &Progress,
        watch_session: Option<&WatchSession>,
        reports: &Reports,
    ) -> Status {
        let (flags, sandbox_status) = (self.flags, session.launcher.sandbox_status());
        if self.verify.is_some() {
            author::skip_missing_toolchains(project, session);
        }
        let result_cache = author::complete(project, session, self.verify.is_some());
        let problems = take(&mut project.problems);
        let request = CacheRequest {
            watch_folder: watch_session.map(|watch_session| &*watch_session.folder),
            cached: flags.cached,
            is_verify: self.verify.is_some(),
        };
        let result_cache =
            result_cache.open(request, &problems, &self.context.cache, sandbox_status);

        let validators = problems
            .iter()
            .flat_map(|problem| problem.jury.all_validators())
            .filter(|_| self.verify.is_some());
        let programs = session.build(
            judge::sources(&problems, flags.shard)
                .chain(validators.map(|validator| (Role::Helper, &validator.helper.source))),
        );
        watch_session.iter().for_each(|watch_session| {
            watch_session.note(
                programs
                    .origins()
                    .map(|path| watch::Watched::Tree(path.clone())),
            )
        });
        let mut report = Report {
            sandbox_status: Some(sandbox_status.clone()),
            fingerprint: flags.shard.map(|_| self.fingerprint(&problems, session)),
            ..self.report(project)
        };
        match self.verify {
            Some(_) => author::verify(
                &problems,
                &programs,
                &result_cache,
                flags.fail_fast,
                session,
                &mut report,
            ),
            None => session.judge_all(
                &problems,
                &programs,
                &result_cache,
                flags.fail_fast,
                &mut report,
            ),
        }
        progress.clear();
        result_cache.remember_failures(&report);
        if flags.reports.shows_inputs() || flags.shard.is_some_and(|shard| shard.index == 1) {
            report.inputs = judge::input_previews(
                &problems,
                flags.reports.show_hidden || self.verify.is_some(),
            );
        }
        self.publish(report, &problems, reports)
    }

    fn fingerprint(&self, problems: &[Problem], session: &Session) -> Fingerprint {
        let (work, options) = (&self.flags.work, &session.builder.options);
        let common = (
            work.runner.kind(),
            work.runner.sandbox(),
            work.sanitize,
            self.flags.fail_fast,
            &work.allow_read,
            options.languages,
        );
        // Each machine may have the project in a place of its own.
        let base = format!("{:?}", self.context.base());
        judge::fingerprint(
            problems,
            &session.builder,
            &format!("{common:?}").replace(base.trim_matches('"'), ""),
        )
    }

    /// A report with what loading found.
    fn report<'r>(&self, project: &mut Project) -> Report<'r> {
        Report {
            diagnostics: take(&mut project.diagnostics),
            shard: self.flags.shard,
            trust: project.trust,
            allow_unchecked: self.flags.allow_unchecked,
            deny_warnings: self.verify.is_some_and(|verify| verify.deny_warnings),
            ..Report::default()
        }
    }

    fn publish(&self, report: Report, problems: &[Problem], reports: &Reports) -> Status {
        let interrupt = interrupt::received();
        reports.publish(
            Report {
                interrupt,
                ..report
            },
            problems,
            Some(&self.rerun),
        )
    }
}
