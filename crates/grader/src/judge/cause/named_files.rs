//! Recognises a solution that disagrees with its problem about the use of named files.

use super::file_use::FileUse;
use super::mentions::{Mentions, is_file_name};
use crate::load;
use crate::model::{Cause, NamedFiles};

const INPUT_WORDS: &[&str] = &["in", "inp", "input"];
const OUTPUT_WORDS: &[&str] = &["out", "output", "ans", "answer"];

/// The problem has an input file, and the sources have no text that could name it.
pub fn unopened_input(mentions: &Mentions, file_use: &FileUse) -> Option<Cause> {
    let name = file_use.named.input.as_ref()?;
    let may_name_it = |quoted: &String| quoted == name || is_pattern(quoted);
    let would_be_seen = mentions.has_sources() && is_file_name(name);
    (would_be_seen && !mentions.quoted.iter().any(may_name_it))
        .then(|| Cause::UnopenedInput(name.clone()))
}

fn written_output(file_use: &FileUse) -> Option<&String> {
    file_use
        .left
        .iter()
        .find(|name| file_use.ignored_stdout && is_plain_output(name))
}

/// `input` is the file that the source alone shows it to open, if there is one.
pub fn in_place_of_streams(
    mentions: &Mentions,
    file_use: &FileUse,
    mut input: Option<String>,
) -> Option<Cause> {
    let mut output = written_output(file_use).cloned();
    if file_use.ignored_stdin {
        let mut not_found = mentions.not_found.iter().filter(|name| is_input(name));
        let named = not_found.next().or_else(|| {
            mentions
                .compiled_in(|name| is_input(name) && !is_pattern(name))
                .next()
        });
        input = named
            .cloned()
            .or_else(|| same_stem(output.as_ref()?, mentions, is_input));
    }
    match &input {
        Some(path) if !is_plain(path) => return input.map(Cause::InputElsewhere),
        // It may have crashed on the missing input before it opened its output.
        Some(input) if output.is_none() && file_use.ignored_stdout => {
            let compiled = mentions.compiled_in(is_plain_output).next();
            let quoted = mentions.quoted.iter().find(|name| is_plain_output(name));
            output = if mentions.not_found.is_empty() {
                compiled.cloned()
            } else {
                quoted
                    .cloned()
                    .or_else(|| same_stem(input, mentions, is_output))
            };
        }
        _ => {}
    }
    let files = NamedFiles { input, output };
    (files != NamedFiles::default()).then_some(Cause::NamedFiles(files))
}

/// The other file of a source that makes both names from one, as in `name + ".in"`.
fn same_stem(known: &str, mentions: &Mentions, has_role: fn(&str) -> bool) -> Option<String> {
    let pattern = mentions
        .quoted
        .iter()
        .find(|name| is_pattern(name) && has_role(name))?;
    let (stem, extension) = (known.rsplit_once('.')?.0, pattern.rsplit_once('.')?.1);
    Some(format!("{stem}.{extension}"))
}

/// Whether `name` lacks its stem, as `.in`, `{name}.in` and `%s.in` do.
fn is_pattern(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(stem, _)| stem.is_empty() || stem.contains(['{', '%']))
}

/// Whether `name` can follow `--input-file` or `--output-file` as it is.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c))
}

fn is_plain_output(name: &str) -> bool {
    is_file_name(name) && is_output(name) && is_plain(name)
}

pub fn is_input(path: &str) -> bool {
    has_word(path, INPUT_WORDS)
}

pub fn is_output(path: &str) -> bool {
    has_word(path, OUTPUT_WORDS)
}

/// Whether the file's name has one of `wanted` as a word, perhaps with a number after it.
fn has_word(path: &str, wanted: &[&str]) -> bool {
    let words = load::words(path.rsplit(['/', '\\']).next().unwrap_or(path));
    words
        .iter()
        .any(|word| wanted.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit())))
}
