//! Prepares the destinations of the reports before grading, and writes the reports after it.

use std::fs;
use std::path::{Path, PathBuf};

use super::destination::{self, Destination, Folders};
use super::overwrite::{Content, OverwriteGuard};
use super::request::{FEEDBACK_FLAG, ReportRequest};
use super::{github_actions, old_gradebook};
use crate::exec::interrupt::uninterrupted;
use crate::load;
use crate::model::{Diagnostic, Problem, Report, Standing, Status, StudentRow};
use crate::report::export::{self, Format, GradedRun};
use crate::report::{Console, Rerun, results};

pub struct ReportWriter<'a> {
    pub request: ReportRequest,
    console: &'a Console,
    folders: Folders<'a>,
    files: Vec<(Format, Destination)>,
    /// The real path of the folder for feedback pages.
    feedback: Option<PathBuf>,
    /// The inputs that the command line names.
    inputs: Vec<PathBuf>,
}

impl<'a> ReportWriter<'a> {
    /// Checks that every report can be written, and removes the earlier reports that they replace.
    /// `inputs` are the paths on the command line that the run reads.
    pub fn open(
        request: ReportRequest,
        console: &'a Console,
        folders: Folders<'a>,
        inputs: &[&PathBuf],
    ) -> Result<Self, Diagnostic> {
        let mut files: Vec<(Format, Destination)> = Vec::new();
        for (format, path) in &request.files {
            let flag = format.flag;
            let new = Destination::new(folders, flag, path)?;
            if let Some((other, _)) = files.iter().find(|(_, other)| other.clashes_with(&new)) {
                let message = format!("`{}` and `{flag}` go to the same place", other.flag);
                return Err(Diagnostic::new(message).help("give each report a path of its own"));
            }
            files.push((*format, new));
        }
        let feedback = request.feedback.as_ref();
        let feedback = feedback.map(|path| destination::feedback_folder(folders, path));
        let inputs = inputs.iter().map(|path| folders.here.join(path));
        let writer = Self {
            request,
            console,
            folders,
            files,
            feedback: feedback.transpose()?,
            inputs: inputs.collect(),
        };
        // Until the problems are loaded, any other file may turn out to be an input.
        writer.check_and_remove(&[], |file| {
            matches!(Content::of(file), Content::Report(_))
                && !load::is_source_or_case(file, folders.root)
        })?;
        Ok(writer)
    }

    /// Removes the files that the reports will replace. Fails if `problems` use one of them.
    pub fn remove_old_reports(&self, problems: &[Problem]) -> Result<(), Diagnostic> {
        self.check_and_remove(problems, |_| true)
    }

    /// Old reports are removed early, so that none is mistaken for this run's if the run is killed.
    /// The old gradebook stays until the new one is complete.
    fn check_and_remove(
        &self,
        problems: &[Problem],
        may_remove: impl Fn(&Path) -> bool,
    ) -> Result<(), Diagnostic> {
        let guard = OverwriteGuard::new(&self.inputs, problems, self.folders.root);
        let files = self.files.iter();
        let files = files.filter_map(|(format, destination)| Some((*format, destination.file()?)));
        for (format, file) in files.clone() {
            guard.check(format.flag, format, file)?;
        }
        for (_, file) in
            files.filter(|(format, file)| !format.is_table_of_grades() && may_remove(file))
        {
            let _ = fs::remove_file(file);
        }
        Ok(())
    }

    /// Whether a report goes to stdout, in place of the results.
    pub fn takes_stdout(&self) -> bool {
        let mut destinations = self.files.iter().map(|(_, destination)| destination);
        destinations.any(|destination| *destination == Destination::Stdout)
    }

