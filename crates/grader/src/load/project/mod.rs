//! Puts a project together. The folders say what exists; `grader.toml` only adjusts it.

pub mod case_list;
pub mod filter;
pub mod jury;
pub mod locate;
pub mod programs;
pub mod suites;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;

use self::filter::Filter;
use self::locate::problem_folders;
use self::programs::Home;
use self::suites::{Tables, advice};
use super::config::{Config, MAX_ERRORS, ProblemTable};
use super::discover::cases::{self, Rules};
use super::discover::detect_program::ProgramDetector;
use super::discover::unused;
use super::submission::Submissions;
use super::{
    CONFIG, CRATES, Overrides, PROBLEMS, Project, ScopedDiagnostic, ScopedDiagnostics, TESTDATA,
};
use crate::model::{Case, Diagnostic, Diagnostics, Problem};

/// Whose solutions a problem is loaded with.
#[derive(Clone, Copy)]
pub enum SolutionSet<'a> {
    Own,
    Submissions(&'a Submissions<'a>),
    /// Its own, its reference and its labelled ones.
    Jury,
}

impl Project {
    /// Loads what `filters` select, or everything if there are none. Paths among
    /// them start at `here`, and `flags` outrank all settings in the file.
    pub fn load(root: &Path, here: &Path, flags: &Overrides, filters: &[PathBuf]) -> Self {
        match Config::read(Some(root)) {
            Ok(config) => Self::read(root, here, &config, flags, filters, SolutionSet::Own),
            Err(errors) => Self::failed(errors),
        }
    }

    pub fn read(
        root: &Path,
        here: &Path,
        config: &Config,
        flags: &Overrides,
        filters: &[PathBuf],
        solution_set: SolutionSet,
    ) -> Self {
        let mut loader = Loader {
            root,
            config,
            flags,
            solution_set,
            diagnostics: ScopedDiagnostics::default(),
        };
        let (mut problems, mut skipped) = loader.problems();
        let diagnostics = loader.diagnostics;

        let testdata = root.join(TESTDATA);
        let filter = Filter {
            bases: [here, root],
            testdata: &testdata,
            problems: &problems,
            skipped: &skipped,
            errors: &diagnostics.errors,
        };
        let selection = match filter.select(filters) {
            Ok(selection) => selection,
            Err(unmatched) => return Self::failed(unmatched),
        };
        let data = problems
            .iter()
            .flat_map(Problem::cases)
            .flat_map(Case::files)
            .map(Path::to_owned)
            .collect();
        selection.apply(&mut problems);
        let heard = |diagnostics: Vec<ScopedDiagnostic>| -> Vec<Diagnostic> {
            let diagnostics = diagnostics
                .into_iter()
                .filter(|found| selection.touches(&found.scope));
            diagnostics.map(|found| found.diagnostic).collect()
        };
        skipped.retain(|id| selection.touches(id));
        let mut errors = heard(diagnostics.errors);
        if problems.is_empty() && errors.is_empty() {
            let help = if skipped.is_empty() {
                format!(
                    "add {TESTDATA}/<problem>/<suite>/<case>.in, with <case>.out beside it, or run `grader new ID`"
                )
            } else {
                format!("every problem has `skip = true` in {CONFIG}; remove one")
            };
            errors.push(Diagnostic::new("no cases to run").path(testdata).help(help));
        }
        Self {
            problems,
            languages: config.languages.clone(),
            data,
            trust: flags.trust,
            diagnostics: Diagnostics {
                errors,
                warnings: heard(diagnostics.warnings),
                skipped,
                ..Diagnostics::default()
            },
            ..Self::default()
        }
    }
}

struct Loader<'a> {
    root: &'a Path,
    config: &'a Config,
    flags: &'a Overrides,
    solution_set: SolutionSet<'a>,
    diagnostics: ScopedDiagnostics,
}

