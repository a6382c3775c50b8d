//! Tells the language of a folder from its files, and finds the file that the key `entry` names.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::detect_program::ProgramDetector;
use super::walk;
use crate::build::{NODE_MODULES, is_auxiliary, is_ignored, is_library};
use crate::model::{Language, text};
use crate::support::least::keep_least;
use crate::support::text_file::read_start;

/// How many of a folder's entries are looked at.
const MAX_ENTRIES: usize = 50_000;
/// How much of a source is read, to tell whether it is a unit test.
const MAX_READ: u64 = 64 << 10;

impl ProgramDetector<'_> {
    /// The topmost sources in `folder` that the key `entry` names, each with its language.
    pub(super) fn entry_files(&self, folder: &Path, whole: &Path) -> Vec<(PathBuf, &str)> {
        let Some(entry) = self.rules.and_then(|rules| rules.entry.as_ref()) else {
            return Vec::new();
        };
        if self.language_by_manifest(folder).is_some() {
            return Vec::new();
        }
        let mut files = self.files_in(folder, whole);
        files.retain(|file| text::file_name(file).to_lowercase() == entry.to_lowercase());
        keep_least(&mut files, |file| (is_library(file), file.iter().count()));
        let forced = self.forced.map(|language| language.name.as_str());
        let with_language = |file: PathBuf| {
            let language = forced.or(self.language_of_file(&folder.join(&file)))?;
            Some((file, language))
        };
        files.into_iter().filter_map(with_language).collect()
    }

    /// The language that a folder is most likely written in, or several if they are equally likely.
    pub(super) fn languages_of_folder(&self, folder: &Path, whole: &Path) -> Vec<&str> {
        if let Some(language) = self.forced.or_else(|| self.language_by_manifest(folder)) {
            return vec![&language.name];
        }
        let files = self.files_in(folder, whole);
        let mut sources = Vec::new();
        for file in &files {
            sources.extend(
                self.language_of_file(&folder.join(file))
                    .map(|own| (file, own)),
            );
        }
        if sources.is_empty() {
            let headers = files
                .iter()
                .filter_map(|file| self.language_of_header(file));
            return headers.take(1).collect();
        }
        keep_least(&mut sources, |(file, language)| {
            self.remoteness(folder, file, language)
        });
        // For each language: the depth of its topmost file called main, and its number of files.
        let mut counts: BTreeMap<&str, (Option<Reverse<usize>>, usize)> = BTreeMap::new();
        for (file, language) in sources {
            let (main_depth, files) = counts.entry(language).or_default();
            if file
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
            {
                *main_depth = Some(Reverse(file.iter().count())).max(*main_depth);
            }
            *files += 1;
        }
        // The number of files decides only if none is called main.
        let rank = |&(main, files): &(Option<_>, usize)| (main, main.map_or(files, |_| 0));
        let best = counts.values().map(rank).max();
        counts.retain(|_, count| Some(rank(count)) == best);
        counts.into_keys().collect()
    }

    /// A driver takes only the sources of a crate, so a manifest does not count then.
    fn language_by_manifest(&self, folder: &Path) -> Option<&Language> {
        self.languages.0.iter().find(|language| {
            let manifest = language.manifest.as_ref();
            self.driver().is_none() && manifest.is_some_and(|name| folder.join(name).is_file())
        })
    }

    /// The reasons to doubt that a source is part of the solution, the weightiest first.
    fn remoteness(&self, folder: &Path, file: &Path, language: &str) -> [bool; 4] {
        let content = || read_start(&folder.join(file), MAX_READ).unwrap_or_default();
        let (driver, language) = (self.driver(), self.languages.named(language));
        let is_copy = |name: &PathBuf| name.file_name() == file.file_name();
        [
            is_library(file),
            is_auxiliary(file, content),
            driver.is_some_and(|driver| !language.is_some_and(|own| driver.has(own))),
            driver.is_some_and(|driver| driver.files.keys().any(is_copy)),
        ]
    }

    /// The files of `folder` that may be sources of its program, as paths within it.
    fn files_in(&self, folder: &Path, whole: &Path) -> Vec<PathBuf> {
        let is_part = |entry: &DirEntry| {
            let path = entry.path();
            !walk::is_junk(path)
                && !is_ignored(path)
                && entry.file_name() != NODE_MODULES
                && !self.ignores(path.strip_prefix(whole).unwrap_or(path))
        };
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        let entries = entries.into_iter().filter_entry(is_part).take(MAX_ENTRIES);
        // Reading a pipe would never end.
        let is_file = |entry: &DirEntry| entry.path().is_file() || !entry.path().exists();
        let relative = |file: DirEntry| Some(file.path().strip_prefix(folder).ok()?.to_owned());
        entries
            .flatten()
            .filter(is_file)
            .filter_map(relative)
            .collect()
    }
}
