//! The record of the files that `grader gen` made, and so may replace or remove.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use crate::model::{Diagnostic, text};
use crate::support::{atomic_write, text_file};

const NAME: &str = ".generated";
const HEADER: &str = "# The files that `grader gen` made, each after a hash of its content.\n";

pub struct Manifest {
    folder: PathBuf,
    /// Paths from the folder, with hashes. While a file is being replaced, it has two.
    entries: BTreeSet<(String, String)>,
}

pub fn hash(content: &[u8]) -> String {
    short(blake3::hash(content))
}

/// `None` if there is no such file. One that cannot be read matches nothing.
pub fn hash_of(file: &Path) -> Option<String> {
    file.symlink_metadata().ok()?;
    // A signal must not cut this reading short: the file would pass for an edited one.
    let read = || {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(file).ok()?).ok()?;
        Some(short(hasher.finalize()))
    };
    Some(file.is_file().then(read).flatten().unwrap_or_default())
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..16].to_owned()
}

impl Manifest {
    /// That of a problem's folder of data.
    pub fn read(folder: &Path) -> Self {
        let text = text_file::clean(&fs::read(folder.join(NAME)).unwrap_or_default());
        let text = String::from_utf8_lossy(&text);
        let lines = text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(' '));
        let inside = lines.filter(|(_, path)| {
            Path::new(path)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        });
        Self {
            folder: folder.to_owned(),
            entries: inside
                .map(|(hash, path)| (path.to_owned(), hash.to_owned()))
                .collect(),
        }
    }

    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.entries
            .iter()
            .map(|(path, _)| self.folder.join(path))
            .collect()
    }

    pub fn made(&self, file: &Path, hash: &str) -> bool {
        self.entries
            .contains(&(text::relative(file, &self.folder), hash.to_owned()))
    }

    pub fn add(&mut self, file: &Path, hash: &str) {
        self.entries
            .insert((text::relative(file, &self.folder), hash.to_owned()));
    }

    pub fn forget(&mut self, file: &Path) {
        let path = text::relative(file, &self.folder);
        let own: Vec<_> = self
            .entries
            .range((path.clone(), String::new())..)
            .take_while(|(other, _)| *other == path)
            .cloned()
            .collect();
        own.iter().for_each(|entry| _ = self.entries.remove(entry));
    }

    pub fn write(&self) -> Result<(), Diagnostic> {
        let lines: String = self
            .entries
            .iter()
            .map(|(path, hash)| format!("{hash} {path}\n"))
            .collect();
        let (path, text) = (self.folder.join(NAME), HEADER.to_owned() + &lines);
        match fs::read(&path) {
            Ok(old) if old == text.as_bytes() => Ok(()),
            Err(_) if lines.is_empty() => Ok(()),
            _ => atomic_write::commit_all(vec![atomic_write::replacement(&path, text.as_bytes())?])
                .map(drop),
        }
    }
}
