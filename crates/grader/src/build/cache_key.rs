//! Decides when a cached build can be used again.
//!
//! The key covers everything that is known before compiling. Which system headers a program uses
//! is known only afterwards, so each entry has a record of those.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io, process};

use serde::{Deserialize, Serialize};

use super::compile::Compiler;
use super::stage::Stage;
use super::toolchain::stamps;
use crate::support::cache::Cache;
use crate::support::hash::metadata_stamp;

const RECORD_FILE: &str = "record.json";

#[derive(Serialize, Deserialize)]
struct Record {
    /// The system files that the compiler read, each with its stamp.
    #[serde(rename = "outside")]
    stamps: Vec<(PathBuf, String)>,
}

pub enum Lookup {
    Fresh(PathBuf),
    /// The key for a new entry.
    Missing(blake3::Hash),
}

pub fn key(compiler: &Compiler, stage: &Stage, is_confined: bool) -> blake3::Hash {
    let (language, toolchain) = (compiler.language, compiler.toolchain);
    let programs = toolchain.programs.values();
    let programs = Vec::from_iter(programs.map(|program| (program, metadata_stamp(program))));
    // A trusted build may read any file, so it gets a key that never comes up again.
    let nonce = compiler.trusted.then(|| (SystemTime::now(), process::id()));
    let recipe = (
        env!("CARGO_PKG_VERSION"),
        (
            &language.compile,
            &language.dialects,
            &language.older_dialects,
        ),
        (&compiler.flags, &compiler.defines, &compiler.undefined),
        &language.env,
        (programs, &toolchain.identity, stamps(&compiler.flags)),
        is_confined,
        nonce,
    );
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{recipe:?} {:?}", (&stage.home, &stage.sources)).as_bytes());
    hasher.update(format!("{:?}", (&stage.compile_in, &stage.package, &stage.flags)).as_bytes());
    for (path, content) in &stage.files {
        hasher.update(format!("{path:?} {}:", content.len()).as_bytes());
        hasher.update(content);
    }
    hasher.finalize()
}

pub fn record_system_files(entry: &Path, files: Vec<PathBuf>) -> io::Result<()> {
    let with_stamp = |file: PathBuf| (file.clone(), metadata_stamp(&file));
    let stamps = files.into_iter().map(with_stamp).collect();
    let json = serde_json::to_vec(&Record { stamps })?;
    fs::write(entry.join(RECORD_FILE), json)
}

/// The system files that `entry` was built from.
pub fn system_files(entry: &Path) -> Vec<PathBuf> {
    let stamps = read_record(entry)
        .into_iter()
        .flat_map(|record| record.stamps);
    stamps.map(|(file, _)| file).collect()
}

/// Finds the entry for `key` whose system files are all unchanged.
pub fn look_up(cache: &Cache, mut key: blake3::Hash) -> io::Result<Lookup> {
    let is_unchanged = |(file, stamp): &(PathBuf, String)| metadata_stamp(file) == *stamp;
    while let Some(entry) = cache.find(&key)? {
        if read_record(&entry).is_some_and(|record| record.stamps.iter().all(is_unchanged)) {
            return Ok(Lookup::Fresh(entry));
        }
        // Another grader may be running the stale entry, so the new one takes the next key.
        key = blake3::hash(key.as_bytes());
    }
    Ok(Lookup::Missing(key))
}

fn read_record(entry: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(entry.join(RECORD_FILE)).ok()?).ok()
}
