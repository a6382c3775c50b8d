//! Detects changes in the watched files. It polls them, which notices every way of saving a file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::dependencies::{self, Watched};
use crate::load;
use crate::support::hash::metadata_stamp;

pub struct Poller<'a> {
    session_folder: &'a Path,
    /// The paths of the run's own reports, whose changes must not start another run.
    reports: Vec<PathBuf>,
    watched: BTreeSet<Watched>,
    /// The stamp of each watched file at the last poll.
    stamps: BTreeMap<PathBuf, String>,
}

impl<'a> Poller<'a> {
    pub fn new(session_folder: &'a Path, reports: Vec<PathBuf>) -> Self {
        Self {
            session_folder,
            reports,
            watched: BTreeSet::new(),
            stamps: BTreeMap::new(),
        }
    }

    /// Whether a file has changed since the last poll, or a newly watched file since `started`.
    pub fn poll(&mut self, started: SystemTime) -> bool {
        let stamps = self.read_stamps(&self.watched);
        let mut has_changed = stamps != self.stamps;
        self.stamps = stamps;

        let mut added = dependencies::read(self.session_folder);
        added.retain(|entry| !self.watched.contains(entry));
        for (file, stamp) in self.read_stamps(&added) {
            let modified = file.metadata().and_then(|metadata| metadata.modified());
            has_changed |= modified.is_ok_and(|time| (started..=SystemTime::now()).contains(&time));
            self.stamps.entry(file).or_insert(stamp);
        }
        self.watched.extend(added);
        has_changed
    }

    fn read_stamps(&self, watched: &BTreeSet<Watched>) -> BTreeMap<PathBuf, String> {
        let is_report = |file: &Path| self.reports.iter().any(|report| file.starts_with(report));
        let files = watched.iter().flat_map(list_files);
        let files = files.filter(|file| !is_report(file));
        files
            .map(|file| (file.clone(), metadata_stamp(&file)))
            .collect()
    }
}

fn list_files(watched: &Watched) -> impl Iterator<Item = PathBuf> {
    let (top, depth) = match watched {
        Watched::Tree(top) => (top, usize::MAX),
        Watched::Cases(top, depth) => (top, *depth),
        Watched::Sources(top, _) => (top, 1),
    };
    let is_wanted = move |file: &PathBuf| match watched {
        Watched::Tree(_) => true,
        Watched::Cases(..) => load::is_case(file),
        Watched::Sources(_, extensions) => file
            .extension()
            .is_some_and(|actual| extensions.iter().any(|wanted| actual == wanted.as_str())),
    };
    let walk = WalkDir::new(top).max_depth(depth).follow_links(true);
    let entries = walk.into_iter().filter_entry(is_written_by_user).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(DirEntry::into_path).filter(is_wanted)
}

/// False for the files that editors and Cargo leave behind.
fn is_written_by_user(entry: &DirEntry) -> bool {
    let is_cargos = entry.file_name() == "target" || entry.file_name() == "Cargo.lock";
    entry.depth() == 0 || !is_cargos && !load::is_junk(entry.path())
}
