//! Turns the filters on the command line into a selection of cases.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::names::ProblemNames;
use crate::exec::RealPath;
use crate::load::context::LoadContext;
use crate::load::scoped_diagnostics::enclosing_ids;
use crate::load::{CONFIG, PROBLEMS, ScopedDiagnostics, TESTDATA, is_within};
use crate::model::{Diagnostic, Problem, Solution, Source, text};

/// Suggestions are slow to find, so at most this many unmatched filters are reported.
const MAX_UNMATCHED: usize = 10;

/// A set of ids of problems, suites and cases. Each id selects all that lies within it, and the
/// empty id selects everything.
#[derive(Default)]
pub struct Selection(BTreeSet<String>);

impl Selection {
    pub fn everything() -> Self {
        Self([String::new()].into())
    }

    /// Whether the whole of `id` is selected.
    fn covers(&self, id: &str) -> bool {
        self.0.contains("") || enclosing_ids(id).any(|outer| self.0.contains(outer))
    }

    /// Whether the set has `id` itself, or an id within it.
    fn has_id_within(&self, id: &str) -> bool {
        let next = self.0.range(format!("{id}/")..).next();
        id.is_empty() || self.0.contains(id) || next.is_some_and(|next| is_within(next, id))
    }

    /// Whether any part of `id` is selected.
    pub fn overlaps(&self, id: &str) -> bool {
        self.covers(id) || self.has_id_within(id)
    }

    /// The problems with only their selected cases. A problem that has none is left out.
    pub fn apply(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let narrowed = problems.into_iter().map(|problem| self.narrow(problem));
        narrowed
            .filter(|problem| problem.cases().next().is_some())
            .collect()
    }

    fn narrow(&self, problem: Problem) -> Problem {
        let is_selected = |(suite, case)| self.covers(&problem.case_id(suite, case));
        let drops_cases = !problem.suite_cases().all(is_selected);
        let unfiltered = (drops_cases && problem.package.is_some()).then(|| problem.clone());
        // A package's score tree needs all of its cases, so a part of a package has no points.
        let drops_points = drops_cases && problem.score_tree.is_some();
        let mut suites = Vec::new();
        for mut suite in problem.suites {
            let (id, total) = (format!("{}/{}", problem.id, suite.name), suite.cases.len());
            let cases = &mut suite.cases;
            cases.retain(|case| self.covers(&format!("{id}/{}", case.name)));
            suite.is_complete &= cases.len() == total;
            if drops_points {
                suite.points = 0.0;
            }
            // A suite with only faulty cases stays, so that the report shows its points as lost.
            if !cases.is_empty() || self.covers(&id) {
                suites.push(suite);
            }
        }
        Problem {
            suites,
            is_filtered: problem.is_filtered || drops_cases,
            unfiltered: problem.unfiltered.or(unfiltered.map(Box::new)),
            score_tree: if drops_points {
                None
            } else {
                problem.score_tree
            },
            ..problem
        }
    }
}

/// Selects the cases that the words of `--case` name, each as `suite`, `suite/name` or `name`.
/// Each word that matches no case adds an error.
pub fn select_cases(
    words: &[String],
    problems: &[Problem],
    errors: &mut Vec<Diagnostic>,
) -> Selection {
    let mut selection = Selection::default();
    for word in words {
        let mut ids = Vec::new();
        for problem in problems {
            let matching = problem.suite_cases().filter(|(suite, case)| {
                case.name == *word || is_within(&format!("{}/{}", suite.name, case.name), word)
            });
            ids.extend(matching.map(|(suite, case)| problem.case_id(suite, case)));
        }
        if word.is_empty() || ids.is_empty() {
            let error = Diagnostic::new(format!("`--case {word}` matches no case"));
            errors.push(error.help("run with -v and without --case to list every case"));
        } else {
            selection.0.extend(ids);
        }
    }
    selection
}

/// Everything that a filter of the project can name: every case, and all data that has an error.
pub struct FilterIndex<'a> {
    /// The folders from which a filter's path may start: the current one and the project's.
    bases: [&'a Path; 2],
    testdata: PathBuf,
    names: ProblemNames<'a>,
    ids: Selection,
    id_by_path: BTreeMap<&'a Path, String>,
}

