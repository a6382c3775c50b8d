//! `grader new PROBLEM --language NAME`: starts a problem that exists again in another language.

use std::fs;
use std::path::{Path, PathBuf};

use super::scaffold::add_to_cargo_package;
use super::template::{self, NewSolution};
use crate::build::CargoBinary;
use crate::load::{CONFIG, CRATES, Config, PROBLEMS};
use crate::model::Diagnostic;
use crate::support::atomic_write::{commit_all, new_file, replacement, unwritable};

#[derive(Default)]
pub struct Changes {
    /// The new solution comes first.
    pub written: Vec<PathBuf>,
    /// The old solutions that were still their templates.
    pub removed: Vec<PathBuf>,
    pub kept: Vec<PathBuf>,
}

/// Adds `solution` to the problem `id`, in place of those that nobody has edited.
pub fn start(
    root: &Path,
    config: &Config,
    id: &str,
    solution: &NewSolution,
) -> Result<Changes, Diagnostic> {
    let table = config.problems.get(id);
    if table.is_some_and(|table| table.solutions.is_some()) || root.join(CRATES).join(id).exists() {
        let message = format!(
            "there is a problem `{id}` already, which would not use a new solution.{}",
            solution.extension
        );
        let help =
            format!("write the source, and list it in the problem's `solutions` in {CONFIG}");
        return Err(Diagnostic::new(message).help(help));
    }
    let stem = root.join(PROBLEMS).join(id).join("solution");
    let path = stem.with_extension(&solution.extension);
    let languages = config.languages.0.iter();
    let extensions = languages.clone().flat_map(|language| &language.extensions);
    let mut old = Vec::from_iter(extensions.map(|extension| stem.with_extension(extension)));
    old.retain(|file| file.symlink_metadata().is_ok());
    old.sort();
    old.dedup();
    let language = |file: &Path| config.languages.for_file(file).map(|own| &own.name);
    if let Some(same) = old.iter().find(|file| language(file) == language(&path)) {
        let message = format!("problem `{id}` has a solution in this language already");
        return Err(Diagnostic::new(message).path(same).help("edit that file"));
    }
    let mut changes = Changes {
        written: commit_all(vec![new_file(&path, solution.source.as_bytes())?])?,
        ..Changes::default()
    };
    changes
        .written
        .extend(add_to_cargo_package(root, id, &path)?);
    for file in old {
        let mut own = languages
            .clone()
            .filter(|language| language.is_source(&file));
        if own.any(|language| template::is_unchanged(&file, language))
            && leave_package(&file, &mut changes.written)?
        {
            fs::remove_file(&file).map_err(|cause| unwritable(&file, &cause))?;
            changes.removed.push(file);
        } else {
            changes.kept.push(file);
        }
    }
    Ok(changes)
}

/// Takes `source` out of its Cargo package, if it is in one. Returns false if the user has to do that.
fn leave_package(source: &Path, written: &mut Vec<PathBuf>) -> Result<bool, Diagnostic> {
    let Some(binary) = CargoBinary::find(source)? else {
        return Ok(true);
    };
    let Some((manifest, content)) = binary.manifest_without_it() else {
        return Ok(false);
    };
    written.extend(commit_all(vec![replacement(
        &manifest,
        content.as_bytes(),
    )?])?);
    Ok(true)
}
