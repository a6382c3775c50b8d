//! Recognises a package and its format by the files in its folder, without reading them.

use std::path::{Path, PathBuf};

use super::cms;
use super::package_dir::{file_name, file_stem, has_extension, is_present};
use crate::exec::RealPath;
use crate::load::discover::walk;
use crate::model::{Diagnostic, text};

/// The file that marks each format. If a folder has several, the first one decides.
pub const MARKER_FILES: &[(&str, Format)] = &[
    ("problem.yaml", Format::Kattis),
    ("domjudge-problem.ini", Format::Kattis),
    ("problem.xml", Format::Polygon),
    ("handler.yml", Format::Jutge),
    ("task.yaml", Format::Cms),
    ("task.yaml.orig", Format::Cms),
    ("init.yml", Format::Unsupported("a DMOJ problem")),
    ("info.toml", Format::LibraryChecker),
];

#[derive(Clone, PartialEq)]
pub enum Format {
    Kattis,
    Polygon,
    Jutge,
    Cms,
    LibraryChecker,
    /// A Jutge problem with a folder for each human language. Their cases and answers may differ.
    Translations(Vec<PathBuf>),
    /// A format that is recognised but not read, with the words that name it in a message.
    Unsupported(&'static str),
    /// An entry of a contest that cannot be opened.
    Broken(Diagnostic),
}

/// A package that has been found, but not yet read.
#[derive(Clone, PartialEq)]
pub struct Package {
    pub id: String,
    /// The folder or zip by which the user knows the package.
    pub(super) origin: PathBuf,
    /// The real path of the folder that holds the package's files.
    pub(super) root: PathBuf,
    pub(super) format: Format,
    /// The real path of the contest folder that the user named, if the package was found in one.
    pub contest: Option<PathBuf>,
    /// What to tell the user about how the package was found.
    pub(super) notes: Vec<String>,
}

impl Package {
    pub(super) fn new(id: String, path: &Path, format: Format) -> Self {
        Self {
            id,
            origin: path.to_owned(),
            root: path.to_owned(),
            format,
            contest: None,
            notes: Vec::new(),
        }
    }

    /// The package whose top folder is `folder`, if there is one.
    pub fn at(folder: &Path) -> Option<Self> {
        let folder = folder.real_path().ok()?;
        let mut markers = MARKER_FILES
            .iter()
            .filter(|(marker, _)| is_present(&folder.join(marker)));
        let first = markers.next();
        let is_pbm = has_extension(&folder, &["pbm"]);
        let (root, format) = match first {
            // Other tools use that name too, and their file must not hide the cases beside it.
            Some((_, Format::LibraryChecker)) if !folder.join("gen").is_dir() => (
                folder.clone(),
                Format::Unsupported("an info.toml with no folder gen/"),
            ),
            Some((_, format)) => (folder.clone(), format.clone()),
            None if is_pbm => match &translation_folders(&folder)[..] {
                [] => return None,
                [only] => (only.clone(), Format::Jutge),
                several => (folder.clone(), Format::Translations(several.into())),
            },
            None if folder.join("data/secret").is_dir() && folder.join("submissions").is_dir() => {
                (folder.clone(), Format::Kattis)
            }
            None if cms::settings_beside(&folder).is_some() => (folder.clone(), Format::Cms),
            None => return None,
        };
        let id = if is_pbm {
            file_stem(&folder)
        } else {
            text::name(folder.file_name()?)
        };
        let other = markers.find(|(_, other)| *other != format);
        let note = first.zip(other).map(|((used, _), (unused, _))| {
            format!("{id} has both {used} and {unused}; only {used} was read")
        });
        Some(Self {
            root,
            notes: Vec::from_iter(note),
            ..Self::new(id, &folder, format)
        })
    }

    pub fn origin(&self) -> &Path {
        &self.origin
    }

    pub fn is_supported(&self) -> bool {
        !matches!(self.format, Format::Unsupported(_))
    }

    /// Gives packages that share an id their paths from `here` as ids.
    pub fn tell_apart(packages: &mut [Self], here: &Path) {
        let ids: Vec<String> = packages.iter().map(|package| package.id.clone()).collect();
        for package in packages {
            if ids.iter().filter(|id| **id == package.id).count() > 1 {
                package.id = text::relative(&package.origin, here);
            }
        }
    }
}

/// The folders of a Jutge `.pbm` that each hold the problem in one human language, English first.
pub fn translation_folders(pbm: &Path) -> Vec<PathBuf> {
    let mut folders = walk::children(pbm);
    folders.retain(|folder| is_present(&folder.join("handler.yml")));
    folders.sort_by_key(|folder| file_name(folder) != "en");
    folders
}
