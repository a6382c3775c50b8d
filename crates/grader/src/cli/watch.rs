//! `--watch`. Each round is this same command in a child process, so a newer save can simply end it.
//!
//! The child says which paths it depends on, and keeps its results, in a folder
//! that lasts for the session. Files are polled, which sees every way to save.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::context::Context;
use super::flags::RunFlags;
use crate::exec::{Scratch, interrupt};
use crate::load::{self, Project};
use crate::model::{Diagnostic, Status, text};
use crate::support::hash::metadata_stamp;

const VARIABLE: &str = "GRADER_WATCH_SESSION";
const PATHS: &str = "paths.jsonl";
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Watched {
    /// A file, or all that is under a folder.
    Tree(PathBuf),
    /// The files of cases, down to so many levels under a folder.
    Cases(PathBuf, usize),
    /// The files in a folder that have one of these extensions: what a broken build may be missing.
    Sources(PathBuf, Vec<String>),
}

impl Watched {
    fn takes(&self, file: &Path) -> bool {
        match self {
            Self::Tree(_) => true,
            Self::Cases(..) => load::is_case(file),
            Self::Sources(_, extensions) => file
                .extension()
                .is_some_and(|own| extensions.iter().any(|extension| own == extension.as_str())),
        }
    }
}

/// The child's side.
pub struct WatchSession {
    pub folder: PathBuf,
}

impl WatchSession {
    pub fn current() -> Option<Self> {
        env::var_os(VARIABLE).map(|folder| Self {
            folder: folder.into(),
        })
    }

    pub fn note(&self, paths: impl IntoIterator<Item = Watched>) {
        let paths = BTreeSet::from_iter(paths);
        let lines: String = paths
            .iter()
            .filter_map(|path| Some(serde_json::to_string(path).ok()? + "\n"))
            .collect();
        let _ = File::options()
            .append(true)
            .create(true)
            .open(self.folder.join(PATHS))
            .and_then(|mut file| file.write_all(lines.as_bytes()));
    }

    pub fn note_project(&self, context: &Context, project: &Project) {
        let mut trees: Vec<PathBuf> = load::TEST_FOLDERS
            .iter()
            .map(|name| context.here.join(name))
            .collect();
        if let Ok(root) = &context.root {
            trees.extend(
                [
                    load::CONFIG,
                    load::TESTDATA,
                    load::PROBLEMS,
                    load::CRATES,
                    "Cargo.toml",
                ]
                .map(|name| root.join(name)),
            );
        }
        let mut folders = BTreeSet::from([context.here.as_path()]);
        for problem in &project.problems {
            let sources = problem
                .solutions
                .iter()
                .map(|solution| &solution.source)
                .chain(problem.judging.helpers().map(|helper| &helper.source));
            trees.extend(
                sources
                    .filter_map(|source| source.path())
                    .chain(problem.package.as_deref())
                    .map(Path::to_owned),
            );
            folders.extend(
                problem
                    .cases()
                    .flat_map(|case| case.files())
                    .filter_map(Path::parent),
            );
        }
        // What an error is about may be all that there is to mend.
        trees.extend(
            project
                .diagnostics
                .errors
                .iter()
                .filter_map(|error| error.path.clone())
                .filter(|path| !path.is_dir())
                .chain(project.archive.clone()),
        );
        self.note(trees.into_iter().map(Watched::Tree));
        self.note(
            folders
                .into_iter()
                .map(|folder| Watched::Cases(folder.to_owned(), 1)),
        );

        let languages = project.languages.0.iter();
        let extensions: Vec<String> = languages
            .flat_map(|language| language.extensions.iter().chain(&language.headers))
            .cloned()
            .collect();
        let solutions = project
            .problems
            .iter()
            .flat_map(|problem| &problem.solutions);
        let homes = solutions
            .filter_map(|solution| solution.source.path()?.parent())
            .chain([context.here.as_path()]);
        self.note(homes.map(|home| Watched::Sources(home.to_owned(), extensions.clone())));
    }
}

