//! Keeps a compiler's warnings with the build, if the user's flags ask for warnings.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::stage::INCLUDE;
use crate::model::Language;

const FILE: &str = "warnings.txt";

/// Stores the `log` of a successful compilation in the cache entry `entry`.
pub fn save(entry: &Path, language: &Language, log: &str) -> io::Result<()> {
    if log.trim().is_empty() || !are_wanted(language) {
        return Ok(());
    }
    fs::write(entry.join(FILE), log)
}

/// The warnings in the cache entry `entry`. The compiler named the copies of the program's files,
/// and their `origins` are put in their place.
pub fn load(entry: &Path, origins: &[PathBuf]) -> Option<String> {
    let log = fs::read_to_string(entry.join(FILE)).ok()?;
    let with_origin = |word: &str| {
        let (name, rest) = word.split_once(':')?;
        Some(format!("{}:{rest}", origin_of(name, origins)?.display()))
    };
    let words = log.split_inclusive([' ', '\n']);
    Some(String::from_iter(words.map(|word| {
        with_origin(word).unwrap_or_else(|| word.to_owned())
    })))
}

/// Rust's compiler warns unless it is told not to. Other compilers must be asked.
fn are_wanted(language: &Language) -> bool {
    let is_rustc = language.compile.first().is_some_and(|word| word == "rustc");
    let mut words = language.compile.iter().chain(&language.flags);
    is_rustc || words.any(|word| asks_for_warnings(word))
}

fn asks_for_warnings(flag: &str) -> bool {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| flag.starts_with(start));
    // `-Wl,`, `-Wa,` and `-Wp,` pass options on to other tools.
    starts_with(&["-W", "-pedantic", "-Xlint", "-deprecation", "-warn"])
        && !starts_with(&["-Wno-", "-Wl,", "-Wa,", "-Wp,", "-Xlint:none", "-warn:0"])
}

/// The only one of `origins` that the compiler can mean by `name`.
fn origin_of<'a>(name: &str, origins: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let name = Path::new(name);
    let parts = name.strip_prefix(INCLUDE).unwrap_or(name).components();
    let is_dots = |part: &Component| matches!(part, Component::CurDir | Component::ParentDir);
    let end: PathBuf = parts.skip_while(is_dots).collect();
    end.file_name()?;
    let mut matches = origins.iter().filter(|origin| origin.ends_with(&end));
    let first = matches.next()?;
    matches.next().is_none().then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_flags_ask_for_warnings() {
        for flag in ["-Wall", "-Wshadow", "-pedantic", "-Xlint:all"] {
            assert!(asks_for_warnings(flag), "{flag}");
        }
        for flag in ["-O2", "-w", "-Wno-unused", "-Wl,-z,now", "-Xlint:none"] {
            assert!(!asks_for_warnings(flag), "{flag}");
        }
    }

    #[test]
    fn a_copy_is_traced_to_its_origin_if_that_is_certain() {
        let origins = ["/a/b.c", "/lib/x/y.h", "/a/z.h", "/z.h"].map(PathBuf::from);
        for (name, origin) in [
            ("b.c", Some("/a/b.c")),
            ("include/x/y.h", Some("/lib/x/y.h")),
            ("../lib/x/y.h", Some("/lib/x/y.h")),
            ("z.h", None),
            ("warning", None),
            ("", None),
        ] {
            let found = origin_of(name, &origins).map(PathBuf::as_path);
            assert_eq!(found, origin.map(Path::new), "{name}");
        }
    }
}
