//! Chooses the folder for a new case, so that `grader run` or `grader test` finds it there.

use std::path::{Path, PathBuf};

use super::scaffold::check_name;
use crate::exec::folders::entries;
use crate::load::{self, Config, TEST_FOLDERS, TESTDATA};
use crate::model::{Diagnostic, text};

const DEFAULT_SUITE: &str = "added";
const DEFAULT_FOLDER: &str = "tests";

pub struct CasePlace {
    pub folder: PathBuf,
    /// `problem/suite`, if the case is for a problem of the project.
    pub suite_id: Option<String>,
    /// The start of the case's name, which ties it to one of the sources that share the folder.
    pub prefix: String,
}

impl CasePlace {
    /// `word` names a problem or a suite of the project, or else a source that is in no problem.
    pub fn find(root: Option<&Path>, here: &Path, word: &Path) -> Result<Self, Diagnostic> {
        let languages = Config::read_or_built_in(root).languages;
        let is_source = |file: &PathBuf| file.is_file() && languages.for_file(file).is_some();
        let path = here.join(word);
        let Some(root) = root else {
            if word == Path::new(".") {
                return Ok(Self::in_tests_of(here, ""));
            }
            // `a` stands for `a.cpp`.
            let named = entries(here).filter(|file| file.file_stem() == Some(word.as_os_str()));
            let source = [path].into_iter().chain(named).find(is_source);
            return source
                .map(|source| Self::beside(&source, here))
                .ok_or_else(|| {
                    let message = format!(
                        "`{}` is not a source file, and there is no project here",
                        word.display()
                    );
                    Diagnostic::new(message)
                        .help("name the source that the case is for, as in `grader add a.cpp`")
                });
        };
        let error = match load::find_problem(here, word) {
            Err(error) if is_source(&path) => error,
            found => return Self::in_project(root, found?),
        };
        // As in `grader test`, cases nearby come before the problem that the source is named after.
        let own = path.parent().unwrap_or(here);
        let has_nearby = has_cases(own) || has_cases(here);
        match load::find_problem(here, path.file_stem().unwrap_or_default()) {
            Ok(id) if !has_nearby => Self::in_project(root, id),
            _ if has_nearby || !holds_problems(own) => Ok(Self::beside(&path, here)),
            _ => Err(error),
        }
    }

    fn in_project(root: &Path, mut id: String) -> Result<Self, Diagnostic> {
        if !id.contains('/') {
            id = format!("{id}/{DEFAULT_SUITE}");
        }
        id.split('/').try_for_each(check_name)?;
        Ok(Self {
            folder: root.join(TESTDATA).join(&id),
            suite_id: Some(id),
            prefix: String::new(),
        })
    }

    fn beside(source: &Path, here: &Path) -> Self {
        let own = source.parent().unwrap_or(here);
        let base = [own, here].into_iter().find(|folder| has_cases(folder));
        let stem = text::name(source.file_stem().unwrap_or_default());
        Self::in_tests_of(base.unwrap_or(own), &stem)
    }

    /// The place in the tests of the folder `base`, for the source named `stem` or else for all.
    fn in_tests_of(base: &Path, stem: &str) -> Self {
        let tests = test_folder(base).unwrap_or_else(|| base.join(DEFAULT_FOLDER));
        let (folder, prefix) = if tests.join(stem).is_dir() || stem.is_empty() {
            (tests.join(stem), String::new())
        } else {
            (tests, format!("{stem}-"))
        };
        Self {
            folder,
            suite_id: None,
            prefix,
        }
    }
}

/// `grader test` takes no loose cases from such a folder.
fn holds_problems(folder: &Path) -> bool {
    folder.join(load::CONFIG).exists() && folder.join(TESTDATA).exists()
}

fn test_folder(base: &Path) -> Option<PathBuf> {
    let mut folders = TEST_FOLDERS.into_iter().map(|name| base.join(name));
    folders.find(|folder| folder.is_dir())
}

fn has_cases(folder: &Path) -> bool {
    // A compiler calls its output `a.out`.
    let is_case = |file: PathBuf| load::is_case(&file) && !file.ends_with("a.out");
    !holds_problems(folder) && (test_folder(folder).is_some() || entries(folder).any(is_case))
}
