//! Finds a problem's solutions.

use std::fs;
use std::path::{Path, PathBuf};

use super::config::{ConfigFile, ProblemTable};
use super::{sniff, walk};
use crate::model::{Diagnostic, Solution, Source, text};

/// Those that `grader.toml` lists, else `crates/<id>`, else `problems/<id>/solution.*`.
/// `own` is the folder `problems/<id>`.
pub fn find(
    root: &Path,
    own: &Path,
    table: &ProblemTable,
    file: &ConfigFile,
) -> Vec<Result<Solution, Diagnostic>> {
    let folder_name = own.file_name().unwrap_or_default();
    let id = text::name(folder_name);
    if let Some(listed) = &table.solutions {
        if listed.is_empty() {
            let error = file.error(
                table.span.clone(),
                format!("`solutions` of `{id}` is empty"),
            );
            return vec![Err(
                error.help("list a crate or an executable, or set `skip = true`")
            )];
        }
        let mut seen = Vec::new();
        return listed
            .iter()
            .map(|entry| {
                let path: PathBuf = root.join(entry.get_ref()).components().collect();
                let found = if seen.contains(&path) {
                    Err(("is listed twice", "remove one of the two"))
                } else {
                    solution(root, &path)
                };
                seen.push(path);
                found.map_err(|(problem, fix)| {
                    let message = format!("the solution `{}` {problem}", entry.get_ref());
                    file.error(entry.span(), message).help(fix)
                })
            })
            .collect();
    }

    let in_crates = root.join("crates").join(folder_name);
    let paths = if in_crates.exists() {
        vec![in_crates]
    } else {
        files_named(own, "solution")
    };
    if paths.is_empty() {
        let error = Diagnostic::new(format!("problem `{id}` has no solution"))
            .path(root.join(super::TESTDATA).join(folder_name))
            .help(format!(
                "add the crate crates/{id}, or list `solutions` under [problems.{id}] in grader.toml"
            ));
        return vec![Err(error)];
    }
    let found = |path: &PathBuf| {
        solution(root, path).map_err(|(problem, fix)| {
            Diagnostic::new(format!("the solution {problem}"))
                .path(path)
                .help(fix)
        })
    };
    paths.iter().map(found).collect()
}

/// The entries of `folder` called `stem`, with any extension or none.
pub fn files_named(folder: &Path, stem: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.file_stem().is_some_and(|own| own == stem) && !walk::is_litter(path))
        .collect();
    paths.sort();
    paths
}

/// The solution at `path`, or what is wrong with it and the fix.
fn solution(root: &Path, path: &Path) -> Result<Solution, (&'static str, &'static str)> {
    let Ok(metadata) = fs::metadata(path) else {
        return Err(("does not exist", "paths are relative to grader.toml"));
    };
    let source = if sniff::is_executable(path, &metadata) {
        Source::Executable(path.to_owned())
    } else if !metadata.is_dir() {
        return Err((
            "is neither a crate nor an executable",
            "compile it and list the program; a script needs a #! line and `chmod +x`",
        ));
    } else if !path.join("Cargo.toml").is_file() {
        return Err((
            "has no Cargo.toml",
            "make the folder a crate with `cargo init`",
        ));
    } else if !path.starts_with(root) || path.iter().any(|part| part == "..") {
        // Cargo would write a lock file and a `target` folder beside it.
        return Err((
            "is a crate outside the project",
            "move it under crates/, or build it and list the program",
        ));
    } else {
        Source::Crate(path.to_owned())
    };
    Ok(Solution {
        name: text::relative(path, root),
        source,
    })
}
