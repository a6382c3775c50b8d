//! The reports that were asked for: checked before grading, and written after it.

pub mod destination;
pub mod overwrite;

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::destination::{Destination, Folder};
use self::overwrite::{Content, Inputs};
use super::flags::ReportFlags;
use crate::cli::context::Context;
use crate::exec::interrupt;
use crate::load::{self, Points};
use crate::model::{Diagnostic, Problem, Report, Status, text};
use crate::report::export::{self, Format, GradedRun};
use crate::report::{self, Rerun};

pub struct Reports<'a> {
    context: &'a Context<'a>,
    flags: &'a ReportFlags,
    files: Vec<(Format, Destination)>,
    feedback: Option<Folder>,
    /// The inputs that the command line names.
    named: Vec<PathBuf>,
}

impl<'a> Reports<'a> {
    /// `named` are the paths on the command line that the run reads.
    pub fn open<'p>(
        context: &'a Context,
        flags: &'a ReportFlags,
        named: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<Self, Diagnostic> {
        let mut files: Vec<(Format, Destination)> = Vec::new();
        for (format, path) in flags.files() {
            let destination = Destination::new(context, format.flag(), path)?;
            if let Some((other, _)) = files
                .iter()
                .find(|(_, other)| other.clashes_with(&destination))
            {
                let error = Diagnostic::new(format!(
                    "`{}` and `{}` go to the same place",
                    other.flag(),
                    format.flag()
                ));
                return Err(error.help("give each report a path of its own"));
            }
            files.push((format, destination));
        }
        let feedback = flags
            .feedback
            .as_ref()
            .map(|path| Folder::new(context, "--feedback", path))
            .transpose()?;
        let named = named.into_iter().map(|path| context.here.join(path));
        let reports = Self {
            context,
            flags,
            files,
            feedback,
            named: named.collect(),
        };
        // Any other file may yet turn out to be an input.
        let root = context.root.as_deref().ok();
        reports.check_and_remove(&[], |file| {
            matches!(Content::of(file), Content::Report(_)) && !load::is_source_or_case(file, root)
        })?;
        Ok(reports)
    }

    /// An error if a report would replace a file of `problems`. Else the files that it replaces are removed.
    pub fn make_way(&self, problems: &[Problem]) -> Result<(), Diagnostic> {
        self.check_and_remove(problems, |_| true)
    }

    /// If this run is killed, an earlier run's report must not stand for it. The old gradebook
    /// stays until the new one is complete.
    fn check_and_remove(
        &self,
        problems: &[Problem],
        may_go: impl Fn(&Path) -> bool,
    ) -> Result<(), Diagnostic> {
        let inputs = Inputs::new(&self.named, problems);
        let root = self.context.root.as_deref().ok();
        let files = self.files.iter();
        let files = files.filter_map(|(format, destination)| Some((*format, destination.file()?)));
        for (format, file) in files.clone() {
            overwrite::check(format.flag(), format, file, &inputs, root)?;
        }
        for (_, file) in files.filter(|(format, file)| *format != Format::Csv && may_go(file)) {
            let _ = fs::remove_file(file);
        }
        Ok(())
    }