impl<'a> FilterIndex<'a> {
    pub fn new(
        context: &'a LoadContext,
        problems: &'a [Problem],
        diagnostics: &'a ScopedDiagnostics,
    ) -> Self {
        let (mut ids, mut id_by_path) = (Selection::default(), BTreeMap::new());
        for problem in problems {
            for (suite, case) in problem.suite_cases() {
                let id = problem.case_id(suite, case);
                id_by_path.extend(case.files().map(|file| (file, id.clone())));
                ids.0.insert(id);
            }
        }
        for (scope, error) in &diagnostics.errors {
            ids.0.insert(scope.clone());
            id_by_path.extend(error.path.as_deref().map(|path| (path, scope.clone())));
        }
        Self {
            bases: [context.here, context.root_or_here()],
            testdata: context.root_or_here().join(TESTDATA),
            names: ProblemNames::new(context.root_or_here(), context.here, &context.config),
            ids,
            id_by_path,
        }
    }

    /// Fails if any filter matches nothing. `skipped` has the ids of the problems with `skip = true`.
    pub fn select(
        &self,
        filters: &[PathBuf],
        skipped: &[String],
    ) -> Result<Selection, Vec<Diagnostic>> {
        let (mut selection, mut errors) = (Selection::default(), Vec::new());
        for filter in filters {
            match self.matching_ids(filter, skipped) {
                Ok(ids) => selection.0.extend(ids),
                Err(error) => errors.push(error),
            }
            if errors.len() == MAX_UNMATCHED {
                break;
            }
        }
        if errors.is_empty() {
            Ok(selection)
        } else {
            Err(errors)
        }
    }

    /// The path that `filter` stands for, if it selects a problem by one of its folders or programs.
    pub fn program_path(&self, filter: &Path) -> Option<PathBuf> {
        if !self.matching_data(filter).is_empty() {
            return None;
        }
        self.names.selecting_path(filter)
    }

    /// A solution's path selects only that solution, and any other filter all those of its problem.
    /// Returns the solutions that this leaves out, each with the id of its problem.
    pub fn unselected_solutions(
        &self,
        filters: &[PathBuf],
        problems: &[Problem],
    ) -> Vec<(String, Source)> {
        let real_path = |solution: &Solution| solution.source.path()?.real_path().ok();
        let mut unselected = Vec::new();
        for Problem { id, solutions, .. } in problems
            .iter()
            .filter(|problem| problem.has_several_solutions())
        {
            let mut rest = Vec::from_iter(solutions);
            for filter in filters {
                let path = self
                    .program_path(filter)
                    .and_then(|path| path.real_path().ok());
                let is_named = |solution: &Solution| {
                    path.as_ref()
                        .zip(real_path(solution))
                        .is_some_and(|(path, own)| path.starts_with(own))
                };
                if solutions.iter().any(is_named) {
                    rest.retain(|solution| !is_named(solution));
                } else if self
                    .matching_ids(filter, &[])
                    .is_ok_and(|ids| Selection(BTreeSet::from_iter(ids)).overlaps(id))
                {
                    rest.clear();
                }
            }
            unselected.extend(
                rest.iter()
                    .map(|solution| (id.clone(), solution.source.clone())),
            );
        }
        unselected
    }

    /// The name of test data comes first, so that a short name never hides it.
    fn matching_ids(&self, filter: &Path, skipped: &[String]) -> Result<Vec<String>, Diagnostic> {
        let ids = self.matching_data(filter);
        if !ids.is_empty() {
            return Ok(ids);
        }
        let [here, root] = self.bases;
        let holds_all = |folder: PathBuf| folder == root || folder == root.join(PROBLEMS);
        match self.names.resolve(filter)? {
            Some(id) if self.ids.has_id_within(&id) => Ok(vec![id]),
            None if filter != "" && here.join(filter).real_path().is_ok_and(holds_all) => {
                Ok(vec![String::new()])
            }
            id => Err(self.unmatched(filter, id, skipped)),
        }
    }

    /// What `filter` selects as an id, or else as the path of a file or a folder under `testdata/`.
    fn matching_data(&self, filter: &Path) -> Vec<String> {
        let typed = text::name(filter.as_os_str());
        let id = typed.trim_end_matches('/');
        if !id.is_empty() && self.ids.has_id_within(id) {
            return vec![id.to_owned()];
        }
        let Some(path) = self.data_path(filter) else {
            return Vec::new();
        };
        match text::relative(&path, &self.testdata) {
            id if id == "." => vec![String::new()],
            id if path.is_dir() && self.ids.has_id_within(&id) => vec![id],
            _ => {
                let from_path = (Bound::Included(path.as_path()), Bound::Unbounded);
                let files = self.id_by_path.range::<Path, _>(from_path);
                let inside = files.take_while(|(file, _)| file.starts_with(&path));
                inside.map(|(_, id)| id.clone()).collect()
            }
        }
    }

