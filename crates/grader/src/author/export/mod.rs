//! `grader export`: turns a loaded problem into a package in the Kattis format.
//!
//! The types of `model/` are taken apart here without `..`, so that a new setting does not compile
//! until someone has decided how it is exported.

mod data;
mod destination;
mod expectations;
mod files;
mod format_description;
mod groups;
mod include;
mod input_validators;
mod latex;
mod layout;
mod legacy_groups;
mod limits;
mod output_validator;
mod problem_yaml;
mod program;
mod score_tree;
mod statement;
mod submissions;
mod trial;

use std::mem::take;

pub use self::destination::{Destination, Draft, commit_all};
use self::files::Files;
pub use self::files::short_name;
use self::layout::Layout;
use crate::judge::Session;
use crate::load::About;
use crate::model::{Diagnostic, Diagnostics, Jury, Problem, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    V2025,
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::V2025 => "2025-09",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options {
    pub version: Version,
    /// The points are left out, so a solution is only accepted or rejected.
    pub is_pass_fail: bool,
}

pub struct Package {
    pub files: Files,
    /// What the package holds, such as "12 cases, 100 points and 3 solutions".
    pub summary: String,
    pub diagnostics: Diagnostics,
}

/// One problem while its package is being put together.
struct Export<'a> {
    problem: &'a Problem,
    session: &'a Session<'a>,
    version: Version,
    about: About,
    files: Files,
    diagnostics: Diagnostics,
}

impl Export<'_> {
    fn is_legacy(&self) -> bool {
        self.version == Version::Legacy
    }

    fn finish(&mut self, layout: &Layout, solution_count: usize) -> Package {
        let cases = text::count(layout.tests.len(), "case");
        let samples = text::count(layout.samples.len(), "sample");
        let points = layout.points().map(|points| format!(", {points} points"));
        let points = points.unwrap_or_default();
        let solutions = text::count(solution_count, "solution");
        Package {
            files: take(&mut self.files),
            summary: format!("{cases} ({samples}){points} and {solutions}"),
            diagnostics: take(&mut self.diagnostics),
        }
    }

    fn note(&mut self, note: impl AsRef<str>) {
        let note = format!("{}: {}", self.problem.id, note.as_ref());
        if !self.diagnostics.notes.contains(&note) {
            self.diagnostics.notes.push(note);
        }
    }

    fn warn(&mut self, mut warning: Diagnostic) {
        warning.message = format!("{}: {}", self.problem.id, warning.message);
        self.diagnostics.warnings.push(warning);
    }
}

/// The error for a setting that would change a verdict, and that the format cannot express.
fn inexpressible(setting: &str, help: &str) -> Diagnostic {
    Diagnostic::new(format!("the Kattis format cannot express {setting}")).help(help)
}

/// As `inexpressible`, for what only version 2025-09 has.
fn not_in_legacy(setting: &str) -> Diagnostic {
    Diagnostic::new(format!("the legacy format cannot express {setting}"))
        .help("leave out --legacy")
}

/// `problem` must be complete, and have the jury's solutions.
pub fn package(
    problem: &Problem,
    options: Options,
    session: &Session,
) -> Result<Package, Diagnostic> {
    assemble(problem, options, session).map_err(|mut error| {
        error.message = format!("cannot export `{}`: {}", problem.id, error.message);
        error
    })
}

fn assemble(problem: &Problem, options: Options, session: &Session) -> Result<Package, Diagnostic> {
    let Problem {
        id: _,
        title: _,
        solutions,
        suites,
        judging,
        score_tree: _,
        jury,
        // Once the problem is complete, every suite has this limit.
        time_limit: _,
        timing: _,
        is_filtered,
        unfiltered: _,
        package,
        folder,
    } = problem;
    let Jury {
        validators,
        format,
        validation_cases,
        unshown_answers,
        answer_validators,
        driver,
        // These are among the problem's solutions.
        solutions: _,
        reference: _,
        // Loading has reported these as not checked.
        unusable_validators: _,
        // These serve to make and check test data, and the package gets the finished data.
        needs_no_validator: _,
        generator: _,
        listed_calls: _,
        misnamed: _,
        answer_writer: _,
        answers_may_be_notes: _,
        inputs: _,
        case_options: _,
        groups: _,
    } = jury;
    if *is_filtered {
        return Err(Diagnostic::new("only some of its cases are selected").help("name the problem"));
    }
    let root = folder.as_deref().filter(|_| package.is_some());
    let export = &mut Export {
        problem,
        session,
        version: options.version,
        about: root.map(About::read).transpose()?.unwrap_or_default(),
        files: Files::default(),
        diagnostics: Diagnostics::default(),
    };
    let limits = limits::common(suites)?;
    let layout = Layout::new(export, options, unshown_answers)?;
    if layout.rounding(problem).is_some() {
        export.note("the package cannot round scores as `score_precision` does");
    }
    let judge = output_validator::add(export, judging, &layout)?;
    let languages = include::add(export, driver.as_ref())?;
    let validators = input_validators::add(export, validators, format.as_ref())?;
    if !answer_validators.is_empty() {
        export.note("its answer validators are left out, since the format has none");
    }
    let mut data = data::Data::new(&layout, &judge, &validators);
    data.add(export, validation_cases)?;
    let solution_count = submissions::add(export, solutions, &data, limits)?;
    let names = statement::add(export)?;
    problem_yaml::add(export, &data, limits, &names, &languages);

    Ok(export.finish(&layout, solution_count))
}
