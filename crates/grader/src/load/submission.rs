//! The solutions that `grader test` is given: files, folders, zips and commands.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::discover::detect_program::ProgramDetector;
use super::discover::file_type;
use super::discover::{archive, walk};
use crate::exec::RealPath;
use crate::model::{
    Command, Language, Size, Solution, Source, Trust, has_extension_in_any_case, text,
};
use crate::support::cache::Cache;

const MAX_ZIP_SIZE: Size = Size::mib(64);
const ARCHIVE_EXTENSIONS: &[&str] = &["zip", "gz", "tgz", "tar", "xz", "bz2", "rar", "7z"];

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
    /// A zip, with the folder that it was unpacked to or the reason why it could not be unpacked.
    Zip(PathBuf, Result<PathBuf, String>),
    /// A path that is not graded, with the reason and the fix.
    Refused(PathBuf, String, &'static str),
}

impl SubmissionKind {
    /// Unpacks `path` if it is a zip. `base` is the real path of the project, or else of the
    /// current folder.
    pub fn of_path(path: PathBuf, trust: Trust, base: &Path, cache: &Cache) -> Self {
        if trust == Trust::Untrusted
            && let Some(link) = suspect_link(&path, base)
        {
            let link = text::relative(link, base);
            let why = format!("{link} is a link, which may lead to someone else's work");
            let fix = "put the student's own file in its place; if the link is yours, name its target instead, or add --trusted";
            return Self::Refused(path, why, fix);
        }
        let is_zip = |path: &Path| has_extension_in_any_case(path, &["zip"]) && path.is_file();
        // A course site often gives each student a folder that holds nothing but a zip.
        let zip = match &walk::children(&path)[..] {
            [only] if is_zip(only) && !only.is_symlink() => only.clone(),
            _ if is_zip(&path) => path.clone(),
            _ => return Self::Path(path),
        };
        // Neither a full disk nor a link that leaves the zip shows that the program is wrong.
        let is_inconclusive = |cause: &io::Error| {
            cause.raw_os_error().is_some() || cause.kind() == ErrorKind::PermissionDenied
        };
        match archive::unpack_within(&zip, MAX_ZIP_SIZE, cache) {
            Err(cause) if is_inconclusive(&cause) => {
                let zip = text::relative(&zip, base);
                let why = format!("cannot unpack {zip}: {}", text::reason(&cause));
                Self::Refused(path, why, "unpack it yourself, and name the folder")
            }
            unpacked => Self::Zip(path, unpacked.map_err(|cause| text::reason(&cause))),
        }
    }

    fn source(&self, detector: ProgramDetector) -> Source {
        match self.clone() {
            Self::Path(path) => identify_or_refuse(detector, &path, &path),
            Self::Zip(zip, Ok(folder)) => identify_or_refuse(detector, &folder, &zip),
            Self::Zip(zip, Err(why)) => {
                Source::Invalid(zip, format!("cannot unpack this zip: {why}"))
            }
            Self::Command(command) => Source::Command(command),
            Self::Refused(path, why, fix) => Source::Refused { path, why, fix },
        }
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

/// Identifies the program at `path`, which the user knows as `shown`. If there is no program but
/// there is a compiled file or an archive, the work may still be right, so it is refused and not failed.
fn identify_or_refuse(detector: ProgramDetector, path: &Path, shown: &Path) -> Source {
    let source = detector.identify_as(path, shown);
    if !matches!(source, Source::Invalid(..)) {
        return source;
    }
    let mut files = walk::children(path).into_iter().chain([path.to_owned()]);
    let (why, fix) = if let Some(name) = file_type::find_compiled(path) {
        (
            format!("cannot run the compiled program {}", text::name(&name)),
            "grade its source instead; a program that was built for this system needs `chmod +x`, and must be named itself, not by its folder or zip",
        )
    } else if let Some(archive) =
        files.find(|file| has_extension_in_any_case(file, ARCHIVE_EXTENSIONS))
    {
        let name = text::file_name(&archive);
        let why = format!("no source was found, but it may be in {name}");
        (why, "unpack it, and name the folder")
    } else {
        return source;
    };
    let path = shown.to_owned();
    Source::Refused { path, why, fix }
}

impl Submission {
    /// The submission's real path, if it is a folder.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.kind {
            SubmissionKind::Path(path) | SubmissionKind::Zip(path, _) if path.is_dir() => {
                path.real_path().ok()
            }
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
            Kind::Path(path) | Kind::Zip(path, _) | Kind::Refused(path, ..) => Some(path.clone()),
            Kind::Command(Command { words, base }) => {
                let relative = words.iter().filter(|word| Path::new(word).is_relative());
                let mut paths = relative.map(|word| base.join(word));
                paths.rfind(|path| path.is_file())
            }
        }
    }
}

/// The submissions for one problem.
pub struct Submissions<'a> {
    pub all: Vec<&'a Submission>,
    /// The language that `--language` names.
    pub language: Option<&'a Language>,
}

impl<'a> Submissions<'a> {
    pub fn solutions(&self, mut detector: ProgramDetector<'a>) -> Vec<Solution> {
        detector.forced = self.language;
        let solution = |submission: &&Submission| Solution {
            name: submission.name.clone(),
            source: submission.kind.source(detector),
            expectation: None,
        };
        self.all.iter().map(solution).collect()
    }
}
