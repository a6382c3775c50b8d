//! Reads the time limit from DOMjudge's files, `.timelimit` and `domjudge-problem.ini`.

use std::path::Path;

use super::problem_yaml_keys::may_affect_judging;
use crate::load::SmallTextFile;
use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::model::{Diagnostic, Time};

/// These keys are about the contest. `points` is the problem's weight, not a solution's score.
const HARMLESS_KEYS: &[&str] = &[
    "name",
    "probid",
    "externalid",
    "short-name",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
];

/// `limit` is the one in `problem.yaml`. All files must agree, unless the user has overridden them.
pub fn time_limit(
    package: &mut PackageDir,
    mut limit: Option<Time>,
    is_overridden: bool,
) -> Result<Option<Time>, LoadError> {
    let [plain, ini] = [".timelimit", "domjudge-problem.ini"].map(|name| package.root.join(name));
    let mut stated = Vec::new();
    if plain.exists() {
        stated.push((&plain, SmallTextFile::read(&plain)?.source));
    }
    if ini.exists() {
        stated.extend(read_ini(package, &ini)?.map(|value| (&ini, value)));
    }
    for (path, value) in stated {
        let invalid = |why| Diagnostic::new(format!("the time limit {why}")).path(path);
        let own: Time = value.parse().map_err(invalid)?;
        let first = *limit.get_or_insert(own);
        if first != own && !is_overridden {
            let conflict =
                format!("this file gives a time limit of {own}, but another file gives {first}");
            let help = "keep one of the two, or choose with --time-limit";
            return Err(Diagnostic::new(conflict).path(path).help(help).into());
        }
    }
    Ok(limit)
}

/// Checks the file's keys, and returns its `timelimit`. As in DOMjudge, the last value of a key counts.
fn read_ini(package: &mut PackageDir, path: &Path) -> Result<Option<String>, LoadError> {
    let mut limit = None;
    for line in SmallTextFile::read(path)?.source.lines() {
        let line = line.split([';', '#']).next().unwrap_or_default();
        let Some((key, value)) = line.split_once(['=', ':']) else {
            continue;
        };
        let (key, value) = (key.trim(), value.trim().trim_matches(['"', '\'']));
        let unknown = || Diagnostic::new(format!("`{key}` is not a key of this file")).path(path);
        match key {
            _ if value.is_empty() || HARMLESS_KEYS.contains(&key) => {}
            "timelimit" => limit = Some(value.to_owned()),
            "special_compare" | "special_run" => {
                let what = format!("a program that is installed in DOMjudge ({key})");
                return Err(package.unsupported(&what));
            }
            _ if may_affect_judging(key) => {
                let help = "it looks like a judging setting; move it to problem.yaml, or remove it";
                return Err(unknown().help(help).into());
            }
            _ => package.diagnostics.warnings.push(unknown()),
        }
    }
    Ok(limit)
}