    /// `filter` as a path under `testdata/`, spelt the way that the paths of cases are.
    fn data_path(&self, filter: &Path) -> Option<PathBuf> {
        self.bases.iter().find_map(|base| {
            let path = base.join(filter);
            let is_plain = path.starts_with(&self.testdata) && path.iter().all(|part| part != "..");
            if is_plain && path.exists() {
                return Some(path);
            }
            let (real, real_testdata) = (path.real_path().ok()?, self.testdata.real_path().ok()?);
            Some(self.testdata.join(real.strip_prefix(real_testdata).ok()?))
        })
    }

    /// `id` is what the filter stands for, if it starts with the name of a problem.
    fn unmatched(&self, filter: &Path, id: Option<String>, skipped: &[String]) -> Diagnostic {
        let typed = text::name(filter.as_os_str());
        let path = self.data_path(filter);
        let id = id.or(path.map(|path| text::relative(&path, &self.testdata)));
        let id = id.unwrap_or(typed.clone());
        let id = id.trim_start_matches("testdata/").trim_end_matches('/');
        if let Some(problem) = skipped.iter().find(|problem| is_within(id, problem)) {
            let message = format!("problem `{problem}` is skipped, since it has `skip = true`");
            let error = Diagnostic::new(message).path(self.bases[1].join(CONFIG));
            return error.help("remove that line to grade it");
        }
        let known: BTreeSet<&str> = self.ids.0.iter().flat_map(|id| enclosing_ids(id)).collect();
        let suffix = format!("/{id}");
        let message = format!("the filter `{typed}` matches no case");
        let error = Diagnostic::new(message).path(&self.testdata);
        if self.data_path(filter).is_none() && self.bases[0].join(filter).is_file() {
            error.help(format!("to grade this file, use `grader test {typed}`"))
        } else if let Some(full_id) = known.iter().find(|known| known.ends_with(&suffix)) {
            error.help(format!("did you mean `{full_id}`?"))
        } else {
            let help = "`grader list -v` shows every problem, suite and case";
            error.help(help).suggest(id, known)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Settings;
    use crate::model::Case;

    /// The problem `p`, with the cases `a/1`, `a/2` and `ab/1`, and the empty suite `faulty`.
    fn problems() -> Vec<Problem> {
        let case = |name: &&str| Case::new(name.to_string(), PathBuf::new(), None);
        let suite = |name: &str, cases: &[&str]| {
            Settings::default().suite(name.to_owned(), cases.iter().map(case).collect())
        };
        vec![Problem {
            id: "p".to_owned(),
            suites: vec![
                suite("a", &["1", "2"]),
                suite("ab", &["1"]),
                suite("faulty", &[]),
            ],
            ..Problem::default()
        }]
    }

    /// Each selected suite with the names of its cases, and with `?` if it is incomplete.
    fn describe(selection: &Selection) -> String {
        let suites = selection
            .apply(problems())
            .into_iter()
            .flat_map(|problem| problem.suites);
        let suites = suites.map(|suite| {
            let cases: String = suite.cases.iter().map(|case| case.name.as_str()).collect();
            let mark = if suite.is_complete { "" } else { "?" };
            format!("{}:{cases}{mark}", suite.name)
        });
        Vec::from_iter(suites).join(" ")
    }

    #[test]
    fn an_id_selects_what_lies_within_it() {
        for (ids, expected) in [
            ("", "a:12 ab:1 faulty:"),
            ("p", "a:12 ab:1 faulty:"),
            ("p/a", "a:12"),
            ("p/a/2", "a:2?"),
            ("p/ab p/faulty", "ab:1 faulty:"),
            ("p/faulty", ""),
            ("q", ""),
        ] {
            let selection = Selection(ids.split(' ').map(str::to_owned).collect());
            assert_eq!(describe(&selection), expected, "{ids}");
        }
    }

    #[test]
    fn a_selection_overlaps_the_ids_around_it_and_inside_it() {
        let selection = Selection(["p/a".to_owned()].into());
        for (id, overlaps) in [
            ("", true),
            ("p", true),
            ("p/a", true),
            ("p/a/1", true),
            ("p/ab", false),
            ("pq", false),
        ] {
            assert_eq!(selection.overlaps(id), overlaps, "{id}");
        }
    }

    #[test]
    fn a_case_is_chosen_by_its_name_its_suite_or_both() {
        for (word, expected, error_count) in [
            ("1", "a:1? ab:1", 0),
            ("a", "a:12", 0),
            ("ab/1", "ab:1", 0),
            ("3", "", 1),
            ("", "", 1),
        ] {
            let mut errors = Vec::new();
            let selection = select_cases(&[word.to_owned()], &problems(), &mut errors);
            assert_eq!(
                (&*describe(&selection), errors.len()),
                (expected, error_count),
                "{word}"
            );
        }
    }
}