    /// Prints the results and writes every report. `problems` are all the problems of the run.
    pub fn publish(
        &self,
        mut report: Report,
        problems: &[Problem],
        rerun: Option<&Rerun>,
    ) -> Status {
        let console = self.console;
        if !problems.is_empty() {
            report.min_score = self.request.min_score;
        }
        if !self.request.show_hidden && report.results.iter().all(|result| !result.is_verified()) {
            report.conceal();
        }
        add_gradebook(&mut report, problems);
        let takes_stdout = self.takes_stdout();
        if takes_stdout {
            for note in &report.diagnostics.notes {
                console.print_status(&format!("note: {note}"));
            }
        } else {
            let printed = results::whole_cases::print(&report, console, rerun).and_then(|()| {
                console.print(&uninterrupted(|| results::render(&report, console, rerun)))
            });
            report.diagnostics.errors.extend(printed.err());
        }
        let has_grades = self.request.grade_flag().is_some() && export::grades_anyone(&report);
        if let Some(folder) = &self.feedback {
            uninterrupted(|| self.write_feedback(folder, &mut report, problems, has_grades));
        }
        for (format, destination) in &self.files {
            if format.is_table_of_grades() && !has_grades {
                if let Some(old) = destination.file().filter(|file| has_content(file)) {
                    report.diagnostics.warnings.push(kept(
                        if *format == export::CSV {
                            "gradebook"
                        } else {
                            "upload file"
                        },
                        old,
                    ));
                    continue;
                }
                if report.results.is_empty() && report.gradebook.is_none() {
                    continue;
                }
            }
            let written = self.write_file(*format, destination, &mut report, problems);
            report.diagnostics.errors.extend(written.err());
        }
        if github_actions::is_running() {
            let run = self.graded_run(&report, problems);
            let markdown = self.request.path(export::MARKDOWN);
            let written = github_actions::annotate(run, console, takes_stdout)
                .and_then(|()| github_actions::append_summary(run, console, markdown));
            report.diagnostics.warnings.extend(written.err());
        }
        console.print_report_diagnostics(&report);
        report.status()
    }

    fn write_file(
        &self,
        format: Format,
        destination: &Destination,
        report: &mut Report,
        problems: &[Problem],
    ) -> Result<(), Diagnostic> {
        let failed = |cause| Diagnostic::io("cannot make the report", &cause);
        let run = self.graded_run(report, problems);
        let text = uninterrupted(|| format.render(run, self.console)).map_err(failed)?;
        if format.is_table_of_grades()
            && let Some(file) = destination.file().filter(|file| file.is_file())
        {
            let (copy, what) = if format == export::CSV {
                (
                    old_gradebook::back_up_if_fuller(file, &text),
                    "gradebook has students",
                )
            } else {
                (
                    old_gradebook::back_up_if_filled(file, &text),
                    "file has cells",
                )
            };
            let message = format!("the old {what} that this run lacks, so a copy of it was kept");
            let warning = copy
                .map_err(failed)?
                .map(|copy| Diagnostic::new(message).path(copy));
            report.diagnostics.warnings.extend(warning);
        }
        destination.write(&text, self.console)
    }

    /// A page that cannot be written does not stop the other pages.
    fn write_feedback(
        &self,
        folder: &Path,
        report: &mut Report,
        problems: &[Problem],
        has_grades: bool,
    ) {
        let guard = OverwriteGuard::new(&self.inputs, problems, self.folders.root);
        let (mut errors, mut warning) = (Vec::new(), None);
        for (name, page) in export::feedback(report) {
            let file = folder.join(name);
            if !has_grades && has_content(&file) {
                warning = file.parent().map(|folder| kept("feedback", folder));
            } else if let Err(error) = guard.check(FEEDBACK_FLAG, export::HTML, &file) {
                errors.push(error);
            } else if let Err(cause) = page.and_then(|page| destination::replace(&file, &page)) {
                errors.push(destination::unwritable(&file, &cause));
            }
        }
        // On a full disk every page fails with the same message, which is shown once.
        errors.dedup_by(|next, previous| next.message == previous.message);
        report.diagnostics.errors.extend(errors);
        report.diagnostics.warnings.extend(warning);
    }

    fn graded_run<'r>(&'r self, report: &'r Report, problems: &'r [Problem]) -> GradedRun<'r> {
        GradedRun {
            report,
            problems,
            root: self.folders.root.unwrap_or(self.folders.here),
        }
    }
}

/// Works out the grades of a class, unless the report is one shard's or nothing could be loaded.
fn add_gradebook(report: &mut Report, problems: &[Problem]) {
    let is_whole = report.shard.is_none() && !problems.is_empty();
    let Some(class) = report.class.as_ref().filter(|_| is_whole) else {
        return;
    };
    let (book, notes) = export::gradebook(report, problems, class);
    let review =
        |row: &StudentRow| Diagnostic::new(format!("{}: {}", row.label, row.reasons.join("; ")));
    report.reviews = book.with(Standing::Review).map(review).collect();
    report.diagnostics.notes.splice(..0, notes);
    report.gradebook = Some(book);
}

fn has_content(file: &Path) -> bool {
    !matches!(Content::of(file), Content::Absent | Content::Blank)
}

/// The warning that an old report was not replaced by one without grades.
fn kept(what: &str, path: &Path) -> Diagnostic {
    Diagnostic::new(format!("nobody was graded, so the old {what} was kept")).path(path)
}
