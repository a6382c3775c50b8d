//! What `run`, `test` and `verify` share: build, judge, report.

use std::env;
use std::mem::take;
use std::path::{Path, PathBuf};

use super::Context;
use super::args::{RunFlags, VerifyFlags};
use super::destination::Destination;
use crate::author::{self, Bench};
use crate::build::{self, Builder, Role};
use crate::exec::{Launcher, Private, interrupt, machine};
use crate::judge::{self, Keeper};
use crate::load::Project;
use crate::model::{Diagnostic, Report, Size, Status, text};
use crate::report::{self, Progress, Rerun};

/// About what a compiler needs.
const BUILD_MEMORY: Size = Size::mib(1024);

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
        let json = flags
            .json
            .as_ref()
            .map(|path| Destination::new(context, "--json", path))
            .transpose()?;
        let mut project = load();
        interrupt::catch().map_err(|cause| {
            Diagnostic::new(format!("cannot catch signals: {}", text::reason(&cause)))
        })?;
        let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
        let own_folders = [
            context.root.as_deref().ok(),
            context.cache_folder.as_deref(),
            target.as_deref(),
        ];
        let private = Private::new(
            &own_folders.into_iter().flatten().collect::<Vec<&Path>>(),
            &project.problems,
            project.archive.as_deref(),
        );
        let ready = (!project.problems.is_empty())
            .then(|| self.set_up(&private, &mut project))
            .transpose();
        let Some((launcher, allow_read)) = ready
            .map_err(|error| project.errors.push(error))
            .ok()
            .flatten()
        else {
            return Ok(self.publish(self.report(&mut project), json));
        };

        let (languages, progress) = (take(&mut project.languages), Progress::new(context.console));
        let jobs = flags.jobs.map(usize::from);
        let builder = Builder::new(build::Options {
            languages: &languages,
            private: &private,
            cache: &context.cache,
            conditions: launcher.conditions().clone(),
            limit: flags.build_limit,
            jobs: jobs.unwrap_or_else(|| machine::jobs_that_fit(BUILD_MEMORY)),
            sanitize: flags.sanitize,
            allow_read: &allow_read,
        });
        let keeper = Keeper::new(context.cache_folder.clone());
        let bench = Bench {
            launcher: &launcher,
            builder,
            keeper,
            jobs,
            watcher: &progress,
        };
        if self.verify.is_some() {
            author::drop_unbuildable(&mut project, &bench);
        }
        let known = author::complete(&mut project, &bench, self.verify.is_some());

        let problems = take(&mut project.problems);
        let validators = problems
            .iter()
            .flat_map(|problem| &problem.jury.validators)
            .filter(|_| self.verify.is_some());
        let programs = bench.build(
            judge::sources(&problems)
                .chain(validators.map(|validator| (Role::Tool, &validator.tool.source))),
        );
        let mut report = Report {
            conditions: Some(launcher.conditions().clone()),
            ..self.report(&mut project)
        };
        match self.verify {
            Some(_) => author::verify(
                &problems,
                &programs,
                &known,
                flags.fail_fast,
                &bench,
                &mut report,
            ),
            None => bench.judge(&problems, &programs, &known, flags.fail_fast, &mut report),
        }
        progress.clear();
        Ok(self.publish(report, json))
    }

    /// The sandbox, and the paths of `--allow-read`.
    fn set_up(
        &self,
        private: &Private,
        project: &mut Project,
    ) -> Result<(Launcher, Vec<PathBuf>), Diagnostic> {
        let launcher = super::launcher(&self.flags.runner, private)?;
        project.warnings.extend(super::shortfall(&launcher)?);
        let allow_read = self
            .flags
            .allow_read
            .iter()
            .map(|path| self.context.existing("--allow-read", path));
        Ok((launcher, allow_read.collect::<Result<_, _>>()?))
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

    fn publish(&self, mut report: Report, json: Option<Destination>) -> Status {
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
