//! Decides whether Cargo's last build of a binary matches the current sources.
//!
//! Cargo goes by modification times. It misses a file that is moved or unpacked into place with an
//! older time, and it mistakes one project for another if they share a target folder. In both
//! cases the wrong program would be graded.

use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_metadata::Package;
use serde::{Deserialize, Serialize};

use crate::build::imports::split_make_rule;
use crate::support::hash::{content_hash, metadata_stamp};

/// What a binary was built from.
#[derive(Serialize, Deserialize)]
struct Record {
    folder: PathBuf,
    binary: PathBuf,
    binary_stamp: String,
    /// Each source file, with the hash of its content.
    sources: Vec<(PathBuf, String)>,
}

pub enum Freshness {
    Fresh,
    /// Only files in the crate's own folder have changed.
    CrateChanged,
    /// A local dependency has changed, or there is no valid record of the build.
    AnythingMayHaveChanged,
}

/// Compares the sources of `package` with what `record` wrote to `record_file`.
pub fn check(record_file: &Path, package: &Package) -> Freshness {
    let json = fs::read(record_file).unwrap_or_default();
    let Ok(mut record) = serde_json::from_slice::<Record>(&json) else {
        return Freshness::AnythingMayHaveChanged;
    };
    let folder = folder_of(package);
    if record.folder != folder || metadata_stamp(&record.binary) != record.binary_stamp {
        return Freshness::AnythingMayHaveChanged;
    }
    record.sources.retain(|(file, old)| hash(file) != *old);
    match &record.sources[..] {
        [] => Freshness::Fresh,
        changed if changed.iter().all(|(file, _)| file.starts_with(&folder)) => {
            Freshness::CrateChanged
        }
        _ => Freshness::AnythingMayHaveChanged,
    }
}

/// Writes to `record_file` what `binary` has just been built from.
pub fn record(record_file: &Path, package: &Package, binary: &Path) -> io::Result<()> {
    // Beside each binary, Cargo writes a Make rule that lists the local files that went into it.
    let rule = fs::read_to_string(binary.with_extension("d"))?;
    let mut files = split_make_rule(rule.split_once(": ").map_or("", |(_, files)| files));
    files.push(package.manifest_path.clone().into());
    let with_hash = |file: &PathBuf| (file.clone(), hash(file));
    let record = Record {
        folder: folder_of(package),
        binary: binary.to_owned(),
        binary_stamp: metadata_stamp(binary),
        sources: files.iter().map(with_hash).collect(),
    };
    fs::write(record_file, serde_json::to_vec(&record)?)
}

fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.with_file_name("").into()
}

/// The hash of a file that cannot be read is the empty string.
fn hash(file: &Path) -> String {
    content_hash(file).map_or(String::new(), |hash| hash.to_string())
}
