//! Finds the programs that have their version in their name, as `g++-15` does.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

/// The names in a word such as `g++-*|g++`, best first. A name that ends in `-*` stands for those
/// on the `PATH` that have a number in place of the `*`.
pub fn names(word: &str) -> Vec<String> {
    let folders = || Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let expand = |name: &str| match name.strip_suffix('*') {
        Some(start) if start.ends_with('-') => newest_first(start, &folders()),
        _ => vec![name.to_owned()],
    };
    word.split('|').flat_map(expand).collect()
}

/// The names of the files in `folders` that consist of `start` and a number.
fn newest_first(start: &str, folders: &[PathBuf]) -> Vec<String> {
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let numbered = files.filter_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let number: u32 = name.strip_prefix(start)?.parse().ok()?;
        Some((Reverse(number), name))
    });
    let sorted = BTreeSet::from_iter(numbered);
    sorted.into_iter().map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_highest_number_comes_first_and_other_tools_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["gcc", "gcc-9", "gcc-15", "gcc-14", "gcc-ar-15", "g++-16"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let folders = [folder.path().join("missing"), folder.path().to_owned()];
        assert_eq!(
            super::newest_first("gcc-", &folders),
            ["gcc-15", "gcc-14", "gcc-9"]
        );
    }
}
