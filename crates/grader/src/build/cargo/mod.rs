//! Builds the project's own crates with Cargo, in release mode, with one call for each workspace.
//! `own_code.rs` builds a binary of any other package of the user's, in the sandbox.

mod binary;
mod channel;
mod config;
mod confined;
mod fetch;
mod files;
mod freshness;
mod manifests;
mod output;
mod own_code;
pub mod package;
mod work_folder;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use self::binary::{Binary, manifest_with_binary};
pub use self::files::inputs;
pub use self::own_code::{build_own, is_own_rust};
pub use self::workspace::Variant;
use self::workspace::{DEFAULT_TIME_LIMIT, Workspace};
use super::error::BuildResult;
use crate::exec::RealPath;
use crate::model::{Diagnostic, Time, text};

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
            folders.insert(folder.real_path().ok());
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
