//! Checks a contest's folder against its `contest.yaml`.

use std::path::{Path, PathBuf};

use crate::load::package::Package;
use crate::load::package::yaml::Document;
use crate::model::{Diagnostic, text};

/// An error for each task that the contest in `top` lists and lacks, with the path that it is about.
pub fn check_contest(top: &Path, notes: &mut Vec<String>) -> Vec<(PathBuf, Diagnostic)> {
    let file = top.join("contest.yaml");
    missing_tasks(top, &file, notes).unwrap_or_else(|error| vec![(file, error)])
}

fn missing_tasks(
    top: &Path,
    file: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<(PathBuf, Diagnostic)>, Diagnostic> {
    let document = Document::read(file, &[])?;
    let keys = document.top();
    // Other systems have a file of this name too, and neither of these keys.
    let tasks = keys.get("tasks")?.or(keys.get("problemi")?);
    let mut missing = Vec::new();
    for task in tasks.items() {
        let name = task.text()?.unwrap_or_default();
        if Package::at(&top.join(name)).is_none() {
            let error = task.error(&format!("lists `{name}`, and there is no such task here"));
            missing.push((
                top.join(name),
                error.help("add the task, or take it off the list"),
            ));
        }
    }
    if tasks.exists() && keys.get("languages")?.exists() {
        let languages = text::list(keys.get("languages")?.words()?, usize::MAX);
        notes.push(format!(
            "the contest allows only {languages}; here a solution may be in any language"
        ));
    }
    Ok(missing)
}
