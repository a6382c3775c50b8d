//! Finds the packages in a zip or in a contest's folder.
//!
//! A package that cannot be opened is returned too, so that the run reports it.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::cms;
use super::detect::{Format, MARKER_FILES, Package};
use super::package_dir::{file_name, file_stem, has_extension};
use crate::exec::RealPath;
use crate::load::discover::{archive, walk};
use crate::model::{Diagnostic, text};
use crate::support::cache::Cache;

/// A folder is a contest only if it has a package at most this deep, as in `problems/a` or `day1/a`.
const FIRST_PACKAGE_DEPTH: usize = 2;
const MAX_ENTRIES: usize = 250_000;
const ZIP_EXTENSIONS: &[&str] = &["zip", "kpp"];
const OTHER_ARCHIVE_EXTENSIONS: &[&str] = &["tar", "gz", "tgz", "xz", "bz2", "zst", "7z", "rar"];

impl Package {
    /// The package in the folder or zip at `path`, or all of them if it holds a contest.
    pub fn find(path: &Path, cache: &Cache) -> Result<Vec<Self>, Diagnostic> {
        let is_zip = archive::is_zip(path);
        let folder = if is_zip {
            archive::unpack(path, cache)?
        } else {
            path.to_owned()
        };
        if let Some(mut package) = Self::at(&folder) {
            if is_zip {
                package.id = file_stem(path);
                package.origin = path.to_owned();
            }
            return Ok(vec![package]);
        }
        let search = Search {
            top: &folder,
            is_unpacked: is_zip,
            cache,
            packages: Vec::new(),
            candidates: Vec::new(),
            notes: Vec::new(),
            visited: folder.real_path().into_iter().collect(),
        };
        let mut packages = search.run();
        for package in &mut packages {
            // A zipped package is unpacked elsewhere, so it cannot link to the contest's files.
            if package.origin.is_dir() {
                package.contest = folder.real_path().ok();
            }
        }
        Ok(packages)
    }
}

/// A breadth-first search of a folder that may be a contest.
struct Search<'a> {
    top: &'a Path,
    /// The contest itself was unpacked from a zip.
    is_unpacked: bool,
    cache: &'a Cache,
    packages: Vec<Package>,
    /// Entries that may be damaged packages. They are reported only if a real package is found too.
    candidates: Vec<Package>,
    notes: Vec<String>,
    visited: BTreeSet<PathBuf>,
}

