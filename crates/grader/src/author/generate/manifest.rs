//! The `.generated` file, which lists the files that `grader gen` made and so may replace or
//! remove.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use crate::model::{Diagnostic, text};
use crate::support::{atomic_write, text_file};

const NAME: &str = ".generated";
const HEADER: &str = "# The files that `grader gen` made, each after a hash of its content.\n";

pub struct Manifest {
    folder: PathBuf,
    /// The hashes of each file, by its path from `folder`. A file has two while it is being
    /// replaced.
    hashes: BTreeMap<String, BTreeSet<String>>,
}

pub fn hash(content: &[u8]) -> String {
    shorten(blake3::hash(content))
}

/// The hash of a file, or `None` if it does not exist. A file that cannot be read gets an empty
/// hash, which matches no content.
pub fn hash_file(path: &Path) -> Option<String> {
    path.symlink_metadata().ok()?;
    // A signal must not cut this reading short, or the file would be taken for an edited one.
    let mut hasher = blake3::Hasher::new();
    if path.is_file() && File::open(path).is_ok_and(|file| hasher.update_reader(file).is_ok()) {
        return Some(shorten(hasher.finalize()));
    }
    Some(String::new())
}

fn shorten(hash: blake3::Hash) -> String {
    hash.to_hex()[..16].to_owned()
}

impl Manifest {
    /// Reads the manifest in a problem's folder under `testdata/`. Paths that lead out of the
    /// folder are ignored.
    pub fn read(folder: &Path) -> Self {
        let content = text_file::clean(&fs::read(folder.join(NAME)).unwrap_or_default());
        let mut hashes: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let is_plain = |part| matches!(part, Component::Normal(_));
        let content = String::from_utf8_lossy(&content);
        for line in content.lines().filter(|line| !line.starts_with('#')) {
            if let Some((hash, path)) = line.split_once(' ')
                && Path::new(path).components().all(is_plain)
            {
                hashes.entry(path.into()).or_default().insert(hash.into());
            }
        }
        let folder = folder.to_owned();
        Self { folder, hashes }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.hashes.keys().map(|path| self.folder.join(path))
    }

    pub fn contains(&self, file: &Path, hash: &str) -> bool {
        let hashes = self.hashes.get(&text::relative(file, &self.folder));
        hashes.is_some_and(|hashes| hashes.contains(hash))
    }

    pub fn add(&mut self, file: &Path, hash: &str) {
        let entry = self.hashes.entry(text::relative(file, &self.folder));
        entry.or_default().insert(hash.to_owned());
    }

    pub fn forget(&mut self, file: &Path) {
        self.hashes.remove(&text::relative(file, &self.folder));
    }

    /// Saves the manifest, unless it is unchanged, or is empty and has no file yet.
    pub fn write(&self) -> Result<(), Diagnostic> {
        let (path, mut content) = (self.folder.join(NAME), HEADER.to_owned());
        for (file, hashes) in &self.hashes {
            content.extend(hashes.iter().map(|hash| format!("{hash} {file}\n")));
        }
        match fs::read(&path) {
            Ok(old) if old == content.as_bytes() => return Ok(()),
            Err(_) if self.hashes.is_empty() => return Ok(()),
            _ => {}
        }
        let draft = atomic_write::replacement(&path, content.as_bytes())?;
        atomic_write::commit_all(vec![draft]).map(drop)
    }
}
