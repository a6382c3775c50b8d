//! Tells which of a project's problems a solution or a folder of cases belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::load::discover::pairing::naming;
use crate::load::discover::{cases, walk};
use crate::load::{CRATES, Config, PROBLEMS, ScopedDiagnostics, TESTDATA, find_root};
use crate::model::{Diagnostic, nearest, text};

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
    let has_helpers = walk::children(&root.join(PROBLEMS))
        .iter()
        .flat_map(|problem| walk::children(problem))
        .any(|file| is_helper(&file));
    let config = Config::read(Some(&root));
    let has_settings = config.is_err() || config.is_ok_and(|config| !config.problems.is_empty());
    (has_helpers || has_settings).then(|| {
        Diagnostic::new("this holds a project's problems, whose settings would be lost")
            .path(folder)
            .help("go to that project with -C, and choose a problem with --problem")
    })
}

/// The names of the project's problems, sound or not.
pub fn problem_ids(root: &Path) -> Vec<String> {
    problem_folders(root, &mut ScopedDiagnostics::default())
        .into_keys()
        .collect()
}

/// An error unless `named` starts with the id of a problem of the project that `here` is in.
pub fn require_problem(here: &Path, named: &str) -> Result<(), Diagnostic> {
    let ids = problem_ids(&find_root(here)?);
    let first = named.split('/').next().unwrap_or(named);
    if ids.iter().any(|known| known == first) {
        return Ok(());
    }
    let help = nearest(first, &ids).map_or_else(
        || format!("the problems are {}", ids.join(", ")),
        |near| format!("did you mean `{near}`?"),
    );
    Err(Diagnostic::new(format!("the project has no problem `{first}`")).help(help))
}

/// The folders under `testdata/` and `problems/`, by id.
pub fn problem_folders(
    root: &Path,
    diagnostics: &mut ScopedDiagnostics,
) -> BTreeMap<String, OsString> {
    let mut folders = BTreeMap::new();
    for parent in [TESTDATA, PROBLEMS] {
        let folder = root.join(parent);
        let listed = fs::read_dir(&folder).and_then(|entries| {
            let paths = entries.map(|entry| Ok(entry?.path()));
            paths.collect::<Result<BTreeSet<PathBuf>, _>>()
        });
        let paths = match listed {
            Ok(paths) => paths,
            Err(cause) if cause.kind() == ErrorKind::NotFound && !folder.is_symlink() => continue,
            Err(cause) => {
                let error = Diagnostic::unreadable(folder, &cause);
                diagnostics.error("", error.help("make it a readable folder"));
                continue;
            }
        };
        for path in paths.iter().filter(|path| !walk::is_junk(path)) {
            let folder_name = path.file_name().unwrap_or_default();
            let name = text::name(folder_name);
            // A broken link may be a problem whose data is lost.
            if path.is_dir() || !path.exists() {
                folders.insert(name, folder_name.to_owned());
            } else if parent != TESTDATA || naming::is_readme(&name) {
                continue;
            } else if naming::marked(&name).is_some() {
                let error = Diagnostic::new("this file belongs to no problem").path(path);
                diagnostics.error(
                    "",
                    error.help(format!("move it into {TESTDATA}/<problem>/")),
                );
            } else {
                diagnostics.warning("", cases::stray(path));
            }
        }
    }
    folders
}
