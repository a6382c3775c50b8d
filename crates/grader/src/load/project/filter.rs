//! Turns the filters on the command line into a selection of cases.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::load::{ScopedDiagnostic, is_within};
use crate::model::{Diagnostic, Problem, nearest, text};

/// Suggestions are slow to find, so no more filters than this are reported.
const MAX_UNMATCHED: usize = 10;

/// Ids of problems, suites and cases, each with all that lies within it. The
/// empty id is everything.
#[derive(Default)]
pub struct Selection(BTreeSet<String>);

impl Selection {
    fn holds(&self, id: &str) -> bool {
        let outer = id.match_indices('/').map(|(end, _)| &id[..end]);
        outer.chain(["", id]).any(|outer| self.0.contains(outer))
    }

    /// Whether `id`, or something within it, is in the set itself.
    fn reaches(&self, id: &str) -> bool {
        let inner = self.0.range(format!("{id}/")..).next();
        id.is_empty() || self.0.contains(id) || inner.is_some_and(|inner| is_within(inner, id))
    }

    /// Whether any part of `id` is selected.
    pub fn touches(&self, id: &str) -> bool {
        self.holds(id) || self.reaches(id)
    }

    /// Drops the cases that are not selected, and what is then empty.
    pub fn apply(&self, problems: &mut Vec<Problem>) {
        for problem in problems.iter_mut() {
            let total = problem.cases().count();
            let drops_any = |problem: &Problem| {
                problem
                    .suite_cases()
                    .any(|(suite, case)| !self.holds(&problem.case_id(suite, case)))
            };
            if problem.package.is_some() && problem.unfiltered.is_none() && drops_any(problem) {
                problem.unfiltered = Some(Box::new(problem.clone()));
            }
            let mut suites = std::mem::take(&mut problem.suites);
            for suite in &mut suites {
                let mut cases = std::mem::take(&mut suite.cases);
                let before = cases.len();
                cases.retain(|case| self.holds(&problem.case_id(suite, case)));
                suite.is_complete &= cases.len() == before;
                suite.cases = cases;
            }
            // A suite with only faulty cases stays, so that its points are seen to be lost.
            suites.retain(|suite| {
                !suite.cases.is_empty() || self.holds(&format!("{}/{}", problem.id, suite.name))
            });
            problem.is_filtered |=
                suites.iter().map(|suite| suite.cases.len()).sum::<usize>() < total;
            // A package's grading needs all of its cases.
            if problem.score_tree.is_some() && problem.is_filtered {
                problem.score_tree = None;
                suites.iter_mut().for_each(|suite| suite.points = 0.0);
            }
            problem.suites = suites;
        }
        problems.retain(|problem| problem.suites.iter().any(|suite| !suite.cases.is_empty()));
    }
}

/// Keeps the suites and cases that `words` name, as `suite`, `suite/name` or `name`.
/// The errors are for words that name none.
pub fn keep_only(words: &[String], problems: &mut Vec<Problem>) -> Vec<Diagnostic> {
    if words.is_empty() || problems.is_empty() {
        return Vec::new();
    }
    let (mut selection, mut errors) = (Selection::default(), Vec::new());
    for word in words {
        let mut ids = Vec::new();
        for problem in problems.iter() {
            for suite in &problem.suites {
                let named = suite.cases.iter().filter(|case| {
                    !word.is_empty()
                        && (case.name == *word
                            || is_within(&format!("{}/{}", suite.name, case.name), word))
                });
                ids.extend(named.map(|case| problem.case_id(suite, case)));
            }
        }
        if ids.is_empty() {
            errors.push(
                Diagnostic::new(format!("`--case {word}` matches no case"))
                    .help("without it, -v lists every case"),
            );
        }
        selection.0.extend(ids);
    }
    selection.apply(problems);
    errors
}

pub struct Filter<'a> {
    /// The folder that the user is in, and the project's, to find paths from.
    pub bases: [&'a Path; 2],
    pub testdata: &'a Path,
    pub problems: &'a [Problem],
    pub skipped: &'a [String],
    pub errors: &'a [ScopedDiagnostic],
}

