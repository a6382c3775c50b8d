//! The solutions that `grader test` is given.

use std::path::{Path, PathBuf};

use super::source::Finder;
use super::{archive, sniff, walk};
use crate::build::Cache;
use crate::model::{Command, Language, Size, Solution, Source, text};

const LARGEST_ZIP: Size = Size::mib(64);

#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    /// As the user wrote it.
    pub name: String,
    pub given: Given,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Path(PathBuf),
    Command(Command),
    /// A zip, with the folder that it was unpacked to, or why it was not.
    Zip(PathBuf, Result<PathBuf, String>),
}

impl Given {
    pub fn at(path: PathBuf, cache: &Cache) -> Self {
        let is_zip = |path: &PathBuf| {
            path.extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
                && path.is_file()
        };
        // As a course's site hands them out, a folder may hold nothing but the zip.
        let zip = match &walk::listed(&path)[..] {
            [only] if is_zip(only) && !only.is_symlink() => only.clone(),
            _ if is_zip(&path) => path.clone(),
            _ => return Self::Path(path),
        };
        let unpacked = archive::unpack_within(&zip, LARGEST_ZIP, cache);
        Self::Zip(path, unpacked.map_err(|cause| text::reason(&cause)))
    }
}

impl Entrant {
    /// Its real path, if it is a folder.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.anchor()
            .filter(|path| path.is_dir())?
            .canonicalize()
            .ok()
    }

    /// The real path of the folder in which it lies.
    pub(super) fn parent(&self) -> Option<PathBuf> {
        self.anchor()?.parent()?.canonicalize().ok()
    }

    /// The file or folder that stands for it. For a command, that is the last file among its words.
    pub(super) fn anchor(&self) -> Option<PathBuf> {
        match &self.given {
            Given::Path(path) | Given::Zip(path, _) => Some(path.clone()),
            Given::Command(command) => {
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
pub struct Entrants<'a> {
    pub all: Vec<&'a Entrant>,
    pub language: Option<&'a Language>,
}

impl Entrants<'_> {
    pub fn solutions(&self, finder: Finder) -> Vec<Solution> {
        let finder = Finder {
            forced: self.language,
            ..finder
        };
        let solution = |entrant: &&Entrant| Solution {
            name: entrant.name.clone(),
            label: None,
            source: match &entrant.given {
                Given::Path(path) => or_compiled(finder.identify(path), path),
                Given::Zip(zip, Ok(folder)) => or_compiled(finder.identify_as(folder, zip), zip),
                Given::Zip(zip, Err(why)) => {
                    Source::Invalid(zip.clone(), format!("cannot unpack this zip: {why}"))
                }
                Given::Command(command) => Source::Command(command.clone()),
            },
        };
        self.all.iter().map(solution).collect()
    }
}

/// Tells a compiled program, alone or in a folder with no source, from what is no program at all.
/// `known` is the path by which the user knows it.
fn or_compiled(source: Source, known: &Path) -> Source {
    if let Source::Invalid(path, _) = &source
        && let Some(name) = sniff::find_compiled(path)
    {
        return Source::Unrunnable(known.to_owned(), text::name(&name));
    }
    source
}
