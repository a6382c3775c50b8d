//! The folders in which a program's headers are looked for: those of `include_dirs`, and those that
//! the user points the compiler to, with `-I` or an environment variable.
//!
//! A compiler in the sandbox cannot read the user's folders. So it gets a copy of the headers that
//! the program includes, and its flags name the copy.

use std::env;
use std::path::{self, Path, PathBuf};

use super::options::Options;
use crate::model::{Code, Language, Layer, Trust};
use crate::support::home;

const OPTIONS: [&str; 3] = ["-I", "-isystem", "-iquote"];
/// What lies here is installed, like the standard library, and every compiler can read it.
const INSTALLED: &[&str] = &[
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/share",
    "/nix/store",
    "/gnu/store",
];

/// The folders of libraries that `code` may use, in the order in which they are searched.
pub fn include_dirs(code: &Code, language: &Language, trust: Trust) -> Vec<PathBuf> {
    let mut folders = code.include_dirs.clone();
    if trust == Trust::Own {
        folders.extend(pointed_to(language));
    }
    folders
}

/// The folders that the language's flags and its environment variables name.
pub fn pointed_to(language: &Language) -> Vec<PathBuf> {
    let named = split_flags(language)
        .into_iter()
        .filter_map(|flag| flag.folder);
    let mut folders = Vec::from_iter(named.map(|(_, folder)| language.flags_base.join(folder)));
    for value in language.include_variables.iter().filter_map(env::var_os) {
        folders.extend(
            env::split_paths(&value)
                .map(home::expand)
                .flat_map(path::absolute),
        );
    }
    folders.retain(|folder| !is_installed(folder));
    folders
}

/// The folders in the flags that the compiler can read where they are, and that need no copy.
pub fn read_in_place(language: &Language, options: &Options) -> Vec<PathBuf> {
    let is_readable = |folder: &Path| {
        !options.sandbox_status.has(Layer::Landlock)
            || is_installed(folder)
            || language.reads.iter().any(|path| folder.starts_with(path))
    };
    let named = split_flags(language)
        .into_iter()
        .filter_map(|flag| flag.folder);
    let folders = named.map(|(_, folder)| folder.to_owned());
    folders
        .filter(|folder| folder.is_absolute() && is_readable(folder))
        .collect()
}

/// The language's flags, with the copy in place of each folder whose headers are copied.
pub fn flags(language: &Language, trust: Trust, options: &Options) -> Vec<String> {
    let in_place = read_in_place(language, options);
    let mut words = Vec::new();
    for flag in split_flags(language) {
        match flag.folder {
            Some((option, folder))
                if trust == Trust::Own && !in_place.iter().any(|own| own == folder) =>
            {
                words.push(format!("{option}{{include}}"));
                // A relative path may also mean a folder of the program, where the compiler starts.
                if folder.is_relative() {
                    words.extend_from_slice(flag.words);
                }
            }
            _ => words.extend_from_slice(flag.words),
        }
    }
    words
}

fn is_installed(folder: &Path) -> bool {
    INSTALLED.iter().any(|prefix| folder.starts_with(prefix))
}

/// One flag, which is two words in the case of `-I lib`.
struct Flag<'a> {
    words: &'a [String],
    /// The option and its folder, if the flag names a folder of headers.
    folder: Option<(&'static str, &'a Path)>,
}

fn split_flags(language: &Language) -> Vec<Flag<'_>> {
    let (mut flags, mut rest) = (Vec::new(), &language.flags[..]);
    while let [word, after @ ..] = rest {
        let option = OPTIONS.into_iter().find(|option| word.starts_with(option));
        let (length, folder) = match (option, after.first()) {
            // In a language with no headers, these options mean something else.
            _ if language.headers.is_empty() => (1, None),
            (Some(option), Some(next)) if word == option => (2, Some(next.as_str())),
            (Some(option), _) => (1, Some(&word[option.len()..])),
            (None, _) => (1, None),
        };
        let folder = folder.filter(|folder| !folder.is_empty() && !folder.contains('{'));
        flags.push(Flag {
            words: &rest[..length],
            folder: option.zip(folder.map(Path::new)),
        });
        rest = &rest[length..];
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_an_include_flag_names_its_folder() {
        for (flags, expected) in [
            ("-O2 -I/a -Wall", &["/a"][..]),
            ("-I /a -isystem /b -iquote/c", &["/a", "/b", "/c"]),
            ("-Ilib -I ../up", &["/base/lib", "/base/../up"]),
            ("-I/usr/include/eigen3 -I/usr/src/app", &["/usr/src/app"]),
            ("-I{include}/x -include a.h -L/a -I", &[]),
        ] {
            let language = Language {
                headers: vec!["h".to_owned()],
                flags: flags.split(' ').map(str::to_owned).collect(),
                flags_base: "/base".into(),
                ..Language::default()
            };
            let expected = Vec::from_iter(expected.iter().map(PathBuf::from));
            assert_eq!(pointed_to(&language), expected, "{flags}");
        }
    }
}
