//! The list of paths that a watched run depends on. The child writes it, and the parent reads it.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::build;
use crate::cli::context::Context;
use crate::load::{CONFIG, CRATES, PROBLEMS, Project, TEST_FOLDERS, TESTDATA};
use crate::model::{Source, Trust};

/// The environment variable that gives a child the folder of its watch session.
pub const SESSION_VARIABLE: &str = "GRADER_WATCH_SESSION";
const LIST: &str = "paths.jsonl";

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Watched {
    /// A file, or everything under a folder.
    Tree(PathBuf),
    /// The files of cases, down to this many levels under a folder.
    Cases(PathBuf, usize),
    /// The files in a folder that have one of these extensions. A failed build may be waiting
    /// for such a file.
    Sources(PathBuf, Vec<String>),
}

/// Everything that the children of the watch session in `folder` have listed so far.
pub fn read(folder: &Path) -> BTreeSet<Watched> {
    let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let entries = list.lines().map(serde_json::from_str);
    entries.filter_map(Result::ok).collect()
}

/// The child's side of a watch session.
pub struct WatchSession {
    pub folder: PathBuf,
}

impl WatchSession {
    /// The session, if `--watch` started this process.
    pub fn current() -> Option<Self> {
        let folder = env::var_os(SESSION_VARIABLE)?.into();
        Some(Self { folder })
    }

    pub fn add(&self, entries: impl IntoIterator<Item = Watched>) {
        let to_line = |entry| Some(serde_json::to_string(&entry).ok()? + "\n");
        let entries = BTreeSet::from_iter(entries).into_iter();
        let lines: String = entries.filter_map(to_line).collect();
        let list = self.folder.join(LIST);
        let file = File::options().append(true).create(true).open(list);
        let _ = file.and_then(|mut file| file.write_all(lines.as_bytes()));
    }

    /// Adds the project's configuration, programs and cases, and the places where new ones may appear.
    pub fn add_project(&self, context: &Context, project: &Project) {
        let here = context.here.as_path();
        let mut trees = Vec::from_iter(TEST_FOLDERS.iter().map(|name| here.join(name)));
        if let Ok(root) = &context.root {
            let names = [CONFIG, TESTDATA, PROBLEMS, CRATES, "Cargo.toml"];
            trees.extend(names.map(|name| root.join(name)));
        }
        let mut case_folders = BTreeSet::from([here]);
        let mut source_folders = BTreeSet::from([here]);
        for problem in project.problems.iter().chain(&project.unanswered) {
            let solutions = problem.solutions.iter();
            let solutions = solutions.filter_map(|solution| solution.source.path());
            source_folders.extend(solutions.clone().filter_map(Path::parent));
            if project.trust == Trust::Own {
                trees.extend(solutions.clone().flat_map(build::cargo_inputs));
            }
            let helpers = problem.judging.helpers();
            let helpers = helpers.filter_map(|helper| helper.source.path());
            trees.extend(solutions.chain(helpers).map(Path::to_owned));
            for solution in &problem.solutions {
                if let Source::Code(code) = &solution.source {
                    let driver = code.driver.iter();
                    trees.extend(
                        driver
                            .flat_map(|own| own.files.values().chain([&own.path]))
                            .cloned(),
                    );
                }
            }
            trees.extend(problem.package.clone());
            trees.extend((problem.jury.format.iter()).filter_map(|format| format.path.clone()));
            let case_files = problem.cases().flat_map(|case| case.files());
            case_folders.extend(case_files.filter_map(Path::parent));
        }
        // If loading failed, the file that an error names may be the only one to watch.
        let errors = project.diagnostics.errors.iter();
        let error_paths = errors.filter_map(|error| error.path.clone());
        trees.extend(error_paths.filter(|path| !path.is_dir()));
        trees.extend(project.archive.clone());
        trees.extend(context.personal.iter().map(|file| file.path.clone()));
        self.add(trees.into_iter().map(Watched::Tree));
        let cases_in = |folder: &Path| Watched::Cases(folder.to_owned(), 1);
        self.add(case_folders.into_iter().map(cases_in));

        let mut extensions = Vec::new();
        for language in &project.languages.0 {
            extensions.extend(language.extensions.iter().chain(&language.headers).cloned());
        }
        let sources_in = |folder: &Path| Watched::Sources(folder.to_owned(), extensions.clone());
        self.add(source_folders.into_iter().map(sources_in));
    }
}
