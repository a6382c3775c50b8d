//! Chooses the file that starts a folder's program. Pure.

use std::path::{Path, PathBuf};

use crate::model::text;

/// What the starting file may be called, best first.
const MAIN_NAMES: &[&str] = &["main", "__main__", "solution", "index"];
/// Folders of other people's code and of generated pages, which have starting files of their own.
const LIBRARY_FOLDERS: &[&str] = &[
    "node_modules",
    "site-packages",
    "venv",
    ".venv",
    "docs",
    "doc",
];
/// How linkers and compilers say that two sources each have a `main`.
const TWO_MAINS: &[&str] = &[
    "multiple definition of `main'",
    "duplicate symbol '_main'",
    "duplicate symbol: main",
    "main redeclared",
];
const MAX_LISTED: usize = 10;

/// The sources that are equally likely to start the program: one, if the choice is clear.
pub fn likeliest(sources: &[PathBuf]) -> Vec<&PathBuf> {
    let named = by_main_name(sources);
    if named.is_empty() {
        sources
            .iter()
            .filter(|source| !is_library(source))
            .collect()
    } else {
        named
    }
}

/// The source with the best name that is nearest the top. Others of that name
/// are as likely, unless they lie below its folder.
pub fn by_main_name(sources: &[PathBuf]) -> Vec<&PathBuf> {
    let rank = |source: &PathBuf| {
        let stem = source.file_stem()?;
        MAIN_NAMES
            .iter()
            .position(|name| stem.eq_ignore_ascii_case(name))
    };
    let own = || {
        sources
            .iter()
            .filter(|source| rank(source).is_some() && !is_library(source))
    };
    let Some(best) = own().min_by_key(|source| (source.iter().count(), rank(source))) else {
        return Vec::new();
    };
    let is_below = |source: &PathBuf| {
        source.parent() != best.parent()
            && best
                .parent()
                .is_some_and(|folder| source.starts_with(folder))
    };
    own()
        .filter(|source| rank(source) <= rank(best) && !is_below(source))
        .collect()
}

/// Unit tests, packaging scripts and what editors leave behind.
pub fn is_tooling(source: &Path) -> bool {
    source.iter().any(|part| {
        let part = text::name(part).to_lowercase();
        ["test", "conftest", "setup.", "tempcoderunnerfile."]
            .iter()
            .any(|word| part.starts_with(word))
    })
}

/// Whether `other`, which nothing imports, could as well be the program as `main`: it has such a name
/// too, or lies where `main` could not use it, as in another student's folder.
pub fn could_also_start(other: &Path, main: &Path) -> bool {
    let is_named = MAIN_NAMES.iter().any(|name| {
        other
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    });
    let is_apart = !main.starts_with("src")
        && main
            .parent()
            .is_some_and(|folder| !other.starts_with(folder));
    is_apart || is_named && other.parent() == main.parent()
}

/// The `main.py` that PyCharm puts in every new project.
pub fn is_template(content: &[u8]) -> bool {
    memchr::memmem::find(content, b"print_hi('PyCharm')").is_some()
        && !["input(", "stdin", "import "]
            .iter()
            .any(|word| memchr::memmem::find(content, word.as_bytes()).is_some())
}

pub fn is_library(path: &Path) -> bool {
    path.iter()
        .any(|part| LIBRARY_FOLDERS.iter().any(|name| part == *name))
}

pub fn has_two_mains(log: &str) -> bool {
    TWO_MAINS.iter().any(|sign| log.contains(sign))
}

/// `a.py, b.py`
pub fn listed<'a>(sources: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let mut names: Vec<String> = sources
        .into_iter()
        .map(|source| text::name(source.as_os_str()))
        .collect();
    if names.len() > MAX_LISTED {
        names.truncate(MAX_LISTED);
        names.push("…".to_owned());
    }
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equally_likely_files_are_all_listed() {
        for (sources, wanted) in [
            ("sum.py", "sum.py"),
            ("a.py b.py", "a.py, b.py"),
            ("lib.py main.py solution.py", "main.py"),
            ("main.py tests/main.py", "main.py"),
            ("solution.py old/main.py", "solution.py"),
            ("ana/main.py bo/main.py", "ana/main.py, bo/main.py"),
            ("ana/main.py bo/src/main.py", "ana/main.py, bo/src/main.py"),
            (
                "ana/solution.py bo/src/main.py",
                "ana/solution.py, bo/src/main.py",
            ),
            ("Main.py main.py", "Main.py, main.py"),
            ("sum.py env/site-packages/pip/__main__.py", "sum.py"),
        ] {
            let sources: Vec<PathBuf> = sources.split(' ').map(PathBuf::from).collect();
            assert_eq!(listed(likeliest(&sources)), wanted);
        }
    }
}
