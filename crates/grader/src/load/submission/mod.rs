//! The solutions that `grader test` is given: files, folders, zips and commands.

mod copier;
mod restore_names;
mod work;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub use self::copier::{Copier, is_zip};
pub use self::work::{Rules, Work};
use super::discover::detect_program::ProgramDetector;
use super::discover::file_type;
use crate::build;
use crate::exec::RealPath;
use crate::model::{Command, Language, Solution, Source, Trust, text};
use crate::support::cache::Cache;

/// How many entries of a folder are searched for a zip or a misnamed source.
const MAX_SEARCHED: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// The path or the command, as the user wrote it.
    pub name: String,
    pub kind: SubmissionKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SubmissionKind {
    Path(PathBuf),
    Command(Command),
    /// A path that is not graded, with the reason and the fix.
    Refused(PathBuf, String, &'static str),
    /// What a student of a class sent for the problem with this id.
    Answer(String, Source),
}

impl SubmissionKind {
    /// `base` is the real path of the project, or else of the current folder.
    pub fn of_path(path: PathBuf, trust: Trust, base: &Path) -> Self {
        if trust == Trust::Untrusted
            && let Some(link) = suspect_link(&path, base)
        {
            let link = text::relative(link, base);
            let why = format!("{link} is a link, which may lead to someone else's work");
            let fix = "put the student's own file in its place; if the link is yours, name its target instead, or add --trusted";
            return Self::Refused(path, why, fix);
        }
        Self::Path(path)
    }
}

/// A link on the way to a submission that a student could have made: the submission itself,
/// or a folder above it that leads to another place in `base`.
fn suspect_link<'p>(path: &'p Path, base: &Path) -> Option<&'p Path> {
    let leads_inside = |link: &Path| {
        link.real_path()
            .is_ok_and(|real| real.starts_with(base) && real != base)
    };
    path.ancestors()
        .find(|part| part.is_symlink() && (*part == path || leads_inside(part)))
}

impl Submission {
    /// The submission's real path, if it is a folder.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.kind {
            SubmissionKind::Path(path) if path.is_dir() => path.real_path().ok(),
            _ => None,
        }
    }

    /// The real path of the folder that holds the submission.
    pub fn parent(&self) -> Option<PathBuf> {
        self.path()?.parent()?.real_path().ok()
    }

    /// The submission's file or folder. For a command, this is the last file among its words.
    pub fn path(&self) -> Option<PathBuf> {
        use SubmissionKind as Kind;
        match &self.kind {
            Kind::Path(path) | Kind::Refused(path, ..) => Some(path.clone()),
            Kind::Answer(_, source) => source.path().map(Path::to_owned),
            Kind::Command(Command { words, base }) => {
                let relative = words.iter().filter(|word| Path::new(word).is_relative());
                let mut paths = relative.map(|word| base.join(word));
                paths.rfind(|path| path.is_file())
            }
        }
    }
}

/// The submissions that are graded on one source of cases.
pub struct Submissions<'a> {
    pub all: Vec<&'a Submission>,
    /// The language that `--language` names.
    pub language: Option<&'a Language>,
    pub trust: Trust,
    pub cache: &'a Cache,
}

impl<'a> Submissions<'a> {
    /// The solutions of the problem `id`.
    pub fn solutions(&self, id: &str, mut detector: ProgramDetector<'a>) -> Vec<Solution> {
        detector.forced = self.language;
        self.solutions_from(
            id,
            |path| self.identify(path, detector),
            |command, name| detector.unless_driven(Source::Command(command), name),
        )
    }

    /// The same, where the caller says what a path and a named command stand for.
    pub fn solutions_from(
        &self,
        id: &str,
        of_path: impl Fn(&Path) -> Source,
        of_command: impl Fn(Command, &Path) -> Source,
    ) -> Vec<Solution> {
        let solution = |submission: &&Submission| {
            let source = match submission.kind.clone() {
                SubmissionKind::Path(path) => of_path(&path),
                SubmissionKind::Command(it) => of_command(it, Path::new(&submission.name)),
                SubmissionKind::Refused(path, why, fix) => Source::Refused { path, why, fix },
                SubmissionKind::Answer(problem, source) => (problem == id).then_some(source)?,
            };
            Some(Solution {
                name: submission.name.clone(),
                source,
                expectation: None,
            })
        };
        self.all.iter().filter_map(solution).collect()
    }

    /// A program is used where it is, unless it is in a zip or its files have been misnamed.
    fn identify(&self, path: &Path, detector: ProgramDetector) -> Source {
        let rules = Rules {
            detector,
            ignores: &|file| detector.ignores(file),
            is_problem: &|_| false,
            is_from_canvas: false,
        };
        let source = detector.identify(path);
        let is_misnamed =
            |file: &Path| restore_names::without_txt(&text::file_name(file), &rules).is_some();
        let needs_copy = match source {
            _ if is_zip(path) && path.is_file() => true,
            Source::Invalid(..) => holds(path, |file| is_zip(file) || is_misnamed(file)),
            _ => self.trust == Trust::Untrusted && path.is_dir() && holds(path, is_misnamed),
        };
        if !needs_copy {
            return unless_it_may_be_right(source, path, path);
        }
        let name = path
            .file_name()
            .filter(|_| path.is_file())
            .unwrap_or_default();
        let work = match Work::new(&rules, self.cache, |copier| {
            copier.add_path(path, name.as_ref())
        }) {
            Ok(work) => work,
            Err(cause) => {
                let why = format!(
                    "cannot unpack {}: {}",
                    text::file_name(path),
                    text::reason(&cause)
                );
                let (path, fix) = (path.to_owned(), "unpack it yourself, and name the folder");
                return Source::Refused { path, why, fix };
            }
        };
        match (work.source(Path::new(""), &rules, path), &work.unopened[..]) {
            (Source::Invalid(..), [(_, why)]) if work.files.is_empty() => {
                Source::Invalid(path.to_owned(), format!("cannot unpack this zip: {why}"))
            }
            (Source::Invalid(..), [(archive, _), ..]) => in_archive(archive, path),
            (source, _) => unless_it_may_be_right(source, &work.folder, path),
        }
    }
}

/// Whether `path` is or holds a file that `is_wanted`.
fn holds(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> bool {
    find_file(path, is_wanted).is_some()
}

fn find_file(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.depth() == 0 || !build::is_ignored(it.path()));
    let mut entries = entries.take(MAX_SEARCHED).flatten();
    let found = entries.find(|entry| entry.file_type().is_file() && is_wanted(entry.path()))?;
    Some(found.into_path())
}

/// If there is no program at `path` but there is a compiled file or an archive, the work may still
/// be right, so it is refused and not failed. The user knows `path` as `shown`.
fn unless_it_may_be_right(source: Source, path: &Path, shown: &Path) -> Source {
    if !matches!(source, Source::Invalid(..)) {
        return source;
    }
    if let Some(name) = file_type::find_compiled(path) {
        let why = format!("cannot run the compiled program {}", text::name(&name));
        let fix = "grade its source instead; a program that was built for this system needs `chmod +x`, and must be named itself, not by its folder or zip";
        let path = shown.to_owned();
        return Source::Refused { path, why, fix };
    }
    find_file(path, work::is_other_archive).map_or(source, |archive| in_archive(&archive, shown))
}

fn in_archive(archive: &Path, shown: &Path) -> Source {
    Source::Refused {
        path: shown.to_owned(),
        why: format!(
            "no source was found, but it may be in {}",
            text::file_name(archive)
        ),
        fix: "unpack it, and name the folder",
    }
}