pub fn watch(context: &Context, flags: &RunFlags) -> Result<Status, Diagnostic> {
    super::session::catch_signals()?;
    let failed =
        |cause: io::Error| Diagnostic::new(format!("cannot watch: {}", text::reason(&cause)));
    let watch_session = Scratch::new().map_err(failed)?;
    let reports = flags
        .reports
        .paths()
        .map(|(_, path)| context.here.join(path));
    let mut files = Files {
        list: watch_session.path().join(PATHS),
        reports: reports.collect(),
        watched: BTreeSet::new(),
        stamps: BTreeMap::new(),
    };
    let program = env::current_exe().map_err(failed)?;
    loop {
        if io::stdout().is_terminal() {
            context.console.print("\x1b[H\x1b[2J")?;
        }
        let started = SystemTime::now();
        let mut command = Command::new(&program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(
            &mut command,
            env::args_os().next().unwrap_or_default(),
        );
        let mut child = Some(
            command
                .args(env::args_os().skip(1))
                .env(VARIABLE, watch_session.path())
                .spawn()
                .map_err(failed)?,
        );
        let mut pause = BETWEEN_LOOKS;
        loop {
            thread::sleep(pause);
            if let Some(signal) = interrupt::received() {
                // The round reports what had finished, and its own watchdog ends it in time.
                if let Some(child) = &mut child {
                    interrupt::forward_to(child);
                    let _ = interrupt::uninterrupted(|| child.wait());
                }
                return Ok(Status::Interrupted(signal));
            }
            if child
                .take_if(|child| !matches!(child.try_wait(), Ok(None)))
                .is_some()
            {
                context
                    .console
                    .print_status("Watching for changes; Ctrl-C ends it.");
            }
            let look = Instant::now();
            if files.changed(started) {
                break;
            }
            pause = BETWEEN_LOOKS.max(5 * look.elapsed());
        }
        end(child);
        // An editor may save in several steps.
        thread::sleep(BETWEEN_LOOKS / 2);
        files.changed(started);
    }
}

/// Its supervisors end what it started.
fn end(child: Option<Child>) {
    if let Some(mut child) = child {
        let _ = child.kill();
        let _ = child.wait();
    }
}

struct Files {
    list: PathBuf,
    reports: Vec<PathBuf>,
    watched: BTreeSet<Watched>,
    stamps: BTreeMap<PathBuf, String>,
}

impl Files {
    /// Whether a file has changed since the last look; or, if it is newly watched, since `started`.
    fn changed(&mut self, started: SystemTime) -> bool {
        let now = self.look(self.watched.iter());
        let mut changed = now != self.stamps;
        self.stamps = now;

        let noted = fs::read_to_string(&self.list).unwrap_or_default();
        let new: BTreeSet<Watched> = noted
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .filter(|path| !self.watched.contains(path))
            .collect();
        for (file, stamp) in self.look(new.iter()) {
            changed |= fs::metadata(&file)
                .and_then(|file| file.modified())
                .is_ok_and(|time| (started..=SystemTime::now()).contains(&time));
            self.stamps.entry(file).or_insert(stamp);
        }
        self.watched.extend(new);
        changed
    }

    fn look<'a>(&self, watched: impl Iterator<Item = &'a Watched>) -> BTreeMap<PathBuf, String> {
        let mut stamps = BTreeMap::new();
        for watched in watched {
            let (top, depth) = match watched {
                Watched::Tree(top) => (top, usize::MAX),
                Watched::Cases(top, depth) => (top, *depth),
                Watched::Sources(top, _) => (top, 1),
            };
            let is_ours = |entry: &walkdir::DirEntry| {
                entry.depth() == 0
                    || !load::is_junk(entry.path())
                        && !["target", "Cargo.lock"]
                            .iter()
                            .any(|made| entry.file_name() == *made)
            };
            let entries = WalkDir::new(top)
                .max_depth(depth)
                .follow_links(true)
                .into_iter()
                .filter_entry(is_ours)
                .flatten();
            let files = entries
                .filter(|entry| entry.file_type().is_file())
                .map(walkdir::DirEntry::into_path);
            let files = files.filter(|file| {
                watched.takes(file) && !self.reports.iter().any(|report| file.starts_with(report))
            });
            stamps.extend(files.map(|file| (file.clone(), metadata_stamp(&file))));
        }
        stamps
    }
}
