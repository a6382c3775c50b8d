//! Finds the generators of the cases that `cases.txt` lists.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::case_list::{self, CaseSpec, GENERATOR, LIST};
use crate::load::{HelperChoice, ProblemResolver};
use crate::model::{Diagnostic, Helper, ListedCall};

/// How each of `cases` is made, by the path of its input. A case is left out if it needs the
/// problem's `generator.*` and there is none.
pub fn calls(
    resolver: &ProblemResolver,
    cases: &[CaseSpec],
) -> Result<BTreeMap<PathBuf, ListedCall>, Diagnostic> {
    let (mut generators, mut calls) = (BTreeMap::new(), BTreeMap::new());
    for case in cases {
        let Some(arguments) = case.arguments.clone() else {
            continue;
        };
        let named = case.generator.as_deref();
        let generator = generators
            .entry(named)
            .or_insert_with(|| find(resolver, named));
        if let Some(generator) = generator.clone()? {
            let call = ListedCall {
                generator,
                arguments,
            };
            calls.insert(case.input.clone(), call);
        }
    }
    Ok(calls)
}

/// The first generator that the list of the problem `id` names.
pub fn first_named(resolver: &ProblemResolver, id: &str) -> Result<Option<Helper>, Diagnostic> {
    // A mistake in the list stops only the commands that need its cases.
    let cases = case_list::read(resolver.context.root_or_here(), id).unwrap_or_default();
    let first = cases.into_iter().flatten().find_map(|case| case.generator);
    first.map_or(Ok(None), |path| find(resolver, Some(&path)))
}

fn find(resolver: &ProblemResolver, named: Option<&Path>) -> Result<Option<Helper>, Diagnostic> {
    if let Some(path) = named.filter(|path| !path.exists()) {
        let message = format!("{LIST} names this generator, but it does not exist");
        let help = format!("after `{GENERATOR}`, write the path from {LIST}, with its extension");
        return Err(Diagnostic::new(message).path(path).help(help));
    }
    resolver.helper("generator", HelperChoice::from_flag(named))
}