    /// An error if one of them cannot be made of `problems`.
    pub fn suit(&self, problems: &[Problem]) -> Result<(), Diagnostic> {
        let has_several_solutions = problems.iter().any(Problem::has_several_solutions);
        let is_minimised = problems
            .iter()
            .flat_map(|problem| &problem.score_tree)
            .any(|score_tree| score_tree.minimize);
        let (what, help) = match (&self.flags.gradescope, self.flags.min_score) {
            (Some(_), _) if has_several_solutions => (
                "`--gradescope` takes one submission, and here are several",
                "for a class, use --csv and --feedback",
            ),
            (_, Some(_)) if !problems.iter().any(Problem::is_scored) => (
                "`--min-score` needs points, and no suite has any",
                "give suites `points` in grader.toml",
            ),
            (_, Some(_)) if is_minimised => (
                "`--min-score` does not go with a problem whose lowest score is the best",
                "leave it out",
            ),
            _ if self.flags.gives_grades().is_some()
                && problems.iter().any(|problem| problem.is_filtered) =>
            {
                (
                    "a grade takes every case, and a filter leaves some out",
                    "leave out the filter, or the report of grades",
                )
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(what).help(help))
    }

    /// Shows `report` and writes it out. `problems` are all that the run grades.
    pub fn publish(
        &self,
        mut report: Report,
        problems: &[Problem],
        rerun: Option<&Rerun>,
    ) -> Status {
        let (console, root) = (self.context.console, self.context.base());
        report.min_score = self
            .flags
            .min_score
            .map(|Points(least)| least)
            .filter(|_| !problems.is_empty());
        if !self.flags.show_hidden && report.results.iter().all(|result| !result.is_verified()) {
            report.conceal();
        }
        if self.takes_stdout() {
            report
                .diagnostics
                .notes
                .iter()
                .for_each(|note| console.print_status(&format!("note: {note}")));
        } else {
            let results = interrupt::uninterrupted(|| report::results(&report, console, rerun));
            let printed = console.print(&results);
            report.diagnostics.errors.extend(printed.err());
        }
        let has_grades = self.flags.gives_grades().is_some() && export::grades_anyone(&report);
        if let Some(folder) = &self.feedback {
            interrupt::uninterrupted(|| {
                self.write_feedback(folder, &mut report, problems, has_grades);
            });
        }
        for (format, destination) in &self.files {
            if *format == Format::Csv && !has_grades {
                let old = destination.file().filter(|file| holds_something(file));
                report
                    .diagnostics
                    .warnings
                    .extend(old.map(|file| kept("gradebook", file)));
                if old.is_some() || report.results.is_empty() {
                    continue;
                }
            }
            let subject = GradedRun {
                report: &report,
                problems,
                root,
            };
            let mut rendered = interrupt::uninterrupted(|| format.render(subject, console));
            if let (Format::Csv, Some(file), Ok(new)) = (
                format,
                destination.file().filter(|file| file.is_file()),
                &rendered,
            ) {
                match overwrite::keep_fuller_gradebook(file, new) {
Ok(copy) => report.diagnostics.warnings.extend(copy.map(|copy| Diagnostic::new("the old gradebook has students that this run lacks, so a copy of it was kept").path(copy))),
Err(cause) => rendered = Err(cause),
}
            }
            report
                .diagnostics
                .errors
                .extend(destination.write(rendered, console).err());
        }
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            let told = self.tell_github(GradedRun {
                report: &report,
                problems,
                root,
            });
            report.diagnostics.warnings.extend(told.err());
        }
        console.print_report_diagnostics(&report);
        report.status()
    }

    /// A page that cannot be written does not stop the others.
    fn write_feedback(
        &self,
        folder: &Folder,
        report: &mut Report,
        problems: &[Problem],
        has_grades: bool,
    ) {
        let inputs = Inputs::new(&self.named, problems);
        let root = self.context.root.as_deref().ok();
        let (mut errors, mut warning) = (Vec::new(), None);
        for (name, page) in export::feedback(report) {
            let file = folder.file(&name);
            if !has_grades && holds_something(&file) {
                warning = file.parent().map(|folder| kept("feedback", folder));
                continue;
            }
            let allowed = overwrite::check("--feedback", Format::Html, &file, &inputs, root);
            errors.extend(allowed.and_then(|()| folder.write(&name, page)).err());
        }
        // A full disk fails them all in the same words.
        errors.dedup_by(|a, b| a.message == b.message);
        report.diagnostics.errors.extend(errors);
        report.diagnostics.warnings.extend(warning);
    }

    fn takes_stdout(&self) -> bool {
        self.files
            .iter()
            .any(|(_, destination)| *destination == Destination::Stdout)
    }

    fn tell_github(&self, subject: GradedRun) -> Result<(), Diagnostic> {
        let console = self.context.console;
        let variable = |name: &str| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let workspace = variable("GITHUB_WORKSPACE").and_then(|folder| folder.canonicalize().ok());
        let annotations = console.without_colour(|| {
            export::github::annotations(subject, workspace.as_deref().unwrap_or(subject.root))
        });
        // The runner reads both streams.
        match self.takes_stdout() {
            true => _ = io::stderr().write_all(annotations.as_bytes()),
            false => console.print_data(annotations.as_bytes())?,
        }
        let summary = variable("GITHUB_STEP_SUMMARY");
        let Some(summary) = summary.filter(|summary| self.flags.markdown.as_ref() != Some(summary))
        else {
            return Ok(());
        };
        let append = |table: String| {
            writeln!(
                File::options().append(true).create(true).open(&summary)?,
                "\n{table}"
            )
        };
        Format::Markdown
            .render(subject, console)
            .and_then(append)
            .map_err(|cause| {
                Diagnostic::new(format!(
                    "cannot write the step's summary: {}",
                    text::reason(&cause)
                ))
            })
    }
}

fn holds_something(file: &Path) -> bool {
    !matches!(Content::of(file), Content::Absent | Content::Blank)
}

fn kept(what: &str, path: &Path) -> Diagnostic {
    Diagnostic::new(format!("nobody was graded, so the old {what} was kept")).path(path)
}
