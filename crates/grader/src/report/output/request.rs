//! Which reports the user asked for, and whether they can be made for the run's problems.

use std::path::{Path, PathBuf};

use crate::model::{Class, Diagnostic, Problem};
use crate::report::export::{self, Format};

pub const FEEDBACK_FLAG: &str = "--feedback";

/// Its paths are as the user typed them.
#[derive(Clone)]
pub struct ReportRequest {
    /// The reports that are single files, in the order in which they are written.
    pub files: Vec<(Format, PathBuf)>,
    /// The folder for the students' feedback pages.
    pub feedback: Option<PathBuf>,
    pub show_hidden: bool,
    pub min_score: Option<f64>,
}

impl ReportRequest {
    /// The flag and the path of each report.
    pub fn paths(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = self.files.iter();
        let files = files.map(|(format, path)| (format.flag, path.as_path()));
        files.chain(self.feedback.as_deref().map(|path| (FEEDBACK_FLAG, path)))
    }

    pub fn path(&self, format: Format) -> Option<&PathBuf> {
        let file = self.files.iter().find(|(other, _)| *other == format);
        file.map(|(_, path)| path)
    }

    /// The first flag that asks for students' grades.
    pub fn grade_flag(&self) -> Option<&'static str> {
        let file = self.files.iter().find(|(format, _)| format.has_grades);
        let feedback = self.feedback.as_ref().map(|_| FEEDBACK_FLAG);
        file.map(|(format, _)| format.flag).or(feedback)
    }

    /// The first flag that needs complete scores.
    pub fn score_flag(&self) -> Option<&'static str> {
        self.grade_flag().or(self.min_score.map(|_| "--min-score"))
    }

    /// Whether one of the reports shows the inputs of the cases.
    pub fn shows_inputs(&self) -> bool {
        self.path(export::HTML).is_some() || self.feedback.is_some()
    }

    /// Refuses a request that does not make sense for `problems`.
    pub fn check(&self, problems: &[Problem], class: Option<&Class>) -> Result<(), Diagnostic> {
        if self.path(export::UPLOAD).is_some() {
            check_upload(problems, class)?;
        }
        let any = |holds: fn(&Problem) -> bool| problems.iter().any(holds);
        let minimizes = |problem: &Problem| problem.score_tree.iter().any(|tree| tree.minimize);
        if self.path(export::GRADESCOPE).is_some()
            && (any(Problem::has_several_solutions) || class.is_some())
        {
            let error =
                Diagnostic::new("`--gradescope` takes one submission, but there are several");
            return Err(error.help("for a class, use --csv and --feedback"));
        }
        if self.min_score.is_some() && !any(Problem::is_scored) {
            let error = Diagnostic::new("`--min-score` needs points, but no suite has any");
            return Err(error.help("give suites `points` in grader.toml"));
        }
        if self.min_score.is_some() && any(minimizes) {
            let message =
                "`--min-score` cannot be used with a problem whose lowest score is the best";
            return Err(Diagnostic::new(message).help("leave out `--min-score`"));
        }
        if self.grade_flag().is_some() && any(|problem| problem.is_filtered) {
            let error = Diagnostic::new("a grade needs every case, but a filter leaves some out");
            return Err(error.help("leave out the filter, or do not ask for grades"));
        }
        Ok(())
    }
}

fn check_upload(problems: &[Problem], class: Option<&Class>) -> Result<(), Diagnostic> {
    let Some(roster) = class.and_then(|class| class.roster.as_ref()) else {
        let error = Diagnostic::new("`--upload` needs the roster of a class");
        return Err(
            error.help("name the worksheet or the gradebook of your course's site with --roster")
        );
    };
    let has_no_max = |problem: &&Problem| {
        let minimizes = problem.score_tree.iter().any(|tree| tree.minimize);
        minimizes || problem.is_scored() && problem.max_score() == 0.0
    };
    match (
        roster.columns.clone()?.max,
        problems.iter().find(has_no_max),
    ) {
        (Some(_), Some(Problem { id, .. })) => {
            let error =
                Diagnostic::new(format!("the points of `{id}` cannot be scaled to a grade"));
            Err(error.help("it has no highest score to aim for; use --csv in place of --upload"))
        }
        _ => Ok(()),
    }
}