impl Search<'_> {
    /// Returns no packages if the folder is not a contest.
    fn run(mut self) -> Vec<Package> {
        let entries = walk::children(self.top).into_iter();
        let mut pending: VecDeque<_> = entries.map(|path| (path, 1)).collect();
        let mut count = 0;
        while let Some((path, depth)) = pending.pop_front() {
            if depth > FIRST_PACKAGE_DEPTH && self.packages.is_empty() {
                break;
            }
            count += 1;
            if count > MAX_ENTRIES {
                let why = format!(
                    "this folder has more than {MAX_ENTRIES} files and folders outside its packages"
                );
                self.add_broken(self.top, &why, "name the packages one by one");
                break;
            }
            if path.is_dir() {
                let entries = self.visit_folder(&path).into_iter();
                pending.extend(entries.map(|inner| (inner, depth + 1)));
            } else {
                self.visit_file(&path);
            }
        }
        if !self.packages.is_empty() {
            let errors = cms::check_contest(self.top, &mut self.notes).into_iter();
            self.candidates
                .extend(errors.map(|(path, error)| placeholder(&path, Format::Broken(error))));
        }
        let mut packages = self.packages;
        if !packages.is_empty() {
            packages.extend(self.candidates);
            packages.sort_by(|a, b| alphanumeric_sort::compare_str(&a.id, &b.id));
            packages[0].notes.extend(self.notes);
        }
        packages
    }

    /// Returns the entries of the folder that are still to be searched.
    fn visit_folder(&mut self, path: &Path) -> Vec<PathBuf> {
        if let Ok(real) = path.real_path()
            && !self.visited.insert(real)
        {
            return Vec::new();
        }
        if let Some(package) = Package::at(path) {
            self.packages.push(package);
        } else if let Err(cause) = fs::read_dir(path) {
            let format = Format::Broken(Diagnostic::unreadable(path, &cause));
            self.candidates.push(placeholder(path, format));
        } else if let Some(what) = describe_incomplete(path) {
            let format = Format::Unsupported(what);
            self.candidates.push(placeholder(path, format));
        } else {
            return walk::children(path);
        }
        Vec::new()
    }

    fn visit_file(&mut self, path: &Path) {
        let extension = path.extension().unwrap_or_default();
        let is_one_of = |known: &[&str]| {
            known
                .iter()
                .any(|item| extension.eq_ignore_ascii_case(item))
        };
        let name = text::relative(path, self.top);
        if is_one_of(OTHER_ARCHIVE_EXTENSIONS) {
            let note = format!("{name} was not opened; if it is a package, unpack it");
            self.notes.push(note);
        } else if path.extension().is_none() && !path.exists() {
            let help = "point it at its package, or remove it";
            self.add_broken(path, "this link leads nowhere", help);
        } else if is_one_of(ZIP_EXTENSIONS) && path.is_file()
            // A folder may hold thousands of cases, which are not worth opening here.
            || !is_one_of(&["in", "out", "ans"]) && archive::is_zip(path)
        {
            match archive::entry_names(path) {
                Ok(names) if !names.iter().any(|name| marks_a_package(name)) => {}
                Ok(_) if Package::at(&path.with_extension("")).is_some() => {
                    let why = "as a copy of the package in the folder of that name";
                    self.notes.push(format!("{name} was skipped, {why}"));
                }
                Ok(_) => self.open_zip(path),
                Err(cause) if is_one_of(ZIP_EXTENSIONS) => {
                    let why = format!("cannot open this zip: {}", text::reason(&cause));
                    self.add_broken(path, &why, "replace it with a complete copy, or remove it");
                }
                Err(_) => {}
            }
        }
    }

    fn open_zip(&mut self, path: &Path) {
        // Zips within zips could multiply the limit on what is unpacked.
        if self.is_unpacked {
            let format = Format::Unsupported("a zip inside a zip");
            self.packages.push(placeholder(path, format));
            return;
        }
        match Package::find(path, self.cache) {
            Ok(found) if found.is_empty() => {
                let why = "this zip seems to hold a package, but not near its top";
                self.add_broken(path, why, "unpack it");
            }
            Ok(found) => self.packages.extend(found),
            Err(error) => {
                let format = Format::Broken(error.path(path));
                self.packages.push(placeholder(path, format));
            }
        }
    }

    fn add_broken(&mut self, path: &Path, why: &str, help: &str) {
        let format = Format::Broken(Diagnostic::new(why).path(path).help(help));
        self.candidates.push(placeholder(path, format));
    }
}

/// Whether this entry of a zip shows that the zip holds a package.
fn marks_a_package(entry: &str) -> bool {
    let name = entry.rsplit('/').next();
    MARKER_FILES.iter().any(|(marker, _)| name == Some(marker))
        || entry.contains("submissions/accepted/")
}

/// Describes a folder that looks like a package, but has no marker file.
fn describe_incomplete(folder: &Path) -> Option<&'static str> {
    let has = |name: &str| folder.join(name).exists();
    if has("problem.yml") || has("submissions") && has("data") {
        Some("a package with no problem.yaml")
    } else if has("files") && has("solutions") && has("tests") {
        Some("a package with no problem.xml")
    } else if has_extension(folder, &["pbm"]) {
        Some("a package with no handler.yml")
    } else {
        None
    }
}

/// A package that is only reported, and never read.
fn placeholder(path: &Path, format: Format) -> Package {
    let id = if path.is_file() {
        file_stem(path)
    } else {
        file_name(path)
    };
    Package::new(id, path, format)
}
