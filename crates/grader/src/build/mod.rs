//! From a solution's source to a `Program`. Knows nothing of cases.

mod cargo;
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
