//! Reports the keys of a Jutge problem's YAML files that the grader does not apply.

use std::fs;
use std::path::{Path, PathBuf};

use crate::load::package::package_dir::{LoadError, PackageDir, file_name, has_extension};
use crate::load::package::yaml::{Document, Field};
use crate::model::Diagnostic;

/// At most this many unknown keys of one map are reported.
const MAX_UNKNOWN: usize = 20;
/// The keys of `handler.yml` that decide how solutions are judged.
const JUDGING_KEYS: &[&str] = &[
    "handler",
    "solution",
    "compilers",
    "source_modifier",
    "checker",
    "presentation_error",
    "separator",
    "separator1",
    "separator2",
    "starting",
    "ending",
    "epsilon",
    "relative",
    "external_program",
    "external_timeout",
    "time_factor",
    "time_constant",
    "pylibs",
];
const HARMLESS_KEYS: &[&str] = &[
    "continue_on_ee",
    "author",
    "func_name",
    "invisible_main",
    "del_files",
];

pub fn check_handler(package: &mut PackageDir, handler: Field) -> Result<(), LoadError> {
    for (key, default) in [("handler", "std"), ("source_modifier", "none")] {
        if let Some(other) = handler.get(key)?.text()?.filter(|value| *value != default) {
            return Err(package.unsupported(&format!("`{key}: {other}`")));
        }
    }
    let known = [JUDGING_KEYS, HARMLESS_KEYS].concat();
    Ok(report_unknown(package, handler, &known)?)
}

/// These files hold only rules for judging, so any unknown key may be a misspelt rule.
pub fn report_unknown(
    package: &mut PackageDir,
    map: Field,
    known: &[&str],
) -> Result<(), Diagnostic> {
    let mut unknown = map.entries()?;
    unknown.retain(|(key, _)| !known.contains(key));
    for (key, field) in unknown.into_iter().take(MAX_UNKNOWN) {
        let note = field.error("is not a known key").suggest(key, known);
        package.diagnostics.unchecked.push(note);
    }
    Ok(())
}

/// On the judge, a key in `problem.yml` replaces the same key in `handler.yml`.
pub fn report_overrides(package: &mut PackageDir, files: &[PathBuf]) {
    let unchecked = &mut package.diagnostics.unchecked;
    for path in files {
        if !file_name(path).starts_with("problem.") || !has_extension(path, &["yml"]) {
            continue;
        }
        let document = match Document::read(path, &[]) {
            Ok(document) => document,
            Err(error) => {
                if may_set_judging_key(path) {
                    unchecked.push(error);
                }
                continue;
            }
        };
        for (key, field) in document.top().entries().unwrap_or_default() {
            if JUDGING_KEYS.contains(&key) {
                let note = field.error("is not supported in this file");
                unchecked.push(note.help("move it to handler.yml"));
            }
        }
    }
}

/// These files mostly hold a title and an author, so one that cannot be parsed is harmless unless
/// it names a key that affects judging. NUL bytes are dropped, so that UTF-16 hides no key.
fn may_set_judging_key(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(bytes) = fs::read(path) else {
        return true;
    };
    let text = String::from_utf8_lossy(&bytes).replace('\0', "");
    JUDGING_KEYS
        .iter()
        .any(|key| text.contains(&format!("{key}:")))
}
