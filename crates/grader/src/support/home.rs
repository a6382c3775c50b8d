//! Replaces `~` by the user's home folder, where no shell has done so.

use std::env;
use std::path::{Path, PathBuf};

/// `path`, with the home folder in place of a first part that is `~`.
pub fn expand(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.components().chain(rest.components()).collect(),
        _ => path.to_owned(),
    }
}

/// A word of a command, with the home folder in each of its paths, as in `~/lib`, `-I~/lib` and
/// `--sysroot=~/arm`.
pub fn expand_word(word: &str) -> String {
    // Every run comes here with each word of each built-in language.
    if !word.contains('~') {
        return word.to_owned();
    }
    match env::home_dir() {
        Some(home) => replace_in_word(word, &home.to_string_lossy()),
        None => word.to_owned(),
    }
}

fn replace_in_word(word: &str, home: &str) -> String {
    let mut replaced = String::new();
    for piece in word.split_inclusive(['=', '@', ',', ':', '|']) {
        let is_option = |text: &str| {
            let name = text.strip_prefix('-');
            name.is_some_and(|name| name.chars().all(|char| char.is_ascii_alphabetic()))
        };
        // A lone `~` after a separator, as in `-DNOT=~`, is not a path.
        let is_path = |rest: &str| rest.starts_with('/') || rest.is_empty() && piece == word;
        match piece.split_once('~') {
            Some((before, rest)) if (before.is_empty() || is_option(before)) && is_path(rest) => {
                replaced.extend([before, home, rest])
            }
            _ => replaced.push_str(piece),
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tilde_is_replaced_only_where_a_path_starts() {
        for (word, expected) in [
            ("~", "/h"),
            ("~/lib", "/h/lib"),
            ("-I~/lib", "-I/h/lib"),
            ("-isystem~", "-isystem/h"),
            ("-Wl,-rpath,~/lib", "-Wl,-rpath,/h/lib"),
            ("m=~/a:~/b", "m=/h/a:/h/b"),
            ("~/bin/g++|g++", "/h/bin/g++|g++"),
            ("-DNOT=~", "-DNOT=~"),
            ("~ana/lib", "~ana/lib"),
            ("old~/lib", "old~/lib"),
            ("a/~/b", "a/~/b"),
        ] {
            assert_eq!(super::replace_in_word(word, "/h"), expected);
        }
    }
}
