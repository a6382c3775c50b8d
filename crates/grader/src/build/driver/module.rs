//! Chooses the solution's file that a driver in Python or Rust imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Joined;
use crate::build::{is_library, refusal};
use crate::model::Diagnostic;
use crate::support::least::keep_least;

const DEFINING_WORDS: &[&str] = &["def", "class", "fn", "struct", "enum", "trait"];

/// The file that defines the most of the names that the driver uses.
pub fn choose(joined: &Joined) -> Result<PathBuf, Diagnostic> {
    let stage = &joined.stage;
    let text = |file: &Path| String::from_utf8_lossy(stage.content(file));
    let driver = String::from_iter(joined.sources.iter().map(|source| text(source) + "\n"));
    let own = definitions(&driver);
    let wanted =
        BTreeSet::from_iter(words(&driver).filter(|word| !own.contains(word) && *word != "main"));
    let score = |file: &Path| definitions(&text(file)).intersection(&wanted).count();
    let mut files = stage.sources.clone();
    keep_least(&mut files, |file| {
        let is_aside = is_library(stage.within_part(file)) || stage.is_auxiliary(file);
        (usize::MAX - score(file), is_aside)
    });
    if files.iter().all(|file| score(file) == 0) {
        // No file has the functions, and the compiler will say so about any of them.
        keep_least(&mut files, |file| {
            file.file_stem() != Some(joined.driver.module.as_ref())
        });
        files.truncate(1);
    }
    match &files[..] {
        [only] => Ok(only.clone()),
        several => Err(joined.unclear(&refusal::list(several))),
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|char: char| !char.is_alphanumeric() && char != '_');
    words.filter(|word| !word.is_empty())
}

/// The functions and types that are defined on lines with no indentation.
fn definitions(code: &str) -> BTreeSet<&str> {
    let lines = code
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic));
    let names = lines.filter_map(|line| {
        let mut after = words(line)
            .take(4)
            .skip_while(|word| !DEFINING_WORDS.contains(word));
        after
            .nth(1)
            .or(words(line).next().filter(|_| line.contains("= lambda")))
    });
    names.collect()
}