/// Every case, and all data with an error that the user should hear of.
#[derive(Default)]
struct Index<'a> {
    ids: Selection,
    by_path: BTreeMap<&'a Path, String>,
}

impl Filter<'_> {
    /// What `words` select; with none, everything.
    pub fn select(&self, words: &[PathBuf]) -> Result<Selection, Vec<Diagnostic>> {
        if words.is_empty() {
            return Ok(Selection([String::new()].into()));
        }
        let index = self.index();
        let (mut selection, mut unmatched) = (Selection::default(), Vec::new());
        for word in words {
            match self.resolve(word, &index) {
                ids if !ids.is_empty() => selection.0.extend(ids),
                _ if unmatched.len() < MAX_UNMATCHED => {
                    unmatched.push(self.unmatched(word, &index))
                }
                _ => break,
            }
        }
        if unmatched.is_empty() {
            Ok(selection)
        } else {
            Err(unmatched)
        }
    }

    fn index(&self) -> Index<'_> {
        let mut index = Index::default();
        for problem in self.problems {
            for suite in &problem.suites {
                for case in &suite.cases {
                    let id = problem.case_id(suite, case);
                    index
                        .by_path
                        .extend(case.files().map(|file| (file, id.clone())));
                    index.ids.0.insert(id);
                }
            }
        }
        for error in self.errors {
            index.ids.0.insert(error.scope.clone());
            index.by_path.extend(
                error
                    .diagnostic
                    .path
                    .as_deref()
                    .map(|path| (path, error.scope.clone())),
            );
        }
        index
    }

    fn resolve(&self, word: &Path, index: &Index) -> Vec<String> {
        let typed = text::name(word.as_os_str());
        let id = typed.trim_end_matches('/');
        if !id.is_empty() && index.ids.reaches(id) {
            return vec![id.to_owned()];
        }
        let Some(path) = self.data_path(word) else {
            return Vec::new();
        };
        match text::relative(&path, self.testdata) {
            folder if folder == "." => vec![String::new()],
            folder if path.is_dir() && index.ids.reaches(&folder) => vec![folder],
            _ => {
                let after = index
                    .by_path
                    .range::<Path, _>((Bound::Included(path.as_path()), Bound::Unbounded));
                after
                    .take_while(|(file, _)| file.starts_with(&path))
                    .map(|(_, id)| id.clone())
                    .collect()
            }
        }
    }

    /// `word` as a path under `testdata/`, spelt as discovery spells it.
    fn data_path(&self, word: &Path) -> Option<PathBuf> {
        self.bases.iter().find_map(|base| {
            let path = base.join(word);
            let plain = path.starts_with(self.testdata) && path.iter().all(|part| part != "..");
            if plain && path.exists() {
                return Some(path);
            }
            let real = path.canonicalize().ok()?;
            Some(
                self.testdata
                    .join(real.strip_prefix(self.testdata.canonicalize().ok()?).ok()?),
            )
        })
    }

    fn unmatched(&self, word: &Path, index: &Index) -> Diagnostic {
        let typed = text::name(word.as_os_str());
        let inside = self
            .data_path(word)
            .map(|path| text::relative(&path, self.testdata));
        let id = inside
            .as_deref()
            .unwrap_or(&typed)
            .trim_start_matches("testdata/")
            .trim_end_matches('/');
        let mut known = BTreeSet::new();
        for case in &index.ids.0 {
            known.extend(
                case.match_indices('/')
                    .map(|(end, _)| &case[..end])
                    .chain([case.as_str()]),
            );
        }
        let ending = format!("/{id}");
        let near = known
            .iter()
            .find(|known| known.ends_with(&ending))
            .or_else(|| nearest(id, &known));
        let help = match (
            self.skipped.iter().find(|problem| is_within(id, problem)),
            near,
        ) {
            (Some(problem), _) => format!("`{problem}` has `skip = true` in grader.toml"),
            (None, Some(near)) => format!("did you mean `{near}`?"),
            (None, None) => "`grader list -v` shows every problem, suite and case".to_owned(),
        };
        Diagnostic::new(format!("the filter `{typed}` matches no case"))
            .path(self.testdata)
            .help(help)
    }
}
