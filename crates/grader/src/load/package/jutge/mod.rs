//! Problems from Jutge.org: `handler.yml`, `scores.yml`, and `.inp` with `.cor`.

mod checker;
mod options;
mod programs;
mod scores;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::package_dir::{LoadError, PackageDir, file_name};
use super::yaml::{Document, Field};
use super::{PackageLimits, add_case};
use crate::load::discover::pairing::naming;
use crate::load::discover::walk;
use crate::model::{Case, Diagnostic, Problem, nearest};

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

/// The folders of a `.pbm` that each hold the problem in one language, English first.
pub fn language_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = walk::children(folder);
    folders.retain(|inner| inner.join("handler.yml").symlink_metadata().is_ok());
    folders.sort_by_key(|inner| !inner.ends_with("en"));
    folders
}

/// With `has_limit`, the user has set the time limit.
pub fn read(
    dir: &mut PackageDir,
    problem: &mut Problem,
    has_limit: bool,
) -> Result<PackageLimits, LoadError> {
    let mut files = walk::children(dir.root);
    files.retain(|path| !path.is_dir());
    files
        .iter()
        .try_for_each(|path| dir.guard(&file_name(path)))?;
    let document = Document::read(&dir.root.join("handler.yml"), &[])?;
    let handler = document.top();
    for (key, default) in [("handler", "std"), ("source_modifier", "none")] {
        if let Some(other) = handler.get(key)?.text()?.filter(|value| *value != default) {
            return Err(dir.unsupported(&format!("`{key}: {other}`")));
        }
    }
    dir.unchecked_rules.extend(unknown_keys(
        handler,
        &[JUDGING_KEYS, HARMLESS_KEYS].concat(),
    )?);
    report_overrides(dir, &files);
    problem.jury.needs_no_validator = true;
    checker::read(dir, handler, problem)?;

    let parts = scores::parts(dir)?;
    for case in cases(dir, &files)? {
        add_case(problem, scores::suite_of(&case.name, &parts), case);
    }
    problem.score_tree = Some(scores::score_tree(dir, &parts, problem)?);
    warn_of_unused_cases(dir);
    programs::read(dir, handler, &files, problem, has_limit)?;
    Ok(options::limits(dir, &files, problem)?)
}

/// These files hold nothing but rules for judging, so any unknown key in them may be a misspelt rule.
fn unknown_keys(table: Field, known: &[&str]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let unknown = table
        .entries()?
        .into_iter()
        .filter(|(key, _)| !known.contains(key));
    let report = |(key, field): (&str, Field)| Diagnostic {
        help: nearest(key, known).map(|near| format!("did you mean `{near}`?")),
        ..field.error("is not a key that is known")
    };
    Ok(unknown.take(20).map(report).collect())
}

/// On the judge, a key in `problem.yml` takes the place of the same key in `handler.yml`.
fn report_overrides(dir: &mut PackageDir, files: &[PathBuf]) {
    let is_description =
        |path: &&PathBuf| file_name(path).starts_with("problem.") && has_extension(path, "yml");
    for document in files
        .iter()
        .filter(is_description)
        .flat_map(|path| Document::read(path, &[]))
    {
        for (key, field) in document.top().entries().unwrap_or_default() {
            if JUDGING_KEYS.contains(&key) {
                dir.unchecked_rules.push(
                    field
                        .error("is not supported in this file")
                        .help("move it to handler.yml"),
                );
            }
        }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// In the judge's order: by name, with the samples first.
fn cases(dir: &PackageDir, files: &[PathBuf]) -> Result<Vec<Case>, Diagnostic> {
    let mut cases = Vec::new();
    for path in files {
        if has_extension(path, "inp") {
            let input = dir.data(path)?.unwrap_or_default();
            cases.push(Case::new(
                file_name(&path.with_extension("")),
                input,
                dir.data(&path.with_extension("cor"))?,
            ));
        } else if has_extension(path, "cor") && !path.with_extension("inp").exists() {
            return Err(Diagnostic::new("no input file")
                .path(path)
                .help("add its .inp, or remove this answer"));
        }
    }
    cases.sort_by_key(|case| (!case.name.starts_with("sample"), case.name.clone()));
    Ok(cases)
}

/// Names the inputs that have another extension, or lie in another folder.
fn warn_of_unused_cases(dir: &mut PackageDir) {
    let pbm = dir
        .root
        .parent()
        .filter(|outer| has_extension(outer, "pbm"));
    let top = pbm.unwrap_or(dir.root);
    let languages = pbm.map(language_folders).unwrap_or_default();
    let is_wanted = |path: &Path| {
        path == top
            || path == dir.root
            || !walk::is_junk(path) && !languages.iter().any(|other| other == path)
    };
    let entries = WalkDir::new(top)
        .max_depth(3)
        .sort_by_file_name()
        .into_iter();
    for entry in entries
        .filter_entry(|entry| is_wanted(entry.path()))
        .flatten()
    {
        let (path, name) = (entry.path(), file_name(entry.path()));
        let is_case = has_extension(path, "inp") && path.parent() == Some(dir.root);
        let is_input = naming::marked(&name).is_some_and(|(role, _)| role == naming::Role::Input);
        let is_other = is_input || name == "scores.yml" && path.parent() != Some(dir.root);
        if is_other && !is_case && path.is_file() {
            let warning = Diagnostic::new(
                "not used: Jutge.org reads only the .inp files and the scores.yml beside handler.yml",
            );
            dir.warnings
                .push(warning.path(path).help("move or rename it, or remove it"));
        }
    }
}
