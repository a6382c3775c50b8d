//! Finds what a problem of the project has for `grader verify`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::programs::Home;
use crate::load::discover::pairing::naming;
use crate::load::discover::walk;
use crate::load::{ScopedDiagnostics, expectations};
use crate::model::{
    CaseOptions, Diagnostic, Expectation, Problem, Solution, Source, Validator, nearest, text,
};

/// Labels the problem's solutions as accepted, and adds its reference, its labelled solutions and its validator.
pub fn add(
    problem: &mut Problem,
    home: &Home,
    own: &Path,
    diagnostics: &mut ScopedDiagnostics,
) -> Result<(), Diagnostic> {
    for solution in &mut problem.solutions {
        let inner = solution
            .source
            .path()
            .and_then(|path| path.strip_prefix(own).ok());
        let title = inner.map_or_else(
            || solution.name.clone(),
            |inner| text::relative(inner, Path::new("")),
        );
        solution.expectation = Some(Expectation {
            title,
            ..Expectation::accepted()
        });
    }
    if let Some(reference) = home.helper("reference", &None, &None)? {
        let title = text::relative(reference.source.path().unwrap_or(own), own);
        let expectation = Expectation {
            title,
            is_reference: true,
            fast_on: Vec::new(),
            ..Expectation::accepted()
        };
        problem.solutions.push(Solution {
            name: reference.name,
            source: reference.source,
            expectation: Some(expectation),
        });
    }
    let top = own.join("solutions");
    for path in listed(&top).into_iter().flat_map(|path| {
        if path.is_dir() {
            listed(&path)
        } else {
            vec![path]
        }
    }) {
        let title = text::relative(&path, &top);
        let folder = title.split_once('/').map_or("", |(folder, _)| folder);
        let source = home.detector.identify(&path);
        let mut warnings = Vec::new();
        match (
            &source,
            expectations::with_tags(
                expectations::of_folder(folder),
                &path,
                problem,
                &mut warnings,
            )?,
        ) {
            (Source::Invalid(_, why), _) => {
                warnings.push(Diagnostic::new(format!("ignored: {why}")).path(&path))
            }
            (_, Some(expectation)) => {
                problem.solutions.retain(|listed| listed.source != source);
                problem.solutions.push(Solution {
                    name: home.name(&source),
                    source,
                    expectation: Some(Expectation {
                        title,
                        ..expectation
                    }),
                });
            }
            (_, None) => {
                let help = nearest(folder, expectations::FOLDERS).map_or_else(
                    || format!("the folders are {}", expectations::FOLDERS.join(", ")),
                    |near| format!("did you mean `{near}`?"),
                );
                diagnostics.error(
                    &problem.id,
                    Diagnostic::new("its folder does not say what this solution should get")
                        .path(&path)
                        .help(help),
                );
            }
        }
        warnings
            .into_iter()
            .for_each(|warning| diagnostics.warning(&problem.id, warning));
    }

    problem
        .jury
        .validators
        .extend(
            home.helper("validator", &None, &None)?
                .map(|helper| Validator {
                    helper,
                    valid: &[0, 42],
                }),
        );
    for suite in &mut problem.suites {
        let told = vec!["--group".to_owned(), suite.name.clone()];
        let options = Arc::new(CaseOptions {
            validator_arguments: [(String::new(), told)].into(),
            ..CaseOptions::default()
        });
        suite
            .cases
            .iter_mut()
            .for_each(|case| case.options = Arc::clone(&options));
    }
    Ok(())
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths = walk::children(folder);
    paths.retain(|path| !naming::is_readme(&text::name(path.file_name().unwrap_or_default())));
    paths
}
