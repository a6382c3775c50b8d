//! Chooses the cases that `grader gen` works on, from the filters on its command line.

use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use crate::exec::RealPath;
use crate::load::case_list::{self, CaseSpec, LIST};
use crate::load::{self, PROBLEMS, TESTDATA, is_within};
use crate::model::{Diagnostic, text};

pub struct Selection<'a> {
    root: &'a Path,
    /// Ids of problems, suites or cases. With no filter, everything is selected.
    filters: Vec<String>,
    /// Whether to select the inputs that lack an answer, in place of the listed cases.
    answers_only: bool,
    /// The ids of the cases that have been selected so far.
    selected: Vec<String>,
}

/// The selected cases of one problem.
pub struct SelectedCases {
    /// The problem's folder under `testdata/`.
    pub folder: PathBuf,
    pub cases: Vec<CaseSpec>,
    /// Whether these are all the listed cases, so that any other generated file is stale.
    pub is_whole_list: bool,
}

impl<'a> Selection<'a> {
    /// Each of `words` is an id, a short name, or a path as seen from `here`.
    pub fn new(
        root: &'a Path,
        here: &Path,
        words: &[PathBuf],
        answers_only: bool,
    ) -> Result<Self, Diagnostic> {
        let mut filters = Vec::from_iter(words.iter().map(|word| to_id(root, here, word)));
        for filter in filters.iter_mut().filter(|filter| !filter.is_empty()) {
            *filter = load::find_problem(here, &filter)?;
        }
        Ok(Self {
            root,
            filters,
            answers_only,
            selected: Vec::new(),
        })
    }

    /// Selects the cases of the problem `id`. Returns `None` if there is nothing to do for it.
    pub fn cases_of(&mut self, id: &str) -> Result<Option<SelectedCases>, Diagnostic> {
        if !self.includes(id) && !self.filters.iter().any(|filter| is_within(filter, id)) {
            return Ok(None);
        }
        let folder = self.root.join(TESTDATA).join(id);
        let mut cases = if self.answers_only {
            case_list::inputs_without_answers(self.root, id)?
        } else if let Some(listed) = case_list::read(self.root, id)? {
            listed
        } else if Manifest::read(&folder).files().any(|file| file.exists()) {
            let message = format!("problem `{id}` has generated cases, and no list of them");
            let list = self.root.join(PROBLEMS).join(id).join(LIST);
            let help = "restore the list; or, to keep the cases as your own, remove the .generated file beside them";
            return Err(Diagnostic::new(message).path(list).help(help));
        } else {
            return Ok(None);
        };
        let case_id = |case: &CaseSpec| format!("{id}/{}/{}", case.suite, case.name);
        cases.retain(|case| self.includes(&case_id(case)));
        self.selected.extend(cases.iter().map(case_id));
        let is_whole_list = !self.answers_only && self.includes(id);
        // An empty list is still work, because the files that it once named are removed.
        Ok(
            (is_whole_list || !cases.is_empty()).then_some(SelectedCases {
                folder,
                cases,
                is_whole_list,
            }),
        )
    }

    /// Call this after the last problem. Fails if a filter matched nothing, or if no problem has
    /// a list of cases to work on.
    pub fn check_matched(&self, has_results: bool) -> Result<(), Diagnostic> {
        let is_unused = |filter: &&String| !self.selected.iter().any(|id| is_within(id, filter));
        let mut unused = self.filters.iter().filter(is_unused);
        if self.answers_only {
            // A folder in which every input has its answer is no mistake.
            return match unused.find(|filter| !self.root.join(TESTDATA).join(filter).exists()) {
                Some(filter) => Err(Diagnostic::new(format!(
                    "`{filter}` matches no folder of cases, and no input that lacks an answer"
                ))),
                None => Ok(()),
            };
        }
        let message = match unused.next() {
            Some(filter) => format!("`{filter}` matches no listed case"),
            None if has_results => return Ok(()),
            None => "no cases are listed".to_owned(),
        };
        let line = "SUITE/NAME and the generator's arguments";
        let help = format!("list them in problems/<id>/{LIST}, one on each line: {line}");
        Err(Diagnostic::new(message).help(help))
    }

    fn includes(&self, id: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| is_within(id, filter))
    }
}

/// Turns a path under `testdata/` into the id of what it holds. Any other word stays as it is.
fn to_id(root: &Path, here: &Path, word: &Path) -> String {
    if let Ok(real) = here.join(word).real_path()
        && let Ok(testdata) = root.join(TESTDATA).real_path()
        && let Ok(mut id) = real.strip_prefix(testdata).map(Path::to_owned)
    {
        if real.is_file() {
            id.set_extension("");
        }
        return Vec::from_iter(id.iter().map(text::name)).join("/");
    }
    let word = text::name(word.as_os_str());
    word.trim_end_matches('/').to_owned()
}
