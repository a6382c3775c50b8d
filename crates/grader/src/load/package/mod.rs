//! Loads the problem packages of other judges.
//!
//! Each format has a folder whose `read` returns `Contents`, and `Contents::into_problem` makes the
//! `Problem`. To add a format, write its folder, give it a variant and a marker file in `detect.rs`,
//! and add an arm to the `match` in `Package::load`.

mod about;
mod cms;
mod contents;
mod contest;
mod detect;
mod jutge;
mod kattis;
mod library_checker;
mod package_dir;
mod polygon;
mod yaml;

pub use self::about::About;
use self::contents::Request;
use self::detect::Format;
pub use self::detect::Package;
use self::package_dir::{LoadError, PackageDir};
use super::discover::detect_program::ProgramDetector;
use super::submission::Submissions;
use super::{Overrides, Project, outputs};
use crate::model::{Diagnostics, Languages};

impl Package {
    /// Reads the package. Without `submissions`, the problem's solutions are the jury's, as `verify` needs.
    pub fn load(
        &self,
        languages: &Languages,
        flags: &Overrides,
        submissions: Option<&Submissions>,
    ) -> Project {
        let detector = ProgramDetector {
            include_dirs: &flags.judging.include_dirs,
            ..ProgramDetector::new(languages)
        };
        let mut dir = PackageDir {
            root: &self.root,
            contest: None,
            detector,
            diagnostics: Diagnostics::default(),
            verify_only: Diagnostics::default(),
        };
        let request = Request {
            solutions: submissions.map_or(Vec::new(), |given| given.solutions(&self.id, detector)),
            has_language: submissions.is_some_and(|given| given.language.is_some()),
            has_time_limit: flags.settings.time_limit.is_some(),
        };
        let contents = match &self.format {
            Format::Kattis => {
                // Only this reader checks that links into the contest show no test data to a solution.
                dir.contest = self.contest.as_deref();
                kattis::read(&mut dir, request)
            }
            Format::Cms => cms::read(&mut dir, request),
            Format::Polygon => polygon::read(&mut dir, request),
            Format::Jutge => jutge::read(&mut dir, request),
            Format::LibraryChecker => library_checker::read(&mut dir, request),
            Format::Translations(folders) => {
                let mut project = Project::default();
                let is_verifying = submissions.is_none();
                for translation in jutge::translations::choose(
                    self,
                    folders,
                    is_verifying,
                    &mut project.diagnostics,
                ) {
                    project.absorb(translation.load(languages, flags, submissions));
                }
                return project;
            }
            Format::Unsupported(what) => Err(dir.unsupported(what)),
            Format::Broken(error) => Err(error.clone().into()),
        };
        let mut project = Project::default();
        let diagnostics = &mut project.diagnostics;
        diagnostics.notes = [self.notes.clone(), dir.diagnostics.notes].concat();
        diagnostics.warnings = dir.diagnostics.warnings;
        match contents.and_then(|contents| Ok(contents.into_problem(self, flags)?)) {
            Err(LoadError::Broken(error)) => diagnostics.errors.push(error),
            Err(LoadError::Unsupported(why)) => diagnostics.unchecked.push(why.path(&self.origin)),
            Ok(mut problem) => {
                diagnostics.unchecked = dir.diagnostics.unchecked;
                if submissions.is_none() {
                    problem.solutions = problem.jury.solutions.clone();
                    diagnostics.extend(dir.verify_only);
                }
                if let Some(given) = submissions.filter(|_| problem.judging.is_output_only()) {
                    problem.solutions = outputs::submitted(given, &self.id);
                }
                outputs::assign(&mut problem.solutions, &problem.suites, flags.trust);
                project.problems.push(problem);
            }
        }
        project
    }
}
