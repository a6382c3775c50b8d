//! What `run`, `test` and `verify` share: build, judge, report.

use std::mem::take;

use super::Context;
use super::args::{RunFlags, VerifyFlags};
use super::bench::{catch_signals, with_bench};
use super::destination::Destination;
use super::watch::{self, Session};
use crate::author::{self, Bench};
use crate::build::Role;
use crate::exec::interrupt;
use crate::judge::{self, Store};
use crate::load::Project;
use crate::model::{Diagnostic, Report, Status};
use crate::report::{self, Progress, Rerun};

pub struct Grading<'a> {
    pub context: &'a Context<'a>,
    pub flags: &'a RunFlags,
    /// Set for `verify`.
    pub verify: Option<&'a VerifyFlags>,
    pub rerun: Rerun,
}

impl Grading<'_> {
    /// The reports are checked before `load` is called.
    pub fn run(&self, load: impl FnOnce() -> Project) -> Result<Status, Diagnostic> {
        let Self { context, flags, .. } = *self;
        let session = Session::current();
        if flags.watch && session.is_none() {
            return watch::watch(context, flags);
        }
        let json = flags
            .json
            .as_ref()
            .map(|path| Destination::new(context, "--json", path))
            .transpose()?;
        let mut project = load();
        session
            .iter()
            .for_each(|session| session.note_project(context, &project));
        if !project.problems.is_empty() {
            let graded = with_bench(
                context,
                &flags.work,
                &mut project,
                |project, bench, progress| {
                    self.grade(project, bench, progress, session.as_ref(), json.as_ref())
                },
            );
            match graded {
                Ok(status) => return Ok(status),
                Err(error) => project.errors.push(error),
            }
        }
        catch_signals()?;
        Ok(self.publish(self.report(&mut project), json.as_ref()))
    }

    fn grade(
        &self,
        project: &mut Project,
        bench: &Bench,
        progress: &Progress,
        session: Option<&Session>,
        json: Option<&Destination>,
    ) -> Status {
        let (flags, conditions) = (self.flags, bench.launcher.conditions());
        if self.verify.is_some() {
            author::drop_unbuildable(project, bench);
        }
        let mut known = author::complete(project, bench, self.verify.is_some());
        let lasting = || {
            flags
                .cached
                .then(|| {
                    self.context
                        .cache
                        .shared_folder(&blake3::hash(b"results"))
                        .ok()
                })
                .flatten()
        };
        let folder = session
            .map(|session| session.folder.clone())
            .or_else(lasting);
        known.store = folder.map(|folder| Store::new(folder, conditions, session.is_some()));

        let problems = take(&mut project.problems);
        let validators = problems
            .iter()
            .flat_map(|problem| &problem.jury.validators)
            .filter(|_| self.verify.is_some());
        let programs = bench.build(
            judge::sources(&problems)
                .chain(validators.map(|validator| (Role::Tool, &validator.tool.source))),
        );
        session.iter().for_each(|session| {
            session.note(
                programs
                    .origins()
                    .map(|path| watch::Watched::Tree(path.clone())),
            )
        });
        let mut report = Report {
            conditions: Some(conditions.clone()),
            ..self.report(project)
        };
        match self.verify {
            Some(_) => author::verify(
                &problems,
                &programs,
                &known,
                flags.fail_fast,
                bench,
                &mut report,
            ),
            None => bench.judge(&problems, &programs, &known, flags.fail_fast, &mut report),
        }
        progress.clear();
        known
            .store
            .iter()
            .for_each(|store| store.note_failures(&report));
        self.publish(report, json)
    }

    /// A report with what loading found.
    fn report<'r>(&self, project: &mut Project) -> Report<'r> {
        Report {
            errors: take(&mut project.errors),
            warnings: take(&mut project.warnings),
            unchecked: take(&mut project.unchecked),
            notes: take(&mut project.notes),
            skipped: take(&mut project.skipped),
            allow_unchecked: self.flags.allow_unchecked,
            deny_warnings: self.verify.is_some_and(|verify| verify.deny_warnings),
            ..Report::default()
        }
    }

    fn publish(&self, mut report: Report, json: Option<&Destination>) -> Status {
        let console = self.context.console;
        report.interrupt = interrupt::received();
        if !matches!(json, Some(Destination::Stdout)) {
            let printed = console.print(&report::results(&report, console, &self.rerun));
            report.errors.extend(printed.err());
        }
        if let Some(destination) = json {
            let root = self.context.root.as_ref().unwrap_or(&self.context.here);
            let rendered = report::json::render(&report, root)
                .map_err(|cause| Diagnostic::new(cause.to_string()));
            report.errors.extend(
                rendered
                    .and_then(|text| destination.write(&text, console))
                    .err(),
            );
        }
        console.complain_of(&report);
        report.status()
    }
}
