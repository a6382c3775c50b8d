//! Builds the project's own crates with Cargo, in release mode, with one call for each workspace.

mod binary;
mod freshness;
mod output;
pub mod package;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use self::binary::Binary;
pub use self::workspace::Variant;
use self::workspace::Workspace;
use super::error::BuildResult;
use crate::model::{Diagnostic, Time, text};

/// The default time limit for one call of Cargo, which may fetch and build many crates.
const DEFAULT_TIME_LIMIT: Time = Time::from_millis(600_000);

/// Builds the crate in each of `folders`.
pub fn build(
    mut folders: BTreeSet<&Path>,
    time_limit: Option<Time>,
    variant: Variant,
) -> BTreeMap<&Path, BuildResult> {
    let mut results = BTreeMap::new();
    while let Some(folder) = folders.pop_first() {
        match Workspace::read(folder, time_limit.unwrap_or(DEFAULT_TIME_LIMIT), variant) {
            Ok(workspace) => {
                let mut members = vec![folder];
                members.extend(folders.extract_if(.., |other| workspace.package(other).is_some()));
                results.extend(members.iter().copied().zip(workspace.build(&members)));
            }
            Err(error) => _ = results.insert(folder, Err(error)),
        }
    }
    refuse_shared_binaries(&mut results);
    results
}

/// Two crates that write the same binary would both be graded as the one that was built last.
fn refuse_shared_binaries(results: &mut BTreeMap<&Path, BuildResult>) {
    let mut writers: BTreeMap<PathBuf, BTreeSet<_>> = BTreeMap::new();
    for (folder, result) in results.iter() {
        if let Ok(program) = result {
            let folders = writers.entry(program.path.clone()).or_default();
            folders.insert(folder.canonicalize().ok());
        }
    }
    for (folder, result) in results {
        if let Ok(program) = result
            && writers[&program.path].len() > 1
        {
            let name = text::name(program.path.file_name().unwrap_or_default());
            let message = format!("another solution's binary is also called `{name}`");
            let error = Diagnostic::new(message).path(folder.join("Cargo.toml"));
            let help = "give each crate and its binary a name of their own";
            *result = Err(error.help(help).into());
        }
    }
}
