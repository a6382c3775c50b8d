//! The files that a program's errors and its sources name.

use std::cell::OnceCell;
use std::path::Path;

use crate::judge::verdict::crash;
use crate::model::Program;
use crate::support::text_file::read_start;

/// How runtimes say, in lower case, that a file does not exist.
const NOT_FOUND: &[&str] = &["no such file", "nosuchfile", "could not find file"];
/// Only a word with one of these extensions, or a full path, is taken for the name of a file.
const DATA_EXTENSIONS: &[&str] = &[
    "in", "inp", "out", "ans", "txt", "dat", "csv", "json", "bin",
];
const MAX_NAME: usize = 200;
const MAX_SOURCES: usize = 20;
const MAX_SOURCE: u64 = 256 << 10;
const MAX_EXECUTABLE: u64 = 16 << 20;

pub struct Mentions<'a> {
    program: &'a Program,
    /// The quoted texts in the sources that name files, or end like such names.
    pub quoted: Vec<String>,
    /// The files that the program said it did not find.
    pub not_found: Vec<String>,
    /// The files that it said it was refused. `None` if it was refused nothing.
    pub refused: Option<Vec<String>>,
    executable: OnceCell<Vec<u8>>,
}

impl<'a> Mentions<'a> {
    pub fn read(program: &'a Program, stderr: &str) -> Self {
        let mut quoted = Vec::new();
        for text in source_texts(program) {
            quoted.extend(quoted_files(&String::from_utf8_lossy(&text)));
        }
        Self {
            program,
            not_found: named_in_errors(stderr, reports_no_file, &quoted).unwrap_or_default(),
            refused: named_in_errors(stderr, crash::reports_refusal, &quoted),
            quoted,
            executable: OnceCell::new(),
        }
    }

    pub fn has_sources(&self) -> bool {
        !self.program.sources.is_empty()
    }

    /// The quoted names that `is_wanted` accepts, and that are also in the compiled program. C and
    /// C++ report no failure to open a file. This at least shows that no `#ifdef` left the name out.
    pub fn compiled_in(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &String> {
        let is_native = self.program.arguments.is_empty();
        self.quoted.iter().filter(move |name| {
            let executable = || {
                self.executable.get_or_init(|| {
                    read_start(&self.program.path, MAX_EXECUTABLE).unwrap_or_default()
                })
            };
            is_native
                && is_wanted(name)
                && memchr::memmem::find(executable(), name.as_bytes()).is_some()
        })
    }
}

/// The start of each of the first sources of `program`.
pub fn source_texts(program: &Program) -> impl Iterator<Item = Vec<u8>> {
    let sources = program.sources.iter().take(MAX_SOURCES);
    sources.filter_map(|source| read_start(source, MAX_SOURCE).ok())
}

pub fn is_file_name(word: &str) -> bool {
    let extension = word
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_lowercase());
    let is_data = extension.is_some_and(|extension| DATA_EXTENSIONS.contains(&&*extension));
    let is_full_path = word.starts_with('/') && word[1..].contains('/') && !word.contains("//");
    (is_data || is_full_path) && word.len() <= MAX_NAME && !word.contains(char::is_control)
}

/// The texts between quotes in `line`.
fn between_quotes(line: &str) -> impl Iterator<Item = &str> {
    ['"', '\'', '`']
        .into_iter()
        .flat_map(|quote| line.split(quote).skip(1).step_by(2))
}

fn quoted_files(source: &str) -> Vec<String> {
    let is_comment = |line: &str| {
        line.starts_with("//") || line.starts_with('#') && !line.starts_with("#define")
    };
    let code = source
        .lines()
        .map(str::trim_start)
        .filter(|line| !is_comment(line));
    let names = code
        .flat_map(between_quotes)
        .filter(|text| is_file_name(text));
    names
        .map(|name| name.trim_start_matches("./").to_owned())
        .collect()
}

fn reports_no_file(line: &str) -> bool {
    let line = line.to_lowercase();
    NOT_FOUND.iter().any(|phrase| line.contains(phrase))
}

/// The files that are named in the errors in `stderr`, if it has any errors.
fn named_in_errors(
    stderr: &str,
    is_error: fn(&str) -> bool,
    quoted: &[String],
) -> Option<Vec<String>> {
    let errors = Vec::from_iter(stderr.lines().filter(|line| is_error(line)));
    let mut names = Vec::new();
    for line in &errors {
        let words = line.split([' ', ':', '(', ')', ',', '"', '\'']);
        for name in between_quotes(line)
            .chain(words)
            .filter(|name| is_file_name(name))
        {
            // .NET puts the working folder before the name that the source has.
            let as_quoted = quoted
                .iter()
                .find(|quoted| Path::new(name).ends_with(quoted));
            names.push(
                as_quoted
                    .map_or(name.trim_start_matches("./"), |name| name)
                    .to_owned(),
            );
        }
    }
    (!errors.is_empty()).then_some(names)
}
