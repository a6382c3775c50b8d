//! The files of a package before they are written, and the names that the format allows for them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::exec::RealPath;
use crate::model::{Diagnostic, Reading};

/// The most characters that are kept of a name. The format allows 255, with the extension.
const MAX_NAME: usize = 100;

pub enum Content {
    Bytes(Vec<u8>),
    /// A file that must be executable.
    Script(Vec<u8>),
    /// A file that may be large, so it is read only when the package is written.
    Copy(PathBuf, Reading),
}

/// By their paths in the package, with `/` between the parts.
#[derive(Default)]
pub struct Files(pub BTreeMap<String, Content>);

impl Files {
    pub fn write(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Content::Bytes(content.into()));
    }

    pub fn script(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Content::Script(content.into()));
    }

    pub fn copy(&mut self, path: impl Into<String>, from: &Path, reading: Reading) {
        let content = Content::Copy(from.to_owned(), reading);
        self.0.insert(path.into(), content);
    }
}

/// Whether `path` is a file that lies in `folder`, even with its links followed. Someone else's
/// package must not bring the user's own files into the export.
pub fn is_file_in(path: &Path, folder: &Path) -> bool {
    let real = path.real_path().ok().zip(folder.real_path().ok());
    real.is_some_and(|(path, folder)| path.starts_with(folder) && path.is_file())
}

pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(path).map_err(|cause| Diagnostic::unreadable(path, &cause))
}

/// Whether the format allows each part of `path`.
pub fn is_allowed(path: &str) -> bool {
    path.split('/').all(|name| {
        let is_plain = |char: char| char.is_ascii_alphanumeric() || "_.-".contains(char);
        !name.is_empty() && !name.starts_with(['.', '-']) && name.chars().all(is_plain)
    })
}

/// The nearest name that the format allows. It has no dot, so that it can take an extension.
pub fn allowed_stem(name: &str) -> String {
    let plain = |char: char| match char {
        '/' | '-' => '-',
        _ if char.is_ascii_alphanumeric() => char,
        _ => '_',
    };
    let ascii = deunicode::deunicode(name);
    let stem = String::from_iter(ascii.chars().map(plain).take(MAX_NAME));
    if is_allowed(&stem) {
        stem
    } else {
        format!("_{stem}")
    }
}

/// The nearest name that the format allows for a package.
pub fn short_name(id: &str) -> String {
    let mut name = allowed_stem(id).to_ascii_lowercase();
    name.retain(|char| char.is_ascii_alphanumeric());
    if name.is_empty() {
        "problem".to_owned()
    } else {
        name
    }
}

/// Allowed names for the entries of one folder. Judges go by the order of the names, so the names
/// are numbered unless they differ and are in order already.
pub fn ordered_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let stems = Vec::from_iter(names.into_iter().map(allowed_stem));
    let lower = BTreeSet::from_iter(stems.iter().map(|stem| stem.to_ascii_lowercase()));
    // Some tools sort the names with their extensions, and others without.
    let is_ordered = stems.is_sorted() && stems.is_sorted_by_key(|stem| format!("{stem}."));
    let is_reserved = lower.contains("test_group") || lower.contains("testdata");
    if is_ordered && !is_reserved && lower.len() == stems.len() {
        return stems;
    }
    let width = stems.len().to_string().len();
    let numbered = |(stem, number)| format!("{number:0width$}-{stem}");
    stems.iter().zip(1_usize..).map(numbered).collect()
}

/// A line of YAML. The value is written as JSON, which YAML reads too.
pub fn yaml_line(key: &str, value: impl Serialize) -> String {
    format!("{key}: {}\n", serde_json::json!(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_their_order_and_become_allowed_and_distinct() {
        for (given, expected) in [
            ("a,b", "a,b"),
            ("2,10", "1-2,2-10"),
            ("a,a-b", "1-a,2-a-b"),
            ("A,a", "1-A,2-a"),
            ("a b,a.b", "1-a_b,2-a_b"),
            ("-x,año/1", "_-x,ano-1"),
            ("test_group", "1-test_group"),
        ] {
            assert_eq!(ordered_names(given.split(',')).join(","), expected);
        }
    }
}
