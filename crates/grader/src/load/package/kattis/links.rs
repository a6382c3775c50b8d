//! Checks the symlinks in a package. No link may show test data to a solution.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build::is_ignored;
use crate::exec::RealPath;
use crate::load::discover::{archive, walk};
use crate::load::is_case;
use crate::load::package::contents::Suites;
use crate::load::package::detect::Package;
use crate::load::package::package_dir::{PackageDir, has_extension};
use crate::model::Diagnostic;

/// The folders whose files a solution is built from.
const SOLUTION_FOLDERS: [&str; 2] = ["submissions", "include"];
const HELPER_FOLDERS: [&str; 6] = [
    "graders",
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "output_validator",
    "output_validators",
];
const SETTINGS_FILES: [&str; 5] = [
    "problem.yaml",
    "submissions.json",
    ".timelimit",
    "domjudge-problem.ini",
    "generators/generators.yaml",
];
/// The folders of another problem that a solution may get files from.
const SHARED_FOLDERS: [&str; 3] = ["submissions", "include", "attachments"];

/// The real paths that the links in each part of a package lead to.
pub struct Links {
    pub submissions: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub helpers: Vec<PathBuf>,
    data: Vec<PathBuf>,
}

impl Links {
    /// Refuses a link that leaves the package, or that leaves the contest if the user named one.
    pub fn read(package: &PackageDir) -> Result<Self, Diagnostic> {
        for name in SETTINGS_FILES {
            package.check_tree(name)?;
        }
        let helpers = HELPER_FOLDERS.iter().map(|name| package.check_tree(name));
        Ok(Self {
            submissions: package.check_tree("submissions")?,
            include: package.check_tree("include")?,
            helpers: helpers.collect::<Result<Vec<_>, _>>()?.concat(),
            data: package.check_tree("data")?,
        })
    }

    /// Refuses test data among the files that a solution is built from or runs with.
    pub fn refuse_leaks(&self, package: &PackageDir, suites: &Suites) -> Result<(), Diagnostic> {
        let contest_data = LazyCell::new(|| package.contest.map(linked_data).unwrap_or_default());
        let is_under = |tops: &[PathBuf], real: &Path| tops.iter().any(|top| real.starts_with(top));
        let is_test_data = |path: &Path, real: &Path| {
            !package.may_reach(real)
                || real.starts_with(package.root.join("data"))
                || path != real
                    && (is_case(real)
                        || archive::is_zip(real)
                        || is_private_to_another_problem(package, real)
                        || is_under(&contest_data, real))
        };
        let leak = |path: PathBuf| {
            let why =
                "through a link, this would give test data, or a file from outside, to a solution";
            let help = "remove the link; if solutions may see the file, put a copy in its place";
            Err(Diagnostic::new(why).path(path).help(help))
        };
        for folder in SOLUTION_FOLDERS.map(|name| package.root.join(name)) {
            for (path, real) in real_files(package, &folder, |path| !is_ignored(path)) {
                if is_test_data(&path, &real) || is_under(&self.data, &real) {
                    return leak(path);
                }
            }
        }
        for case in suites.cases() {
            let Some(folder) = &case.options.files else {
                continue;
            };
            for (path, real) in real_files(package, folder, |_| true) {
                let mut answers = suites.cases().flat_map(|case| &case.answer);
                let is_answer = !self.data.is_empty() && answers.any(|answer| *answer == real);
                // A case may offer its own input as a file, and cases may share their files.
                let is_offered = real == case.input || is_in_files_folder(&real, package.root);
                if is_answer || !is_offered && is_test_data(&path, &real) {
                    return leak(path);
                }
            }
        }
        Ok(())
    }
}

/// Each file under `top` that passes `filter`, with its real path.
/// A link to a folder that the package may not reach counts as a file.
fn real_files(
    package: &PackageDir,
    top: &Path,
    filter: fn(&Path) -> bool,
) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let entries = WalkDir::new(top).follow_links(true).into_iter();
    let entries = entries.filter_entry(move |entry| filter(entry.path()));
    entries.flatten().filter_map(|entry| {
        let real = entry.path().real_path().ok()?;
        (!real.is_dir() || !package.may_reach(&real)).then(|| (entry.into_path(), real))
    })
}

/// Whether `path` is, or lies in, the `.files` folder of a case under `top`.
fn is_in_files_folder(path: &Path, top: &Path) -> bool {
    let inner = path.strip_prefix(top);
    inner.is_ok_and(|inner| inner.ancestors().any(|dir| has_extension(dir, &["files"])))
}

/// Each format keeps its test data in a different place, so everything outside the `SHARED_FOLDERS` counts.
fn is_private_to_another_problem(package: &PackageDir, real: &Path) -> bool {
    let is_shared = |other: &Path| {
        SHARED_FOLDERS
            .iter()
            .any(|name| real.starts_with(other.join(name)))
    };
    !real.starts_with(package.root)
        && real
            .ancestors()
            .take_while(|folder| Some(*folder) != package.contest)
            .find(|folder| folder.is_dir() && Package::at(folder).is_some())
            .is_some_and(|other| !is_shared(other))
}

/// The files and folders that the contest's problems link to from their `data/`.
fn linked_data(contest: &Path) -> Vec<PathBuf> {
    let is_data = |link: &Path| {
        let inner = link.strip_prefix(contest);
        inner.is_ok_and(|inner| inner.iter().any(|name| name == "data"))
            && !is_in_files_folder(link, contest)
    };
    WalkDir::new(contest)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !walk::is_junk(entry.path()))
        .flatten()
        .filter(|entry| entry.path_is_symlink() && is_data(entry.path()))
        .filter_map(|link| link.path().real_path().ok())
        .collect()
}
