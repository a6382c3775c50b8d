//! Finds the packages in a contest's folder. One that cannot be read is returned too, so that it is reported.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::package_dir::file_name;
use super::{Format, MARKS, Package};
use crate::load::discover::{archive, walk};
use crate::model::{Diagnostic, text};
use crate::support::cache::Cache;

/// A folder is a contest only if it has a package at most this deep, as in `problems/a` or `day1/a`.
const FIRST_PACKAGE_DEPTH: usize = 2;
const MAX_ENTRIES: usize = 250_000;
const ZIP_EXTENSIONS: &[&str] = &["zip", "kpp"];
const OTHER_ARCHIVE_EXTENSIONS: &[&str] = &["tar", "gz", "tgz", "xz", "bz2", "zst", "7z", "rar"];

struct Search<'a> {
    top: &'a Path,
    /// The contest itself was unpacked from a zip.
    is_unpacked: bool,
    cache: &'a Cache,
    packages: Vec<Package>,
    /// What may be a package. These count only in a folder that has a certain one.
    doubtful: Vec<Package>,
    notes: Vec<String>,
    visited: BTreeSet<PathBuf>,
}

/// Empty if `folder` is not a contest.
pub fn packages(folder: &Path, is_unpacked: bool, cache: &Cache) -> Vec<Package> {
    let mut search = Search {
        top: folder,
        is_unpacked,
        cache,
        packages: Vec::new(),
        doubtful: Vec::new(),
        notes: Vec::new(),
        visited: folder.canonicalize().into_iter().collect(),
    };
    let mut pending: VecDeque<_> = walk::children(folder)
        .into_iter()
        .map(|path| (path, 1))
        .collect();
    let mut seen = 0;
    while let Some((path, depth)) = pending.pop_front() {
        if depth > FIRST_PACKAGE_DEPTH && search.packages.is_empty() {
            break;
        }
        seen += 1;
        if seen > MAX_ENTRIES {
            let error = Diagnostic::new(format!(
                "this has more than {MAX_ENTRIES} files and folders outside its packages"
            ));
            search
                .doubtful
                .push(broken(folder, error.help("name the packages one by one")));
            break;
        }
        if path.is_dir() {
            pending.extend(
                search
                    .folder(&path)
                    .into_iter()
                    .map(|inner| (inner, depth + 1)),
            );
        } else {
            search.file(&path);
        }
    }
    let mut packages = search.packages;
    if !packages.is_empty() {
        packages.extend(search.doubtful);
        packages.sort_by(|a, b| alphanumeric_sort::compare_str(&a.id, &b.id));
        packages[0].notes.extend(search.notes);
    }
    packages
}

impl Search<'_> {
    /// Returns the entries that are still to be searched.
    fn folder(&mut self, path: &Path) -> Vec<PathBuf> {
        if path
            .canonicalize()
            .is_ok_and(|real| !self.visited.insert(real))
        {
            return Vec::new();
        }
        if let Some(package) = Package::at(path) {
            self.packages.push(package);
        } else if let Err(cause) = fs::read_dir(path) {
            self.doubtful
                .push(broken(path, Diagnostic::unreadable(path, &cause)));
        } else if let Some(what) = incomplete(path) {
            self.doubtful
                .push(placeholder(path, Format::Unsupported(what)));
        } else {
            return walk::children(path);
        }
        Vec::new()
    }

    fn file(&mut self, path: &Path) {
        let has_extension = |known: &[&str]| {
            let own = path.extension().unwrap_or_default();
            known.iter().any(|known| own.eq_ignore_ascii_case(known))
        };
        let name = text::relative(path, self.top);
        if has_extension(OTHER_ARCHIVE_EXTENSIONS) {
            self.notes.push(format!(
                "{name} was not opened; if it is a package, unpack it"
            ));
        } else if path.extension().is_none() && !path.exists() {
            let error = Diagnostic::new("this link leads nowhere");
            self.doubtful.push(broken(
                path,
                error.help("point it at its package, or remove it"),
            ));
        } else if path.is_file() && has_extension(ZIP_EXTENSIONS) || archive::is_zip(path) {
            match archive::entry_names(path) {
                Ok(names) if !names.iter().any(|name| marks_a_package(name)) => {}
                Ok(_) if Package::at(&path.with_extension("")).is_some() => {
                    self.notes.push(format!(
                        "{name} was skipped, as a copy of the package in the folder of that name"
                    ))
                }
                Ok(_) => self.zip(path),
                Err(cause) if has_extension(ZIP_EXTENSIONS) => {
                    let error =
                        Diagnostic::new(format!("cannot open this zip: {}", text::reason(&cause)));
                    self.doubtful.push(broken(
                        path,
                        error.help("replace it with a complete copy, or remove it"),
                    ));
                }
                Err(_) => {}
            }
        }
    }

    fn zip(&mut self, path: &Path) {
        // Zips within zips could multiply the limit on what is unpacked.
        if self.is_unpacked {
            self.packages
                .push(placeholder(path, Format::Unsupported("a zip inside a zip")));
            return;
        }
        match Package::find(path, self.cache) {
            Ok(found) if found.is_empty() => {
                let error =
                    Diagnostic::new("this zip seems to hold a package, but not near its top");
                self.doubtful.push(broken(path, error.help("unpack it")));
            }
            Ok(found) => self.packages.extend(found),
            Err(error) => self.packages.push(broken(path, error)),
        }
    }
}

/// Whether an entry of a zip shows that there is a package in it.
fn marks_a_package(entry: &str) -> bool {
    let last = entry.rsplit('/').next();
    MARKS.iter().any(|(mark, _)| last == Some(mark)) || entry.contains("submissions/accepted/")
}

/// What a folder is, if it looks like a package but lacks the file that marks its format.
fn incomplete(folder: &Path) -> Option<&'static str> {
    let has = |name: &str| folder.join(name).exists();
    if has("problem.yml") || has("submissions") && has("data") {
        Some("a package with no problem.yaml")
    } else if has("files") && has("solutions") && has("tests") {
        Some("a package with no problem.xml")
    } else if folder
        .extension()
        .is_some_and(|extension| extension == "pbm")
    {
        Some("a package with no handler.yml")
    } else {
        None
    }
}

fn broken(path: &Path, error: Diagnostic) -> Package {
    placeholder(path, Format::Broken(error.path(path)))
}

fn placeholder(path: &Path, format: Format) -> Package {
    let id = if path.is_file() {
        file_name(&path.with_extension(""))
    } else {
        file_name(path)
    };
    Package {
        id,
        origin: path.to_owned(),
        root: path.to_owned(),
        format,
        contest: None,
        notes: Vec::new(),
    }
}
