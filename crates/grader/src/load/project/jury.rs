//! Finds the solutions that `grader verify` runs on a project's problem, and what each should get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{case_list, generators, solutions};
use crate::load::discover::cases::CasesBySuite;
use crate::load::discover::pairing::naming;
use crate::load::discover::walk;
use crate::load::layout::ProblemFolders;
use crate::load::{HelperChoice, ProblemResolver, ScopedDiagnostics, expectations};
use crate::model::{
    CaseOptions, Diagnostic, Expectation, ListedCall, Solution, Source, Suite, suggest_or_list,
    text,
};

/// The problem's own solutions, which must be accepted, its reference, and those in `solutions/`.
pub fn solutions(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
    suites: &[Suite],
    diagnostics: &mut ScopedDiagnostics,
) -> Result<Vec<Solution>, Diagnostic> {
    let solution = |source: Source, title: String, expectation: Expectation| Solution {
        name: resolver.name(&source),
        source,
        expectation: Some(Expectation {
            title,
            ..expectation
        }),
    };
    let title = |source: &Source| match source.path() {
        Some(path) if path.starts_with(&folders.programs) => {
            text::relative(path, &folders.programs)
        }
        _ => resolver.name(source),
    };
    let mut all = Vec::new();
    for Solution { source, .. } in solutions::all(resolver, folders, diagnostics) {
        let title = title(&source);
        all.push(solution(source, title, Expectation::accepted()));
    }
    if let Some(reference) = resolver.helper("reference", HelperChoice::FromProblem)? {
        let expectation = Expectation {
            is_reference: true,
            fast_on: Vec::new(),
            ..Expectation::accepted()
        };
        let title = title(&reference.source);
        all.push(solution(reference.source, title, expectation));
    }
    let top = folders.programs.join("solutions");
    for path in programs_in(&top) {
        let title = text::relative(&path, &top);
        let folder = title.split_once('/').map_or("", |(folder, _)| folder);
        let mut warnings = Vec::new();
        let expectation = expectations::of_program(&path, folder, suites, &mut warnings)?;
        match (resolver.detector().identify(&path), expectation) {
            (Source::Invalid(_, why), _) => {
                warnings.push(Diagnostic::new(format!("ignored: {why}")).path(&path));
            }
            (source, Some(expectation)) => {
                all.retain(|other| other.source != source);
                all.push(solution(source, title, expectation));
            }
            (_, None) => {
                let error =
                    Diagnostic::new("its folder does not say what this solution should get");
                let help = suggest_or_list(folder, expectations::FOLDERS, "folders");
                diagnostics.error(&folders.id, error.path(&path).help(help));
            }
        }
        for warning in warnings {
            diagnostics.warning(&folders.id, warning);
        }
    }
    Ok(all)
}

/// How the problem's listed cases are made. `verify` can do without the generators, so one that
/// cannot be loaded is only a warning.
pub fn listed_calls(
    resolver: &ProblemResolver,
    id: &str,
    diagnostics: &mut ScopedDiagnostics,
) -> BTreeMap<PathBuf, ListedCall> {
    // A mistake in the list has been reported with the cases.
    let cases = case_list::read(resolver.context.root_or_here(), id).unwrap_or_default();
    generators::calls(resolver, &cases.unwrap_or_default()).unwrap_or_else(|error| {
        diagnostics.warning(id, error);
        BTreeMap::new()
    })
}

/// The files directly in `top`, and the files and folders in each of its folders.
fn programs_in(top: &Path) -> Vec<PathBuf> {
    let is_kept = |path: &PathBuf| !naming::is_readme(&text::file_name(path));
    let mut programs = Vec::new();
    for path in walk::children(top).into_iter().filter(is_kept) {
        if path.is_dir() {
            programs.extend(walk::children(&path).into_iter().filter(is_kept));
        } else {
            programs.push(path);
        }
    }
    programs
}

/// Makes each case tell the validator its suite, with `--group SUITE`.
pub fn set_validator_arguments(found: &mut CasesBySuite) {
    for (suite, cases) in found {
        let options = CaseOptions::in_suite(suite);
        for case in cases {
            case.options = Arc::clone(&options);
        }
    }
}
