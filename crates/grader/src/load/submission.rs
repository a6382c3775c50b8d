//! The solutions that `grader test` is given.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::load::discover::detect_program::ProgramDetector;
use crate::load::discover::{archive, file_type, walk};
use crate::model::{Command, Language, Size, Solution, Source, Trust, text};
use crate::support::cache::Cache;

const MAX_ZIP: Size = Size::mib(64);

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// As the user wrote it.
    pub name: String,
    pub kind: SubmissionKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SubmissionKind {
    Path(PathBuf),
    Command(Command),
    /// A zip, with the folder that it was unpacked to, or why it was not.
    Zip(PathBuf, Result<PathBuf, String>),
    /// A path that is not graded, with the reason and the fix.
    Refused(PathBuf, String, &'static str),
}

impl SubmissionKind {
    /// `base` is the real path of the project, or else of the current folder.
    pub fn of_path(path: PathBuf, trust: Trust, base: &Path, cache: &Cache) -> Self {
        if trust == Trust::Untrusted
            && let Some(link) = link_in(&path, base)
        {
            let why = format!(
                "{} is a link, which may lead to someone else's work",
                text::relative(link, base)
            );
            return Self::Refused(
                path,
                why,
                "put the student's own file in its place; if the link is yours, name its target instead, or add --trusted",
            );
        }

        // As a course's site hands them out, a folder may hold nothing but the zip.
        let zip = match &walk::children(&path)[..] {
            [only] if is_zip(only) && !only.is_symlink() => only.clone(),
            _ if is_zip(&path) => path.clone(),
            _ => return Self::Path(path),
        };
        match archive::unpack_within(&zip, MAX_ZIP, cache) {
            // Neither a full disk nor a link that leaves the zip says that the program is wrong.
            Err(cause)
                if cause.raw_os_error().is_some()
                    || cause.kind() == ErrorKind::PermissionDenied =>
            {
                let why = format!(
                    "cannot unpack {}: {}",
                    text::relative(&zip, base),
                    text::reason(&cause)
                );
                Self::Refused(path, why, "unpack it yourself, and name the folder")
            }
            unpacked => Self::Zip(path, unpacked.map_err(|cause| text::reason(&cause))),
        }
    }
}

/// A link on the way to a submission that a student could have made: the submission itself,
/// or a folder above it that leads to another place in `base`.
fn link_in<'p>(path: &'p Path, base: &Path) -> Option<&'p Path> {
    let leads_inside = |link: &Path| {
        link.canonicalize()
            .is_ok_and(|real| real.starts_with(base) && real != base)
    };
    path.ancestors()
        .find(|part| part.is_symlink() && (*part == path || leads_inside(part)))
}

impl Submission {
    /// Its real path, if it is a folder.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.kind {
            SubmissionKind::Path(path) | SubmissionKind::Zip(path, _) if path.is_dir() => {
                path.canonicalize().ok()
            }
            _ => None,
        }
    }

    /// The real path of the folder in which it lies.
    pub fn parent(&self) -> Option<PathBuf> {
        self.anchor()?.parent()?.canonicalize().ok()
    }

    /// The file or folder that stands for it. For a command, that is the last file among its words.
    pub fn anchor(&self) -> Option<PathBuf> {
        match &self.kind {
            SubmissionKind::Path(path)
            | SubmissionKind::Zip(path, _)
            | SubmissionKind::Refused(path, ..) => Some(path.clone()),
            SubmissionKind::Command(command) => {
                let own = command
                    .words
                    .iter()
                    .filter(|word| Path::new(word).is_relative());
                own.map(|word| command.base.join(word))
                    .rfind(|path| path.is_file())
            }
        }
    }
}

/// Some of them, that are to solve one problem.
pub struct Submissions<'a> {
    pub all: Vec<&'a Submission>,
    pub language: Option<&'a Language>,
}

impl Submissions<'_> {
    pub fn solutions(&self, detector: ProgramDetector) -> Vec<Solution> {
        let detector = ProgramDetector {
            forced: self.language,
            ..detector
        };
        let solution = |submission: &&Submission| Solution {
            name: submission.name.clone(),
            expectation: None,
            source: match &submission.kind {
                SubmissionKind::Path(path) => or_refused(detector.identify(path), path),
                SubmissionKind::Zip(zip, Ok(folder)) => {
                    or_refused(detector.identify_as(folder, zip), zip)
                }
                SubmissionKind::Zip(zip, Err(why)) => {
                    Source::Invalid(zip.clone(), format!("cannot unpack this zip: {why}"))
                }
                SubmissionKind::Command(command) => Source::Command(command.clone()),
                SubmissionKind::Refused(path, why, fix) => Source::Refused {
                    path: path.clone(),
                    why: why.clone(),
                    fix,
                },
            },
        };
        self.all.iter().map(solution).collect()
    }
}

/// Tells a compiled program, an archive, or a folder with either, from what is no program at all.
/// `known` is the path by which the user knows it.
fn or_refused(source: Source, known: &Path) -> Source {
    if let Source::Invalid(path, _) = &source
        && let Some(name) = file_type::find_compiled(path)
    {
        return Source::Refused {
            path: known.to_owned(),
            why: format!("cannot run the compiled program {}", text::name(&name)),
            fix: "grade its source instead; a program that was built for this system needs `chmod +x`, and must be named itself, not by its folder or zip",
        };
    }
    if let Source::Invalid(path, _) = &source
        && let Some(zip) = walk::children(path)
            .iter()
            .chain([path])
            .find(|file| is_archive(file))
    {
        return Source::Refused {
            path: known.to_owned(),
            why: format!(
                "no source was found, but it may be in {}",
                text::name(zip.file_name().unwrap_or_default())
            ),
            fix: "unpack it, and name the folder",
        };
    }
    source
}

fn is_archive(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["zip", "gz", "tgz", "tar", "xz", "bz2", "rar", "7z"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
        && path.is_file()
}
