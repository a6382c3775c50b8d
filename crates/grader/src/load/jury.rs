//! Finds what a problem of the project has for `grader verify`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pairing::naming;
use super::programs::Home;
use super::{Findings, labels, walk};
use crate::model::{
    Diagnostic, Extras, Label, Problem, Solution, Source, Validator, nearest, text,
};

/// Labels the problem's solutions as accepted, and adds its reference, its labelled solutions and its validator.
pub fn add(
    problem: &mut Problem,
    home: &Home,
    own: &Path,
    findings: &mut Findings,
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
        solution.label = Some(Label {
            title,
            ..Label::accepted()
        });
    }
    if let Some(reference) = home.tool("reference", &None, &None)? {
        let title = text::relative(reference.source.path().unwrap_or(own), own);
        let label = Label {
            title,
            is_reference: true,
            fast_on: Vec::new(),
            ..Label::accepted()
        };
        problem.solutions.push(Solution {
            name: reference.name,
            source: reference.source,
            label: Some(label),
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
        let source = home.finder.identify(&path);
        let mut warnings = Vec::new();
        match (
            &source,
            labels::with_tags(labels::of_folder(folder), &path, problem, &mut warnings)?,
        ) {
            (Source::Invalid(_, why), _) => {
                warnings.push(Diagnostic::new(format!("ignored: {why}")).path(&path))
            }
            (_, Some(label)) => {
                problem.solutions.retain(|listed| listed.source != source);
                problem.solutions.push(Solution {
                    name: home.name(&source),
                    source,
                    label: Some(Label { title, ..label }),
                });
            }
            (_, None) => {
                let help = nearest(folder, labels::FOLDERS).map_or_else(
                    || format!("the folders are {}", labels::FOLDERS.join(", ")),
                    |near| format!("did you mean `{near}`?"),
                );
                findings.error(
                    &problem.id,
                    Diagnostic::new("its folder does not say what this solution should get")
                        .path(&path)
                        .help(help),
                );
            }
        }
        warnings
            .into_iter()
            .for_each(|warning| findings.warning(&problem.id, warning));
    }

    problem
        .jury
        .validators
        .extend(home.tool("validator", &None, &None)?.map(|tool| Validator {
            tool,
            valid: &[0, 42],
        }));
    for suite in &mut problem.suites {
        let told = vec!["--group".to_owned(), suite.name.clone()];
        let extras = Arc::new(Extras {
            validator_arguments: [(String::new(), told)].into(),
            ..Extras::default()
        });
        suite
            .cases
            .iter_mut()
            .for_each(|case| case.extras = Arc::clone(&extras));
    }
    Ok(())
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths = walk::listed(folder);
    paths.retain(|path| !naming::is_readme(&text::name(path.file_name().unwrap_or_default())));
    paths
}
