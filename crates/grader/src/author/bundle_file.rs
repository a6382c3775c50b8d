//! Writes a bundle to a file, unless that would destroy the user's work or add a program to it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::build::{Bundle, is_unchanged_bundle};
use crate::exec::RealPath;
use crate::load::{PROBLEMS, TESTDATA};
use crate::model::{Diagnostic, text};
use crate::support::atomic_write;
use crate::support::cache::Cache;

/// What the programs in a problem's folder are called, without their extensions.
const ROLES: [&str; 8] = [
    "solution",
    "solutions",
    "reference",
    "generator",
    "validator",
    "checker",
    "interactor",
    "manager",
];

/// `solution` is the file or the folder that `bundle` is made from, and `root` the project's folder.
pub fn write_bundle(
    bundle: &Bundle,
    path: &Path,
    solution: &Path,
    root: Option<&Path>,
    cache: &Cache,
) -> Result<(), Diagnostic> {
    let refuse = |message: &str, help: &str| Err(Diagnostic::new(message).path(path).help(help));
    let real = real_path(path);
    if bundle
        .sources
        .iter()
        .any(|source| real_path(source) == real)
    {
        return refuse(
            "this is one of the solution's own files",
            "give -o another name",
        );
    }
    if let Some(meaning) = meaning_of(&real, &real_path(solution), root) {
        let help = format!(
            "write it elsewhere, as with `-o submit.{}`",
            text::name(path.extension().unwrap_or_default())
        );
        return refuse(
            &format!("a bundle here would be taken for {meaning}"),
            &help,
        );
    }
    let was_written = |old: &[u8]| {
        cache
            .entry(&record(&real, old))
            .is_ok_and(|entry| entry.is_dir())
    };
    let is_replaceable = |old: Vec<u8>| {
        old.is_empty() || old == bundle.text || is_unchanged_bundle(&old) || was_written(&old)
    };
    let draft = if path.is_dir() {
        return refuse("this is a folder", "give -o the name of a file");
    } else if path.symlink_metadata().is_err() {
        atomic_write::new_file(path, &bundle.text)?
    } else if path.is_file() && fs::read(path).is_ok_and(is_replaceable) {
        atomic_write::replacement(path, &bundle.text)?
    } else {
        let message =
            "this exists, and is not known to be an unedited bundle, so it was not replaced";
        return refuse(message, "remove it, or give -o another name");
    };
    atomic_write::commit_all(vec![draft])?;
    // A source that is passed through has no checksum in it. Without a record, it is only refused later.
    if !is_unchanged_bundle(&bundle.text) {
        let _ = cache.shared_folder(&record(&real, &bundle.text));
    }
    Ok(())
}

/// The key of the empty cache entry which records that the grader wrote `content` to `path`.
fn record(path: &Path, content: &[u8]) -> blake3::Hash {
    let path = PathBuf::from_iter(path);
    blake3::hash(format!("bundle {path:?} {}", blake3::hash(content)).as_bytes())
}

/// What a later run would take a file at `path` for, if it would not ignore it.
fn meaning_of(path: &Path, solution: &Path, root: Option<&Path>) -> Option<&'static str> {
    let in_project = |folder| path.strip_prefix(root?.join(folder)).ok();
    let is_package = |folder: &Path| folder.join("Cargo.toml").is_file();
    let is_binary_folder =
        |folder: &Path| folder.ends_with("src/bin") && is_package(&folder.join("../.."));
    let entry =
        in_project(PROBLEMS).and_then(|inside| Path::new(inside.iter().nth(1)?).file_stem());
    if entry.is_some_and(|stem| ROLES.iter().any(|role| stem == *role)) {
        Some("one of the problem's programs")
    } else if in_project(TESTDATA).is_some() {
        Some("test data")
    } else if path.starts_with(solution) && !is_package(solution) {
        Some("a part of the solution")
    } else if path.parent().is_some_and(is_binary_folder) {
        Some("another binary of the package")
    } else {
        None
    }
}

/// `path` with the links in its existing part resolved.
fn real_path(path: &Path) -> PathBuf {
    let resolve = |part: &Path| Some(part.real_path().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors()
        .find_map(resolve)
        .unwrap_or(path.to_owned())
}
