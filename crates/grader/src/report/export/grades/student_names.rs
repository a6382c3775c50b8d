//! Makes a short, unique name for each student from the path of their submission.

use std::collections::{HashMap, HashSet};

use crate::model::text::printable;

const MAX_FILE_NAME: usize = 100;
/// Only these are removed from a name, so that a folder called `ana.garcia` keeps its ending.
const EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cxx", "go", "java", "js", "py", "rs", "sh", "zip",
];

/// Removes the folders that all of `paths` start with, and reduces the rest of each path to the
/// student's name. A path keeps its whole rest if that name would not be unique.
pub fn short_names<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let shared = shared_folder(paths).map_or(0, str::len);
    let paths = paths.iter().map(|path| &path[shared..]);
    // An empty name and `..` are counted as taken, so that no student gets them.
    let mut uses: HashMap<&str, usize> = HashMap::from([("", 1), ("..", 1)]);
    for path in paths.clone() {
        *uses.entry(student_name(path)).or_default() += 1;
        *uses.entry(path).or_default() += usize::from(student_name(path) != path);
    }
    let shorten = |path| match student_name(path) {
        name if uses[name] == 1 => name,
        _ => path,
    };
    paths.map(shorten).collect()
}

/// The deepest folder that contains all of `paths`, with its final slash.
fn shared_folder<'a>(paths: &[&'a str]) -> Option<&'a str> {
    let first = paths.first()?;
    // A single file with a generic name takes the name of its folder, so that folder must stay.
    let file = first.rsplit('/').next()?.to_lowercase();
    let is_generic = file.starts_with("main.") || file.starts_with("solution.");
    let folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders
        .skip(usize::from(paths.len() == 1 && is_generic))
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
}

/// `ana`, for both `ana/main.cpp` and `ana.cpp`.
fn student_name(path: &str) -> &str {
    match (path.split_once('/'), path.rsplit_once('.')) {
        (Some((folder, _)), _) => folder,
        (None, Some((stem, extension))) if EXTENSIONS.contains(&&*extension.to_lowercase()) => stem,
        _ => path,
    }
}

/// A safe file name for each of `names`. They differ even on a file system that ignores case.
pub fn file_names(names: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let file_name = |name: &&str| {
        let mut stem = name[..name.floor_char_boundary(MAX_FILE_NAME)].replace(is_unsafe, "_");
        if stem.starts_with(['.', '-']) {
            stem.insert(0, '_');
        }
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut candidates = [stem.clone()].into_iter().chain(numbered);
        let free = candidates.find(|candidate| taken.insert(candidate.to_lowercase()));
        free.unwrap_or_default()
    };
    names.iter().map(file_name).collect()
}

fn is_unsafe(c: char) -> bool {
    let is_visible_unicode = !c.is_ascii() && printable(c.to_string()).starts_with(c);
    !(c.is_alphanumeric() || "-.".contains(c) || is_visible_unicode)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_keep_different_names() {
        for (names, short) in [
            (&["s/ana/main.cpp", "s/bo/main.py"][..], &["ana", "bo"][..]),
            (
                &["s/ana.cpp", "s/bo.zip", "s/cy.ruiz"],
                &["ana", "bo", "cy.ruiz"],
            ),
            (
                &["s/ana.cpp", "s/ana.py", "s/bo.c"],
                &["ana.cpp", "ana.py", "bo"],
            ),
            (
                &["a/1/x.c", "a/2/x.c", "b/1/x.c"],
                &["a/1/x.c", "a/2/x.c", "b"],
            ),
            (&["s/ana.cpp"], &["ana"]),
            (&["s/ANA.PY"], &["ANA"]),
            (&["s/ana/Main.java"], &["ana"]),
        ] {
            assert_eq!(short_names(names), short);
        }
        assert_eq!(
            file_names(&["../x", "a/b", "a_b", "A_B", "e\u{301}"]),
            ["_.._x", "a_b", "a_b-2", "A_B-3", "e\u{301}"]
        );
    }
}
