//! Turns the filters on the command line into ids of problems, suites and cases.

use std::path::{Path, PathBuf};

use super::{Finding, is_within};
use crate::model::{Case, Diagnostic, Problem, Suite, nearest, text};

pub struct Filter<'a> {
    /// The folder that the user is in, and the project's, to find paths from.
    pub bases: [&'a Path; 2],
    pub testdata: &'a Path,
    pub problems: &'a [Problem],
    pub skipped: &'a [String],
    pub errors: &'a [Finding],
}

impl Filter<'_> {
    /// The ids that `word` selects, each with all that lies within it.
    pub fn resolve(&self, word: &Path) -> Result<Vec<String>, Diagnostic> {
        let typed = text::name(word.as_os_str());
        let id = typed.trim_end_matches('/');
        if !id.is_empty() && self.knows(id) {
            return Ok(vec![id.to_owned()]);
        }
        let path = self.data_path(word).filter(|_| !id.is_empty());
        let by_path = path.as_ref().map(|path| self.ids_under(path));
        if let Some(ids) = by_path.filter(|ids| !ids.is_empty()) {
            return Ok(ids);
        }

        let error = Diagnostic::new(format!("the filter `{typed}` matches no case"));
        let inside = path.map(|path| text::relative(&path, self.testdata));
        let id = inside.as_deref().unwrap_or(id);
        let help = match self.skipped.iter().find(|problem| is_within(id, problem)) {
            Some(problem) => format!("`{problem}` has `skip = true` in grader.toml"),
            None => match self.suggestion(id) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`grader list -v` shows every problem, suite and case".to_owned(),
            },
        };
        Err(error.path(self.testdata).help(help))
    }

    /// Whether `id` names a case, or data with an error that the user should hear of.
    fn knows(&self, id: &str) -> bool {
        self.cases()
            .any(|(problem, suite, case)| is_within(&problem.case_id(suite, case), id))
            || self.errors.iter().any(|error| is_within(&error.scope, id))
    }

    /// `word` as a path under `testdata/`, spelt as discovery spells it.
    fn data_path(&self, word: &Path) -> Option<PathBuf> {
        let real_testdata = self.testdata.canonicalize().ok()?;
        self.bases.iter().find_map(|base| {
            let path = base.join(word);
            let plain = path.starts_with(self.testdata) && path.iter().all(|part| part != "..");
            if plain && path.exists() {
                return Some(path);
            }
            let real = path.canonicalize().ok()?;
            Some(self.testdata.join(real.strip_prefix(&real_testdata).ok()?))
        })
    }

    fn ids_under(&self, path: &Path) -> Vec<String> {
        let folder = text::relative(path, self.testdata);
        if folder == "." {
            return vec![String::new()];
        }
        if path.is_dir() && self.knows(&folder) {
            return vec![folder];
        }
        let cases = self
            .cases()
            .filter(|(_, _, case)| case.input.starts_with(path) || case.answer.starts_with(path))
            .map(|(problem, suite, case)| problem.case_id(suite, case));
        let faulty = self
            .errors
            .iter()
            .filter(|error| {
                error
                    .diagnostic
                    .path
                    .as_ref()
                    .is_some_and(|p| p.starts_with(path))
            })
            .map(|error| error.scope.clone());
        cases.chain(faulty).collect()
    }

    /// The id that ends as `id` does, or else the one that is spelt most like it.
    fn suggestion(&self, id: &str) -> Option<String> {
        let mut ids = Vec::new();
        for problem in self.problems {
            ids.push(problem.id.clone());
            for suite in &problem.suites {
                ids.push(format!("{}/{}", problem.id, suite.name));
                ids.extend(suite.cases.iter().map(|case| problem.case_id(suite, case)));
            }
        }
        let ending = format!("/{id}");
        let by_ending = ids.iter().find(|known| known.ends_with(&ending));
        by_ending.or_else(|| nearest(id, &ids)).cloned()
    }

    fn cases(&self) -> impl Iterator<Item = (&Problem, &Suite, &Case)> {
        self.problems.iter().flat_map(|problem| {
            let suites = problem.suites.iter();
            suites.flat_map(move |suite| suite.cases.iter().map(move |case| (problem, suite, case)))
        })
    }
}

/// Drops the cases that lie within none of `ids`, and what is then empty.
pub fn keep_selected(problems: &mut Vec<Problem>, ids: &[String]) {
    for problem in problems.iter_mut() {
        for suite in &mut problem.suites {
            let before = suite.cases.len();
            suite.cases.retain(|case| {
                let id = format!("{}/{}/{}", problem.id, suite.name, case.name);
                ids.iter().any(|outer| is_within(&id, outer))
            });
            suite.whole &= suite.cases.len() == before;
        }
        // A suite with only faulty cases stays, so that its points are seen to be lost.
        problem.suites.retain(|suite| {
            let id = format!("{}/{}", problem.id, suite.name);
            !suite.cases.is_empty() || ids.iter().any(|outer| is_within(&id, outer))
        });
    }
    problems.retain(|problem| problem.suites.iter().any(|suite| !suite.cases.is_empty()));
}
