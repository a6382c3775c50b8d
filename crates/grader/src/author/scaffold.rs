//! `grader init` and `grader new`: the files of a new project and of a new problem.

use std::fs;
use std::path::{Path, PathBuf};

use super::template::NewSolution;
use crate::build;
use crate::load::{self, CONFIG, CRATES, PROBLEMS, TESTDATA};
use crate::model::Diagnostic;
use crate::support::atomic_write::{DraftFile, commit_all, new_file, replacement, unwritable};

const NEW_CONFIG: &str = "\
# Set only what differs from the defaults. The grader finds problems, suites and
# cases by their files: testdata/<problem>/<suite>/<case>.in and .out.

# [defaults]
# time_limit = \"2s\"
# memory_limit = \"256MiB\"
";

/// Makes `folder` a project. Returns false, and changes nothing, if it is one already.
pub fn create_project(folder: &Path) -> Result<bool, Diagnostic> {
    let config = folder.join(CONFIG);
    if config.symlink_metadata().is_ok() {
        return Ok(false);
    }
    for path in [TESTDATA, PROBLEMS].map(|name| folder.join(name)) {
        fs::create_dir_all(&path).map_err(|cause| unwritable(&path, &cause))?;
    }
    // The config file comes last, since it is what makes the folder a project.
    commit_all(vec![new_file(&config, NEW_CONFIG.as_bytes())?]).map(|_| true)
}

/// Adds a small working problem to the project, and returns the paths of its files.
pub fn create_problem(
    root: &Path,
    id: &str,
    solution: &NewSolution,
) -> Result<Vec<PathBuf>, Diagnostic> {
    check_name(id)?;

    if is_id_taken(root, id) {
        let error = Diagnostic::new(format!("there is a problem `{id}` already"));
        return Err(
            error.help("choose another name, or give --language to start it in another language")
        );
    }
    let statement = format!("# {id}\n\nRead two integers, and print their sum.\n");
    let samples = [("1 2\n", "3\n")];
    let mut written = commit_all(draft_problem(root, id, solution, &statement, &samples)?)?;
    written.extend(add_to_cargo_package(root, id, &written[0])?);
    Ok(written)
}

/// If the project is also a Cargo package, makes a new Rust `solution` one of its binaries, so that
/// it can use the package's dependencies. Returns the path of the manifest if that has changed.
pub fn add_to_cargo_package(
    root: &Path,
    id: &str,
    solution: &Path,
) -> Result<Vec<PathBuf>, Diagnostic> {
    match build::manifest_with_binary(root, id, solution) {
        Some((manifest, content)) => commit_all(vec![replacement(&manifest, content.as_bytes())?]),
        None => Ok(Vec::new()),
    }
}

/// Fails unless the grader would find a folder or a case of this name again, on any system.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    let is_plain = !name.starts_with(['.', '-'])
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c));
    if is_plain && (1..=100).contains(&name.len()) && !load::is_junk(Path::new(name)) {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "`{name}` cannot be a name for a problem, a suite or a case"
    ))
    .help("use letters, digits, `-` and `_`"))
}

/// Whether the project has a problem or a folder that a new problem called `id` would clash with.
pub fn is_id_taken(root: &Path, id: &str) -> bool {
    let has_folder = |top: &str| root.join(top).join(id).symlink_metadata().is_ok();
    let is_same = |other: &String| other.to_lowercase() == id.to_lowercase();
    [TESTDATA, PROBLEMS, CRATES].into_iter().any(has_folder)
        || load::problem_ids(root).iter().any(is_same)
}

/// The first of `stem`, `stem-2`, `stem-3` and so on that is not taken.
pub fn first_free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

/// Drafts the files of a new problem, the solution first. Each sample is an input and its answer.
pub fn draft_problem(
    root: &Path,
    id: &str,
    solution: &NewSolution,
    statement: &str,
    samples: &[(&str, &str)],
) -> Result<Vec<DraftFile>, Diagnostic> {
    let folder = root.join(PROBLEMS).join(id);
    let NewSolution { extension, source } = solution;
    let mut files = vec![
        (folder.join("solution").with_extension(extension), &**source),
        (folder.join("statement.md"), statement),
    ];
    let suite = root.join(TESTDATA).join(id).join("sample");
    for (number, (input, answer)) in (1..).zip(samples) {
        files.push((suite.join(format!("{number}.in")), input));
        files.push((suite.join(format!("{number}.out")), answer));
    }
    let draft = |(path, content): (PathBuf, &str)| new_file(&path, content.as_bytes());
    files.into_iter().map(draft).collect()
}
