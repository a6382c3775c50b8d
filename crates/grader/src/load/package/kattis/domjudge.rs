//! DOMjudge's `domjudge-problem.ini` and `.timelimit`.

use std::path::Path;

use super::metadata::may_affect_judging;
use crate::load::SmallTextFile;
use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::model::{Diagnostic, Time};

/// These are about the contest. `points` weighs the problem, and no solution's score.
const HARMLESS: &[&str] = &[
    "name",
    "probid",
    "externalid",
    "short-name",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
];

/// `limit` is `problem.yaml`'s. With `is_overridden`, the user has set another.
pub fn time_limit(
    dir: &mut PackageDir,
    mut limit: Option<Time>,
    is_overridden: bool,
) -> Result<Option<Time>, LoadError> {
    let (plain, ini) = (
        dir.root.join(".timelimit"),
        dir.root.join("domjudge-problem.ini"),
    );
    let in_plain = plain
        .exists()
        .then(|| SmallTextFile::read(&plain))
        .transpose()?;
    let in_ini = if ini.exists() {
        read_ini(dir, &ini)?
    } else {
        None
    };
    for (path, value) in [(plain, in_plain.map(|file| file.source)), (ini, in_ini)] {
        let Some(value) = value else { continue };
        let own: Time = value
            .parse()
            .map_err(|why| Diagnostic::new(format!("the time limit {why}")).path(&path))?;
        let first = *limit.get_or_insert(own);
        if first != own && !is_overridden {
            let conflict = format!("this gives a time limit of {own}, and another file {first}");
            let help = "keep one of the two, or choose with --time-limit";
            return Err(Diagnostic::new(conflict).path(path).help(help).into());
        }
    }
    Ok(limit)
}

/// Returns its `timelimit`. As in DOMjudge, the last value of a key counts.
fn read_ini(dir: &mut PackageDir, path: &Path) -> Result<Option<String>, LoadError> {
    let mut limit = None;
    for line in SmallTextFile::read(path)?.source.lines() {
        let line = line.split([';', '#']).next().unwrap_or_default();
        let Some((key, value)) = line.split_once(['=', ':']) else {
            continue;
        };
        let (key, value) = (key.trim(), value.trim().trim_matches(['"', '\'']));
        match key {
            _ if value.is_empty() || HARMLESS.contains(&key) => {}
            "timelimit" => limit = Some(value.to_owned()),
            "special_compare" | "special_run" => {
                return Err(
                    dir.unsupported(&format!("a program that is installed in DOMjudge ({key})"))
                );
            }
            _ => {
                let unknown =
                    Diagnostic::new(format!("`{key}` is not a key of this file")).path(path);
                if may_affect_judging(key) {
                    return Err(unknown.help("it looks like a judging setting; move it to problem.yaml, or remove it").into());
                }
                dir.warnings.push(unknown);
            }
        }
    }
    Ok(limit)
}
