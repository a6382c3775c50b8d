//! Whether Cargo's last build of a binary is of the sources as they are now.
//!
//! Cargo goes by modification times. It misses a file that is moved or unpacked
//! into place with an older one, and mistakes one project for another when they
//! share a target folder. Either would grade the wrong program.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::imports::make_names;
use crate::support::hash::{self, metadata_stamp};

/// What a binary was built from.
#[derive(Serialize, Deserialize)]
struct Record {
    folder: PathBuf,
    binary: PathBuf,
    binary_stamp: String,
    /// Each file with the hash of its content.
    sources: Vec<(PathBuf, String)>,
}

#[derive(PartialEq)]
pub enum Stale {
    No,
    /// Only files in the crate's own folder have changed.
    Itself,
    WithDependencies,
}

/// `record` is where `remember` wrote for the crate in `folder`.
pub fn check(record: &Path, folder: &Path) -> Stale {
    let record = fs::read(record)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
    let Some(record) = record.filter(|record| {
        record.folder == folder && metadata_stamp(&record.binary) == record.binary_stamp
    }) else {
        return Stale::WithDependencies;
    };
    let changed: Vec<&PathBuf> = record
        .sources
        .iter()
        .filter(|(file, was)| hash(file) != *was)
        .map(|(file, _)| file)
        .collect();
    match changed.iter().all(|file| file.starts_with(folder)) {
        _ if changed.is_empty() => Stale::No,
        true => Stale::Itself,
        false => Stale::WithDependencies,
    }
}

pub fn remember(record: &Path, folder: &Path, binary: &Path) -> io::Result<()> {
    // Beside each binary, Cargo lists the local files that went into it.
    let listing = fs::read_to_string(binary.with_extension("d"))?;
    let named = listing.split_once(": ").map_or("", |(_, files)| files);
    let mut files: Vec<PathBuf> = make_names(named).map(PathBuf::from).collect();
    files.push(folder.join("Cargo.toml"));
    let sources = files
        .into_iter()
        .map(|file| (file.clone(), hash(&file)))
        .collect();
    let (folder, binary_stamp, binary) =
        (folder.to_owned(), metadata_stamp(binary), binary.to_owned());
    fs::write(
        record,
        serde_json::to_vec(&Record {
            folder,
            binary,
            binary_stamp,
            sources,
        })?,
    )
}

fn hash(file: &Path) -> String {
    hash::content_hash(file)
        .map(|hash| hash.to_string())
        .unwrap_or_default()
}
