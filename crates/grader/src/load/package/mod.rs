//! Loads the problem packages of other judges.
//!
//! Each format has a folder whose `read` returns `Contents`, and `Contents::into_problem` makes the
//! `Problem`. To add a format, write its folder, give it a variant and a marker file in `detect.rs`,
//! and add an arm to the `match` in `Package::load`.

mod contents;
mod contest;
mod detect;
mod jutge;
mod kattis;
mod package_dir;
mod polygon;
mod yaml;

use std::path::PathBuf;

use self::contents::Request;
use self::detect::Format;
pub use self::detect::Package;
use self::package_dir::{LoadError, PackageDir, file_name};
use super::discover::detect_program::ProgramDetector;
use super::submission::Submissions;
use super::{Overrides, Project};
use crate::model::{Diagnostic, Diagnostics, Languages};

impl Package {
    /// Reads the package. Without `submissions`, the problem's solutions are the jury's, as `verify` needs.
    pub fn load(
        &self,
        languages: &Languages,
        flags: &Overrides,
        submissions: Option<&Submissions>,
    ) -> Project {
        let detector = ProgramDetector {
            languages,
            include_dirs: &flags.judging.include_dirs,
            workspace: None,
            forced: None,
        };
        let mut dir = PackageDir {
            root: &self.root,
            contest: None,
            detector,
            diagnostics: Diagnostics::default(),
            verify_only: Diagnostics::default(),
        };
        let request = Request {
            solutions: submissions.map_or(Vec::new(), |given| given.solutions(detector)),
            has_language: submissions.is_some_and(|given| given.language.is_some()),
            has_time_limit: flags.settings.time_limit.is_some(),
        };
        let contents = match &self.format {
            Format::Kattis => {
                // Only this reader checks that links into the contest show no test data to a solution.
                dir.contest = self.contest.as_deref();
                kattis::read(&mut dir, request)
            }
            Format::Polygon => polygon::read(&mut dir, request),
            Format::Jutge => jutge::read(&mut dir, request),
            Format::Translations(folders) => {
                return self.load_translations(folders, languages, flags, submissions);
            }
            Format::Unsupported(what) => Err(dir.unsupported(what)),
            Format::Broken(error) => Err(error.clone().into()),
        };
        let mut project = Project::default();
        let diagnostics = &mut project.diagnostics;
        diagnostics.notes = self.notes.clone();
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
                project.problems.push(problem);
            }
        }
        project
    }

    /// The jury's solutions are checked against every translation, and the user's against the English one.
    fn load_translations(
        &self,
        mut folders: &[PathBuf],
        languages: &Languages,
        flags: &Overrides,
        submissions: Option<&Submissions>,
    ) -> Project {
        let mut project = Project::default();
        project.diagnostics.notes = self.notes.clone();
        let names: Vec<String> = folders.iter().map(|folder| file_name(folder)).collect();
        if submissions.is_some() {
            let has_cases = format!("has cases for each of {}", names.join(", "));
            if names[0] != "en" {
                let error = Diagnostic::new(format!("this problem {has_cases}"))
                    .path(&self.origin)
                    .help("give --data the folder of one language");
                project.diagnostics.errors.push(error);
                return project;
            }
            let note = format!("{} {has_cases}; those in en were used", self.id);
            project.diagnostics.notes.push(note);
            folders = &folders[..1];
        }
        for (index, folder) in folders.iter().enumerate() {
            let mut translation = Self::new(self.id.clone(), &self.origin, Format::Jutge);
            translation.root = folder.clone();
            if index > 0 {
                translation.id = format!("{}_{}", self.id, names[index]);
            }
            project.absorb(translation.load(languages, flags, submissions));
        }
        project
    }
}
