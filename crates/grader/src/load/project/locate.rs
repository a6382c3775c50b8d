//! Lists a project's problems, and tells which of them a solution or a folder of cases belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::exec::RealPath;
use crate::load::discover::pairing::naming;
use crate::load::discover::{cases, walk};
use crate::load::{CRATES, Config, PROBLEMS, ScopedDiagnostics, TESTDATA, find_root};
use crate::model::{Diagnostic, text};

/// The names of the folders in `testdata/` and `problems/`, by the id of their problem.
pub fn problem_folder_names(
    root: &Path,
    diagnostics: &mut ScopedDiagnostics,
) -> BTreeMap<String, OsString> {
    let list = |folder: &Path| -> io::Result<BTreeSet<PathBuf>> {
        fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect()
    };
    let mut names = BTreeMap::new();
    for parent in [TESTDATA, PROBLEMS] {
        let folder = root.join(parent);
        let paths = list(&folder).unwrap_or_else(|cause| {
            if cause.kind() != ErrorKind::NotFound || folder.is_symlink() {
                let error = Diagnostic::unreadable(&folder, &cause);
                diagnostics.error("", error.help("make it a readable folder"));
            }
            BTreeSet::new()
        });
        for path in paths.iter().filter(|path| !walk::is_junk(path)) {
            let name = text::file_name(path);
            // A broken link may be a problem whose data is lost.
            if path.is_dir() || !path.exists() {
                names.insert(name, path.file_name().unwrap_or_default().to_owned());
            } else if parent == TESTDATA && walk::is_case(path) {
                let error = Diagnostic::new("this file belongs to no problem").path(path);
                diagnostics.error("", error.help("move it into testdata/<problem>/"));
            } else if parent == TESTDATA && !naming::is_readme(&name) {
                diagnostics.warning("", cases::stray_warning(path));
            }
        }
    }
    names
}

/// The ids of the project's problems, including those that cannot be loaded.
pub fn problem_ids(root: &Path) -> Vec<String> {
    let names = problem_folder_names(root, &mut ScopedDiagnostics::default());
    names.into_keys().collect()
}

/// The name of the folder in `problems/` or `crates/` that holds `solution`.
pub fn folder_holding(root: &Path, solution: &Path) -> Option<String> {
    let real = solution.real_path().ok()?;
    let inside = |parent| real.strip_prefix(root.join(parent)).ok()?.iter().next();
    inside(PROBLEMS).or_else(|| inside(CRATES)).map(text::name)
}

/// Whether the real path `folder` is test data of one of the project's problems.
/// If so, that problem's limits and checker apply to it.
pub fn is_problem_data(root: Option<&Path>, folder: &Path) -> bool {
    let testdata = root.and_then(|root| root.join(TESTDATA).real_path().ok());
    testdata.is_some_and(|testdata| folder.starts_with(&testdata) && folder != testdata)
}

/// Fails if the real path `folder` holds the test data of a project that has problem settings, a
/// checker or an interactor. Grading on the folder as plain cases would leave those out.
pub fn check_no_settings_lost(folder: &Path) -> Result<(), Diagnostic> {
    let Ok(root) = find_root(folder) else {
        return Ok(());
    };
    let testdata = root.join(TESTDATA);
    if !testdata.is_dir() || folder != root && !folder.starts_with(&testdata) {
        return Ok(());
    }
    let problems = walk::children(&root.join(PROBLEMS));
    let mut programs = problems.iter().flat_map(|problem| walk::children(problem));
    let has_helpers = programs.any(|program| {
        let stem = program.file_stem().unwrap_or_default();
        stem == "checker" || stem == "interactor" || stem == "manager"
    });
    if !has_helpers && Config::read(Some(&root)).is_ok_and(|config| config.problems.is_empty()) {
        return Ok(());
    }
    let error = Diagnostic::new(
        "this folder holds a project's problems, and their settings would be lost if it were read as plain cases",
    );
    let help = "go to that project with -C, and choose a problem with --problem";
    Err(error.path(folder).help(help))
}
