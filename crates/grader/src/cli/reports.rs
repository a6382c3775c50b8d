//! The reports that were asked for: checked before grading, and written after it.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Context;
use super::destination::{Destination, Folder};
use crate::load::Points;
use crate::model::{Diagnostic, Problem, Report, Status, text};
use crate::report::export::{self, Format, Subject};
use crate::report::{self, Rerun};

pub const FOR_GRADES: [&str; 3] = ["--csv", "--gradescope", "--feedback"];

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Reports; one PATH may be `-`, for stdout")]
pub struct Flags {
    /// Everything, for scripts and for `merge`
    #[arg(long, value_name = "PATH")]
    json: Option<PathBuf>,
    /// JUnit XML, for GitLab and Jenkins
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// A summary, for a job or a pull request
    #[arg(long, value_name = "PATH")]
    markdown: Option<PathBuf>,
    /// One page with the matrix, the diffs and a plot of times
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    /// A gradebook, with a row for each student
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Gradescope's results.json, for one submission
    #[arg(long, value_name = "PATH")]
    gradescope: Option<PathBuf>,
    /// A page for each student, in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Explain failures in hidden suites too, though never for --feedback or --gradescope
    #[arg(long)]
    pub show_hidden: bool,
    /// Pass with at least N points; a failing suite that has no points still fails
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub min_score: Option<Points>,
}

impl Flags {
    /// JSON is last, so that it can tell of a report that was not written.
    fn files(&self) -> impl Iterator<Item = (Format, &Path)> {
        let all = [
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
            (Format::Gradescope, &self.gradescope),
            (Format::Json, &self.json),
        ];
        all.into_iter()
            .filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    /// Each with its flag.
    pub fn paths(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = self.files().map(|(format, path)| (format.flag(), path));
        files.chain(
            self.feedback
                .as_deref()
                .map(|folder| ("--feedback", folder)),
        )
    }

    /// The first flag that needs the whole of each score.
    pub fn needs_scores(&self) -> Option<&'static str> {
        self.gives_grades()
            .or(self.min_score.map(|_| "--min-score"))
    }

    fn gives_grades(&self) -> Option<&'static str> {
        self.paths()
            .map(|(flag, _)| flag)
            .find(|flag| FOR_GRADES.contains(flag))
    }

    pub fn shows_inputs(&self) -> bool {
        self.html.is_some() || self.feedback.is_some()
    }
}

pub struct Reports<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    files: Vec<(Format, Destination)>,
    feedback: Option<Folder>,
}

impl<'a> Reports<'a> {
    pub fn open(context: &'a Context, flags: &'a Flags) -> Result<Self, Diagnostic> {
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
        // A gradebook is no gate, and is too dear to lose to a slip.
        let gates = files.iter().filter(|(format, _)| *format != Format::Csv);
        gates.for_each(|(_, destination)| destination.clear());
        Ok(Self {
            context,
            flags,
            files,
            feedback,
        })
    }

    /// An error if one of them cannot be made of `problems`.
    pub fn suit(&self, problems: &[Problem]) -> Result<(), Diagnostic> {
        let has_rivals = problems.iter().any(Problem::has_rivals);
        let is_minimised = problems
            .iter()
            .flat_map(|problem| &problem.grading)
            .any(|grading| grading.minimize);
        let (what, help) = match (&self.flags.gradescope, self.flags.min_score) {
            (Some(_), _) if has_rivals => (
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
        if !self.flags.show_hidden
            && report
                .results
                .iter()
                .all(|result| result.surprises.is_none())
        {
            report.conceal();
        }
        if !self.takes_stdout() {
            let printed = console.print(&report::results(&report, console, rerun));
            report.errors.extend(printed.err());
        }
        if let Some(folder) = &self.feedback {
            let written =
                export::feedback(&report).try_for_each(|(name, page)| folder.write(&name, page));
            report.errors.extend(written.err());
        }
        for (format, destination) in &self.files {
            if *format == Format::Csv && report.results.is_empty() {
                continue;
            }
            let rendered = format.render(
                Subject {
                    report: &report,
                    problems,
                    root,
                },
                console,
            );
            report
                .errors
                .extend(destination.write(rendered, console).err());
        }
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            let told = self.tell_github(Subject {
                report: &report,
                problems,
                root,
            });
            report.warnings.extend(told.err());
        }
        console.complain_of(&report);
        report.status()
    }

    fn takes_stdout(&self) -> bool {
        self.files
            .iter()
            .any(|(_, destination)| *destination == Destination::Stdout)
    }

    fn tell_github(&self, subject: Subject) -> Result<(), Diagnostic> {
        let console = self.context.console;
        let variable = |name: &str| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let workspace = variable("GITHUB_WORKSPACE").and_then(|folder| folder.canonicalize().ok());
        let annotations = console.plainly(|| {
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
