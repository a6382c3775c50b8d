//! Reads problems from Jutge.org: `handler.yml`, `scores.yml`, and cases in `.inp` and `.cor` files.

mod checker;
mod compilers;
mod keys;
mod ops_files;
mod scores;
mod solutions;
mod time_limit;
pub mod translations;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::contents::{Contents, Request, Suites};
use super::detect::translation_folders;
use super::package_dir::{LoadError, PackageDir, file_name, file_stem, has_extension};
use super::yaml::Document;
use crate::load::discover::pairing::naming::{self, Role};
use crate::load::discover::walk;
use crate::model::{Case, Diagnostic};

pub fn read(package: &mut PackageDir, mut request: Request) -> Result<Contents, LoadError> {
    let mut files = walk::children(package.root);
    files.retain(|path| !path.is_dir());
    for path in &files {
        package.check_tree(&file_name(path))?;
    }
    let document = Document::read(&package.root.join("handler.yml"), &[])?;
    let handler = document.top();
    keys::check_handler(package, handler)?;
    keys::report_overrides(package, &files);
    let judging = checker::read(package, handler)?;

    let parts = scores::read_parts(package)?;
    let mut suites = Suites::default();
    for case in read_cases(package, &files)? {
        suites.add(scores::suite_of(&case.name, &parts), case);
    }
    let score_tree = scores::score_tree(package, &parts, &suites)?;
    warn_of_unused_cases(package);
    let mut jury = solutions::read(package, handler, &files, &mut request.solutions)?;
    let timing = time_limit::read_timing(package, handler, &mut jury, &request)?;
    Ok(Contents {
        title: None,
        limits: ops_files::read_limits(package, &files, &suites)?,
        timing,
        judging,
        jury,
        suites,
        raw: true,
        score_tree,
        solutions: request.solutions,
    })
}

/// Returns the cases in the judge's order: by name, with the samples first.
fn read_cases(package: &PackageDir, files: &[PathBuf]) -> Result<Vec<Case>, Diagnostic> {
    let mut cases = Vec::new();
    for path in files {
        if has_extension(path, &["inp"]) {
            let input = package.data_file(path)?.unwrap_or_default();
            let answer = package.data_file(&path.with_extension("cor"))?;
            cases.push(Case::new(file_stem(path), input, answer));
        } else if has_extension(path, &["cor"]) && !path.with_extension("inp").exists() {
            let error = Diagnostic::new("no input file").path(path);
            return Err(error.help("add its .inp, or remove this answer"));
        }
    }
    cases.sort_by_key(|case| (!case.name.starts_with("sample"), case.name.clone()));
    Ok(cases)
}

/// Warns of inputs that have another extension, and of inputs or scores in another folder.
fn warn_of_unused_cases(package: &mut PackageDir) {
    let root = package.root;
    let pbm = root.parent().filter(|outer| has_extension(outer, &["pbm"]));
    let top = pbm.unwrap_or(root);
    let translations = pbm.map(translation_folders).unwrap_or_default();
    let is_searched = |path: &Path| {
        [top, root].contains(&path)
            || !walk::is_junk(path) && !translations.iter().any(|other| other == path)
    };
    let walk = WalkDir::new(top).max_depth(3).sort_by_file_name();
    let entries = walk
        .into_iter()
        .filter_entry(|entry| is_searched(entry.path()));
    for entry in entries.flatten() {
        let (path, name) = (entry.path(), file_name(entry.path()));
        let is_input = naming::marked(&name).is_some_and(|(role, _)| role == Role::Input);
        let is_unused = if path.parent() == Some(root) {
            is_input && !has_extension(path, &["inp"])
        } else {
            is_input || name == "scores.yml"
        };
        if is_unused && path.is_file() {
            let why = "not used: Jutge.org reads only the .inp files and the scores.yml beside handler.yml";
            let help = "move or rename it, or remove it";
            let warning = Diagnostic::new(why).path(path).help(help);
            package.diagnostics.warnings.push(warning);
        }
    }
}
