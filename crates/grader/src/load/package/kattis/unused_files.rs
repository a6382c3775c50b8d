//! Reports files that look like part of a package, but lie where the format does not read them.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::load::discover::pairing::naming::{self, Role};
use crate::load::package::package_dir::{PackageDir, entries, file_name, has_extension};
use crate::model::Diagnostic;

/// What may go wrong because a file is not used.
#[derive(Clone, Copy)]
enum Affects {
    Verdicts,
    Verify,
    Nothing,
}

/// For a name at the top of a package, returns the place that the format reads instead.
fn right_place(name: &str) -> Option<(&'static str, Affects)> {
    let stem = name.split('.').next().unwrap_or_default();
    Some(match stem.to_lowercase().replace('-', "_").as_str() {
        _ if name == "problem.yml" => ("problem.yaml", Affects::Verdicts),
        _ if name == "submissions.json" => return None,
        "output_validator"
        | "output_validators"
        | "output_validation"
        | "output_format_validators"
        | "checker"
        | "checkers"
        | "interactor" => ("output_validator/", Affects::Verdicts),
        "static_validator" | "static_validators" => ("static_validator/", Affects::Verdicts),
        "include" | "includes" => ("include/", Affects::Verdicts),
        "timelimit" | "time_limit" => (".timelimit", Affects::Verdicts),
        "input_validator"
        | "input_validators"
        | "input_format_validator"
        | "validator"
        | "validators" => ("input_validators/", Affects::Verify),
        "answer_validator" | "answer_validators" => ("answer_validators/", Affects::Verify),
        "submission" | "submissions" => ("submissions/", Affects::Verify),
        "sample" | "secret" | "testdata" | "test_group" => ("data/", Affects::Nothing),
        _ => return None,
    })
}

/// The folders that the format does read, among the names that `right_place` knows.
const TOP_FOLDERS: &[&str] = &[
    "output_validator",
    "output_validators",
    "input_validators",
    "answer_validators",
    "include",
    "submissions",
];
/// The extensions of a case's files that matter only to the statement or to a download.
const SHOWN_ONLY: [&str; 3] = ["statement", "download", "interaction"];
/// The extensions of the files that may lie beside an `X.in`.
const CASE_EXTENSIONS: &[&str] = &[
    "ans", "out", "yaml", "files", "hint", "desc", "png", "jpg", "jpeg", "svg", "pdf",
];
const COMPRESSED: [&str; 5] = ["gz", "xz", "bz2", "zst", "zip"];

fn report(package: &mut PackageDir, affects: Affects, path: &Path, why: &str, help: &str) {
    let (list, start) = match affects {
        Affects::Verdicts => (&mut package.diagnostics.unchecked, "not used"),
        Affects::Verify => (&mut package.verify_only.unchecked, "not used"),
        Affects::Nothing => (&mut package.diagnostics.warnings, "ignored"),
    };
    let note = Diagnostic::new(format!("{start}: {why}"));
    list.push(note.path(path).help(help));
}

pub fn check_top(package: &mut PackageDir) {
    for path in entries(package.root) {
        let name = file_name(&path);
        let is_read = path.is_dir() && TOP_FOLDERS.contains(&name.as_str());
        if !is_read && let Some((place, affects)) = right_place(&name) {
            let why = "the format does not read this file or folder here";
            let help = format!("the format reads {place}; move it there, or remove it");
            report(package, affects, &path, why, &help);
        }
    }
}

/// Whether the name is that of an input in any naming scheme, compressed or not.
fn is_input(name: &str) -> bool {
    let unpacked = match name.rsplit_once('.') {
        Some((stem, extension)) if COMPRESSED.contains(&extension) => stem,
        _ => name,
    };
    naming::marked(unpacked).is_some_and(|(role, _)| role == Role::Input)
}

fn holds_inputs(folder: &Path) -> bool {
    let mut files = WalkDir::new(folder).into_iter().flatten();
    files.any(|entry| !entry.file_type().is_dir() && is_input(&file_name(entry.path())))
}

/// Checks a folder in `data/` that holds neither judged cases nor tests of the validators.
pub fn check_data_folder(package: &mut PackageDir, path: &Path) {
    if holds_inputs(path) {
        let affects = match file_name(path).as_str() {
            // In these folders, BAPCtools keeps cases that no submission is judged on.
            "fuzz" | "testing_tool_test" => Affects::Nothing,
            _ => Affects::Verdicts,
        };
        let why = "only the cases in data/sample/ and data/secret/ are judged";
        let help = "move these there, or out of data/";
        report(package, affects, path, why, help);
    }
}

/// Checks an entry of a group's folder that is not an input, a folder of cases or the group's settings.
pub fn check_group_entry(package: &mut PackageDir, path: &Path) {
    let is_beside = |extension| path.with_extension(extension).exists();
    if has_extension(path, &SHOWN_ONLY)
        || has_extension(path, CASE_EXTENSIONS) && is_beside("in")
        || has_extension(path, &["ans", "out"]) && is_beside("interaction")
    {
        return;
    }
    let name = file_name(path);
    let not_a_pair = "in this format, a case is a pair of X.in and X.ans";
    let rename = "rename it, or remove it";
    if has_extension(path, &["yaml", "yml", "files"]) {
        let why = "this belongs to no case or group";
        let help = "a group's settings are in test_group.yaml or testdata.yaml; those of X.in are in X.yaml, and its files in X.files/";
        report(package, Affects::Verdicts, path, why, help);
    } else if is_input(&name) {
        report(package, Affects::Verdicts, path, not_a_pair, rename);
    } else if naming::marked(&name).is_some() || name.contains(".in.") {
        report(package, Affects::Nothing, path, not_a_pair, rename);
    }
}

/// Warns of the inputs that the format skips, because a name starts with `-` or `.`.
pub fn check_skipped_names(package: &mut PackageDir, folder: &Path) {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = all.map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = file_name(&path);
        // macOS puts a `._` file beside every other file.
        if name.starts_with(['-', '.']) && !name.starts_with("._") && holds_inputs(&path) {
            let why = "the format skips a name that starts with `-` or `.`";
            let help = "rename it, or remove it";
            report(package, Affects::Nothing, &path, why, help);
        }
    }
}
