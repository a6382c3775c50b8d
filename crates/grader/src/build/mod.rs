//! From a solution's source to a `Program`. Knows nothing of cases.

mod cargo;
mod freshness;
pub mod toolchains;

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::{Diagnostic, Program, Source, Time};

pub type Built = Result<Program, BuildError>;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault; this is what the compiler said.
    Compile(String),
    /// The tools are at fault; `log` is what they said.
    Tool {
        error: Diagnostic,
        log: Option<String>,
    },
    Interrupted,
}

/// Builds each distinct source once. No call of a build tool may last longer than `limit`.
pub fn build_all<'a>(
    sources: impl IntoIterator<Item = &'a Source>,
    limit: Time,
) -> BTreeMap<Source, Built> {
    let mut built = BTreeMap::new();
    let mut crates: Vec<&Path> = Vec::new();
    for source in sources {
        match source {
            Source::Executable(path) => {
                built.insert(source.clone(), Ok(Program { path: path.clone() }));
            }
            Source::Crate(folder) => crates.push(folder),
        }
    }
    crates.sort();
    crates.dedup();
    let crates = cargo::build(&crates, limit).into_iter();
    built.extend(crates.map(|(folder, result)| (Source::Crate(folder.to_owned()), result)));
    built
}

/// The names in a rule of Make's: apart by spaces, with a backslash before a name's own.
fn make_names(rule: &str) -> impl Iterator<Item = String> + use<> {
    let rule = rule.replace("\\ ", "\0");
    let names: Vec<String> = rule
        .split_whitespace()
        .map(|name| name.replace('\0', " "))
        .collect();
    names.into_iter()
}
