//! Finds the inputs that a project's problem must reject, in `problems/<id>/invalid/`.

use std::path::Path;

use crate::load::ScopedDiagnostics;
use crate::load::discover::pairing::{self, naming};
use crate::load::discover::walk::{self, DataFile};
use crate::load::layout::ProblemFolders;
use crate::model::{Case, CaseOptions, Diagnostic, Suite, ValidationCase, ValidationKind};

const FOLDER: &str = "invalid";

/// An input in the folder of a suite is tried with that suite, and any other with every suite. A
/// validator that needs `--group` would otherwise crash, and so seem to reject everything.
pub fn find(
    folders: &ProblemFolders,
    suites: &[Suite],
    diagnostics: &mut ScopedDiagnostics,
) -> Vec<ValidationCase> {
    let (top, id) = (folders.programs.join(FOLDER), &folders.id);
    if !top.is_dir() {
        return Vec::new();
    }
    let listing = walk::list(&top, false, |error| diagnostics.error(id, error));
    let mut cases = Vec::new();
    for DataFile {
        path,
        relative,
        is_regular,
    } in listing.into_iter().flat_map(|listing| listing.files)
    {
        let (folder, file) = pairing::split(&relative);
        let Some(name) = file.strip_suffix(".in").filter(|_| is_regular) else {
            if !naming::is_readme(file) {
                let warning =
                    Diagnostic::new("ignored: only .in files are tried as invalid inputs");
                diagnostics.warning(id, warning.path(&path).help("rename it, or remove it"));
            }
            continue;
        };
        let applies = |suite: &&Suite| folder.is_empty() || suite.name == folder;
        if !suites.iter().any(|suite| applies(&suite)) {
            diagnostics.error(id, no_such_suite(&path, folder, suites));
        }
        cases.extend(suites.iter().filter(applies).map(|suite| ValidationCase {
            case: Case {
                options: CaseOptions::in_suite(&suite.name),
                ..Case::new(format!("{}/{name}", suite.name), path.clone(), None)
            },
            kind: ValidationKind::InvalidInput,
        }));
    }
    cases
}

fn no_such_suite(path: &Path, folder: &str, suites: &[Suite]) -> Diagnostic {
    let help = format!("move it to the folder of a suite, or directly into {FOLDER}/");
    Diagnostic::new(format!("this input is in `{folder}`, which is not a suite"))
        .path(path)
        .help(help)
        .suggest(folder, suites.iter().map(|suite| &suite.name))
}
