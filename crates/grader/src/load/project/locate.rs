//! Tells which of a project's problems a solution or a folder of cases belongs to.

use std::path::Path;

use crate::load::discover::walk;
use crate::load::{CRATES, Config, PROBLEMS, TESTDATA, find_root, problem_ids};
use crate::model::{Diagnostic, text};

/// The problem in whose own folder, or crate, a solution lies.
pub fn problem_around(root: &Path, solution: &Path) -> Option<String> {
    let real = solution.canonicalize().ok()?;
    let folder = [PROBLEMS, CRATES]
        .into_iter()
        .find_map(|own| real.strip_prefix(root.join(own)).ok()?.iter().next())?;
    Some(text::name(folder)).filter(|id| problem_ids(root).contains(id))
}

/// That problem, or the one that the solution is named for; failing both, with `or_only`, the project's only one.
pub fn problem_for(root: &Path, solution: Option<&Path>, or_only: bool) -> Option<String> {
    let ids = problem_ids(root);
    let named = || {
        Some(text::name(solution?.canonicalize().ok()?.file_stem()?))
            .filter(|name| ids.contains(name))
    };
    solution
        .and_then(|solution| problem_around(root, solution))
        .or_else(named)
        .or_else(|| ids.first().filter(|_| or_only && ids.len() == 1).cloned())
}

/// Whether the real path `folder` is data of a problem of the project, whose limits and checker then go with it.
pub fn is_projects(root: Option<&Path>, folder: &Path) -> bool {
    let testdata = root.and_then(|root| root.join(TESTDATA).canonicalize().ok());
    testdata.is_some_and(|testdata| folder.starts_with(&testdata) && folder != testdata)
}

/// The error for grading on the real path `folder` as plain cases, if it holds a project's
/// test data, and that project has settings or a checker that would then be left out.
pub fn lost_settings(folder: &Path) -> Option<Diagnostic> {
    let root = find_root(folder).ok()?;
    let testdata = root.join(TESTDATA);
    if !testdata.is_dir() || folder != root && !folder.starts_with(&testdata) {
        return None;
    }
    let is_helper = |file: &Path| {
        file.file_stem()
            .is_some_and(|stem| stem == "checker" || stem == "interactor")
    };
    let has_helpers = walk::listed(&root.join(PROBLEMS))
        .iter()
        .flat_map(|problem| walk::listed(problem))
        .any(|file| is_helper(&file));
    let config = Config::read(Some(&root));
    let has_settings = config.is_err() || config.is_ok_and(|config| !config.problems.is_empty());
    (has_helpers || has_settings).then(|| {
        Diagnostic::new("this holds a project's problems, whose settings would be lost")
            .path(folder)
            .help("go to that project with -C, and choose a problem with --problem")
    })
}
