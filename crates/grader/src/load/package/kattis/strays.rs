//! Files that look like part of a package, but lie where the format does not read them.

use std::path::Path;

use walkdir::WalkDir;

use crate::load::discover::pairing::naming::{self, Role};
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::model::Diagnostic;

/// How much it matters that a file is not used.
#[derive(Clone, Copy)]
enum Effect {
    OnVerdicts,
    OnVerify,
    None,
}

/// Names at the top of a package, less their endings, with the place that the format reads.
const MISPLACED: &[(&[&str], &str, Effect)] = &[
    (
        &[
            "output_validator",
            "output_validators",
            "output_validation",
            "output_format_validators",
            "checker",
            "checkers",
            "interactor",
        ],
        "output_validator/",
        Effect::OnVerdicts,
    ),
    (
        &["static_validator", "static_validators"],
        "static_validator/",
        Effect::OnVerdicts,
    ),
    (&["include", "includes"], "include/", Effect::OnVerdicts),
    (
        &["timelimit", "time_limit"],
        ".timelimit",
        Effect::OnVerdicts,
    ),
    (
        &[
            "input_validator",
            "input_validators",
            "input_format_validator",
            "validator",
            "validators",
        ],
        "input_validators/",
        Effect::OnVerify,
    ),
    (
        &["answer_validator", "answer_validators"],
        "answer_validators/",
        Effect::OnVerify,
    ),
    (
        &["submission", "submissions"],
        "submissions/",
        Effect::OnVerify,
    ),
    (
        &["sample", "secret", "testdata", "test_group"],
        "data/",
        Effect::None,
    ),
];
const READ_AT_TOP: &[&str] = &[
    "output_validator",
    "output_validators",
    "input_validators",
    "answer_validators",
    "include",
    "submissions",
];
/// Folders in which BAPCtools keeps cases that no submission is judged on.
const NOT_FOR_JUDGING: [&str; 2] = ["fuzz", "testing_tool_test"];
/// Endings of a case's files that only matter to a statement or a download.
const SHOWN_ONLY: [&str; 3] = ["statement", "download", "interaction"];
/// Endings of the files that may stand beside an `X.in`.
const OF_A_CASE: &[&str] = &[
    "ans", "out", "yaml", "files", "hint", "desc", "png", "jpg", "jpeg", "svg", "pdf",
];
const COMPRESSED: [&str; 5] = ["gz", "xz", "bz2", "zst", "zip"];

fn report(dir: &mut PackageDir, effect: Effect, path: &Path, why: &str, help: &str) {
    let (list, start) = match effect {
        Effect::OnVerdicts => (&mut dir.unchecked_rules, "not used"),
        Effect::OnVerify => (&mut dir.unchecked, "not used"),
        Effect::None => (&mut dir.warnings, "ignored"),
    };
    list.push(
        Diagnostic::new(format!("{start}: {why}"))
            .path(path)
            .help(help),
    );
}

pub fn at_top(dir: &mut PackageDir) {
    for path in entries(dir.root) {
        let name = file_name(&path);
        let stem = name
            .split('.')
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .replace('-', "_");
        let misplaced = match name.as_str() {
            "problem.yml" => Some(("problem.yaml", Effect::OnVerdicts)),
            "submissions.json" => None,
            _ if path.is_dir() && READ_AT_TOP.contains(&name.as_str()) => None,
            _ => MISPLACED
                .iter()
                .find(|(stems, ..)| stems.contains(&stem.as_str()))
                .map(|(_, place, effect)| (*place, *effect)),
        };
        if let Some((place, effect)) = misplaced {
            let help = format!("the format reads {place}; move it there, or remove it");
            report(
                dir,
                effect,
                &path,
                "the format has no place for this here",
                &help,
            );
        }
    }
}

fn is_input(name: &str) -> bool {
    let unpacked = name
        .rsplit_once('.')
        .filter(|(_, ending)| COMPRESSED.contains(ending))
        .map_or(name, |(start, _)| start);
    naming::marked(unpacked).is_some_and(|(role, _)| role == Role::Input)
}

fn holds_inputs(folder: &Path) -> bool {
    let mut files = WalkDir::new(folder).into_iter().flatten();
    files.any(|entry| !entry.file_type().is_dir() && is_input(&file_name(entry.path())))
}

/// A folder in `data/` that is neither a group of cases nor one that tests the validators.
pub fn data_folder(dir: &mut PackageDir, path: &Path) {
    if holds_inputs(path) {
        let is_known = NOT_FOR_JUDGING.contains(&file_name(path).as_str());
        let effect = if is_known {
            Effect::None
        } else {
            Effect::OnVerdicts
        };
        let why = "only the cases in data/sample/ and data/secret/ are judged";
        report(dir, effect, path, why, "move these there, or out of data/");
    }
}

/// An entry of a group's folder that is no case, no folder of cases, and not the group's settings.
pub fn in_group(dir: &mut PackageDir, path: &Path) {
    let name = file_name(path);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let has_case = path.with_extension("in").exists();
    match ending {
        _ if SHOWN_ONLY.contains(&ending) => {}
        _ if has_case && OF_A_CASE.contains(&ending) => {}
        "ans" | "out" if path.with_extension("interaction").exists() => {}
        "yaml" | "yml" | "files" => {
            let help = "a group's settings are in test_group.yaml or testdata.yaml; those of X.in are in X.yaml, and its files in X.files/";
            report(
                dir,
                Effect::OnVerdicts,
                path,
                "this belongs to no case or group",
                help,
            );
        }
        _ if naming::marked(&name).is_some() || is_input(&name) || name.contains(".in.") => {
            let effect = if is_input(&name) {
                Effect::OnVerdicts
            } else {
                Effect::None
            };
            let why = "in this format, a case is a pair of X.in and X.ans";
            report(dir, effect, path, why, "rename it, or remove it");
        }
        _ => {}
    }
}

/// The format has tools skip names that start with `-` or `.`.
pub fn switched_off(dir: &mut PackageDir, folder: &Path) {
    let all = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = all.map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = file_name(&path);
        // macOS puts a `._` file beside every other.
        if name.starts_with(['-', '.']) && !name.starts_with("._") && holds_inputs(&path) {
            let why = "the format skips a name that starts with `-` or `.`";
            report(dir, Effect::None, &path, why, "rename it, or remove it");
        }
    }
}