impl Loader<'_> {
    /// The problems that can be graded, and the ids of those set aside.
    fn problems(&mut self) -> (Vec<Problem>, Vec<String>) {
        let config = self.config;
        let folders = problem_folders(self.root, &mut self.diagnostics);
        let orphans = config
            .problems
            .iter()
            .filter(|(id, _)| !folders.contains_key(*id));
        for (id, table) in orphans.take(MAX_ERRORS) {
            let message = format!("no folder {TESTDATA}/{id} for this problem");
            let error = config.file.error(table.span.clone(), message);
            self.diagnostics
                .error("", error.help(advice(id, folders.keys())));
        }
        let mut folders: Vec<_> = folders.into_iter().collect();
        folders.sort_by(|a, b| compare_str(&a.0, &b.0));

        let (mut problems, mut skipped) = (Vec::new(), Vec::new());
        let unlisted = ProblemTable::default();
        for (id, folder) in folders {
            let table = config.problems.get(&id).unwrap_or(&unlisted);
            if table.skip {
                skipped.push(id);
            } else {
                problems.extend(self.problem(id, Path::new(&folder), table));
            }
        }
        (problems, skipped)
    }

    fn problem(&mut self, id: String, folder: &Path, table: &ProblemTable) -> Option<Problem> {
        let data = self.root.join(TESTDATA).join(folder);
        let own = self.root.join(PROBLEMS).join(folder);
        let settings = self
            .flags
            .judging
            .over(&table.judging)
            .over(&self.config.judging);
        let crates = self.root.join(CRATES);
        let detector = ProgramDetector {
            languages: &self.config.languages,
            include_dirs: &settings.include_dirs,
            workspace: Some(&crates),
            forced: None,
        };
        let home = Home {
            root: self.root,
            own: Some(&own),
            table,
            file: &self.config.file,
            detector,
        };
        // Comparing with the answers instead would give wrong verdicts.
        let judging = home
            .judging(&settings, self.flags)
            .map_err(|error| self.diagnostics.error(&id, error))
            .ok()?;

        if judging.helpers().next().is_none() {
            let fix = "name it with `checker` or `interactor` in grader.toml; if it is neither, rename it";
            let is_solution = |helper: &Diagnostic| {
                let path = helper.path.as_deref();
                path.and_then(Path::file_stem)
                    .is_some_and(|stem| stem == folder)
                    || home
                        .solutions(folder, false)
                        .iter()
                        .flatten()
                        .any(|solution| solution.source.path() == path)
            };
            for helper in
                unused::helpers_in(&own, detector, fix).filter(|helper| !is_solution(helper))
            {
                // A `check` may well be a script for something else.
                let is_vague = helper
                    .path
                    .as_ref()
                    .and_then(|path| path.file_stem())
                    .is_some_and(|stem| stem.eq_ignore_ascii_case("check"));
                if is_vague {
                    self.diagnostics.warning(&id, helper);
                } else {
                    self.diagnostics.error(&id, helper);
                    return None;
                }
            }
        }
        let first_error = self.diagnostics.errors.len();
        let rules = Rules {
            needs_answers: judging.interactor().is_none(),
            ..Rules::default()
        };
        let mut found = match data.symlink_metadata() {
            Ok(_) => cases::discover(&id, &data, rules, &mut self.diagnostics),
            Err(_) => BTreeMap::new(),
        };
        case_list::report_missing(self.root, &id, &mut found, &mut self.diagnostics);
        if found.is_empty() {
            if self.diagnostics.errors.len() == first_error {
                let error = Diagnostic::new(format!("problem `{id}` has no cases")).help(format!(
                    "add NAME.in and NAME.out here, or set `skip = true` under [problems.{id}]"
                ));
                self.diagnostics.error(&id, error.path(data));
            }
            return None;
        }
        let tables = Tables {
            problem: &id,
            table,
            file: &self.config.file,
            defaults: self.config.defaults,
            flags: self.flags.settings,
        };
        let suites = tables.suites(found, &mut self.diagnostics, first_error)?;
        let mut problem = Problem {
            id,
            title: table.title.clone(),
            suites,
            judging,
            ..Problem::default()
        };
        problem.jury.reference = home.helper("reference", &None, &None).ok().flatten();
        if let SolutionSet::Submissions(submissions) = self.solution_set {
            problem.solutions = submissions.solutions(detector);
            return Some(problem);
        }
        let is_verifying = matches!(self.solution_set, SolutionSet::Jury);
        for solution in home.solutions(folder, !is_verifying) {
            match solution {
                Ok(solution) => problem.solutions.push(solution),
                Err(error) => self.diagnostics.error(&problem.id, error),
            }
        }
        if is_verifying
            && let Err(error) = jury::add(&mut problem, &home, &own, &mut self.diagnostics)
        {
            self.diagnostics.error(&problem.id, error);
            return None;
        }
        Some(problem)
    }
}
