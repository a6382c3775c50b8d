//! Which links a package may have. None may show test data to a solution.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build::is_ignored;
use crate::load::discover::{archive, walk};
use crate::load::is_case;
use crate::load::package::Package;
use crate::load::package::package_dir::PackageDir;
use crate::model::{Diagnostic, Problem};

/// The folders whose files a solution is built from.
const OF_SOLUTIONS: [&str; 2] = ["submissions", "include"];
const OF_TOOLS: [&str; 6] = [
    "graders",
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "output_validator",
    "output_validators",
];
const SETTINGS: [&str; 5] = [
    "problem.yaml",
    "submissions.json",
    ".timelimit",
    "domjudge-problem.ini",
    "generators/generators.yaml",
];
/// The folders of another problem that a solution may get files from.
const SHARED: [&str; 3] = ["submissions", "include", "attachments"];

/// The real paths that the links in each part of a package lead to.
pub struct Links {
    pub submissions: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub helpers: Vec<PathBuf>,
    data: Vec<PathBuf>,
}

impl Links {
    /// Refuses a link that leaves the package, or the contest if one was named.
    pub fn read(dir: &PackageDir) -> Result<Self, Diagnostic> {
        SETTINGS.iter().try_for_each(|name| dir.guard(name))?;
        let helpers = OF_TOOLS.iter().map(|name| dir.link_targets(name));
        Ok(Self {
            submissions: dir.link_targets("submissions")?,
            include: dir.link_targets("include")?,
            helpers: helpers.collect::<Result<Vec<_>, _>>()?.concat(),
            data: dir.link_targets("data")?,
        })
    }

    /// Refuses test data among the files that a solution is built from or runs with.
    pub fn refuse_leaks(&self, dir: &PackageDir, problem: &Problem) -> Result<(), Diagnostic> {
        let of_contest = LazyCell::new(|| dir.contest.map(linked_data).unwrap_or_default());
        let is_under = |tops: &[PathBuf], real: &Path| tops.iter().any(|top| real.starts_with(top));
        let is_test_data = |path: &Path, real: &Path| {
            !dir.may_reach(real)
                || real.starts_with(dir.root.join("data"))
                || path != real
                    && (is_case(real)
                        || archive::is_zip(real)
                        || is_of_another_problem(dir, real)
                        || is_under(&of_contest, real))
        };
        let leak = |path: PathBuf| {
            Diagnostic::new(
                "through a link, this would give test data, or a file from outside, to a solution",
            )
            .path(path)
            .help("remove the link; if solutions may see the file, put a copy in its place")
        };
        for (path, real) in OF_SOLUTIONS
            .iter()
            .flat_map(|name| files(dir, dir.root.join(name), |path| !is_ignored(path)))
        {
            if is_test_data(&path, &real) || is_under(&self.data, &real) {
                return Err(leak(path));
            }
        }
        for case in problem.cases() {
            for (path, real) in case
                .options
                .files
                .iter()
                .flat_map(|top| files(dir, top.clone(), |_| true))
            {
                let is_answer = || {
                    let mut answers = problem.cases().flat_map(|case| &case.answer);
                    !self.data.is_empty() && answers.any(|answer| *answer == real)
                };
                // A case may offer its own input as a file, and cases may share their files.
                let is_offered = real == case.input || is_case_file(dir, &real);
                if is_answer() || !is_offered && is_test_data(&path, &real) {
                    return Err(leak(path));
                }
            }
        }
        Ok(())
    }
}

/// Each file under `top` that `is_taken`, with its real path. A link to a folder that is out of reach counts as a file.
fn files(
    dir: &PackageDir,
    top: PathBuf,
    is_taken: fn(&Path) -> bool,
) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let entries = WalkDir::new(top).follow_links(true).into_iter();
    entries
        .filter_entry(move |entry| is_taken(entry.path()))
        .flatten()
        .filter_map(|entry| {
            let real = entry.path().canonicalize().ok()?;
            (!real.is_dir() || !dir.may_reach(&real)).then(|| (entry.into_path(), real))
        })
}

fn is_files_folder(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "files")
}

/// Whether it lies in the `.files` folder of one of this package's cases.
fn is_case_file(dir: &PackageDir, real: &Path) -> bool {
    real.strip_prefix(dir.root)
        .is_ok_and(|inner| inner.ancestors().any(is_files_folder))
}

/// Each format keeps its test data elsewhere, so all but the `SHARED` folders count.
fn is_of_another_problem(dir: &PackageDir, real: &Path) -> bool {
    !real.starts_with(dir.root)
        && real
            .ancestors()
            .take_while(|folder| Some(*folder) != dir.contest)
            .find(|folder| folder.is_dir() && Package::at(folder).is_some())
            .is_some_and(|other| !SHARED.iter().any(|name| real.starts_with(other.join(name))))
}

/// The files and folders that the contest's problems link to from their `data/`.
fn linked_data(contest: &Path) -> Vec<PathBuf> {
    let is_data = |link: &Path| {
        link.strip_prefix(contest).is_ok_and(|inner| {
            inner.iter().any(|name| name == "data") && !inner.ancestors().any(is_files_folder)
        })
    };
    WalkDir::new(contest)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !walk::is_junk(entry.path()))
        .flatten()
        .filter(|entry| entry.path_is_symlink() && is_data(entry.path()))
        .filter_map(|link| link.path().canonicalize().ok())
        .collect()
}
