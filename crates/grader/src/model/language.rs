//! How the sources of a language become a program. `docs/reference/languages.md` explains each field.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Allowance;

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub imports: Vec<String>,
    pub manifest: Option<String>,
    pub runs_code: bool,
    pub flushes_lines: bool,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    /// The folder of the file that sets `flags`, where their relative paths start.
    pub flags_base: PathBuf,
    pub include_variables: Vec<String>,
    pub dialects: Vec<String>,
    pub dialect_signs: BTreeMap<String, Vec<String>>,
    pub older_dialects: BTreeMap<String, Vec<String>>,
    pub precompiled_header: Option<String>,
    pub sanitize_flags: Vec<String>,
    pub sanitize_compiler: Option<String>,
    pub debug_flags: Vec<String>,
    pub define: Option<String>,
    pub define_value: Option<String>,
    /// The words of `define` were written for `{defines}`, and are no use among the flags. This
    /// still holds after the user has replaced the command that had the placeholder.
    pub defines_stand_apart: bool,
    pub env: BTreeMap<String, String>,
    pub locate: Vec<String>,
    pub needs: Vec<String>,
    pub reads: Vec<String>,
    pub template: Option<Template>,
    pub probe: Option<String>,
    pub install: Option<String>,
    pub version: Vec<String>,
    pub fallback: Option<String>,
    /// The language is built in, and the first release did not have it. What users set up for that
    /// release must not change because of it.
    pub is_recent: bool,
    pub allowance: Allowance,
}

/// The source that a new solution starts as.
#[derive(Clone, Debug)]
pub enum Template {
    Text(String),
    File(PathBuf),
}

impl Language {
    /// The name of the language of a package's program that has a `build` or a `run` script.
    pub const SCRIPTS: &str = "scripts";
    /// The name of the language of a `.ctd` validator, unless the user has defined one for it.
    pub const CHECKTESTDATA: &str = "checktestdata";

    /// The placeholders that commands and `env` may contain, besides `Program::LIMIT_PLACEHOLDERS`.
    pub const PLACEHOLDERS: [&str; 12] = [
        "{dialect}",
        "{main}",
        "{sources}",
        "{flags}",
        "{defines}",
        "{out}",
        "{binary}",
        "{class}",
        "{include}",
        "{deps}",
        "{cache}",
        "{toolchain}",
    ];

    pub fn is_source(&self, file: &Path) -> bool {
        has_extension_in_any_case(file, &self.extensions)
    }

    pub fn is_header(&self, file: &Path) -> bool {
        has_extension_in_any_case(file, &self.headers)
    }

    /// Whether the language takes sources with this extension, as `pypy` takes `py`.
    pub fn takes(&self, extension: &str) -> bool {
        self.extensions.iter().any(|own| own == extension)
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        let mut words = self.command_words().chain(self.env.values());
        words.any(|word| word.contains(placeholder))
    }

    /// The words of the commands that build and run a program, with the flags.
    pub fn command_words(&self) -> impl Iterator<Item = &String> {
        [&self.compile, &self.run, &self.flags]
            .into_iter()
            .flatten()
    }
}

/// Whether `file` has one of `extensions`, in upper or lower case.
pub fn has_extension_in_any_case(file: &Path, extensions: &[impl AsRef<str>]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known.as_ref()))
}

/// All known languages. If two of them have the same extension, the earlier one is used.
#[derive(Clone, Debug, Default)]
pub struct Languages(pub Vec<Language>);

impl Languages {
    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// The language of a source file. An exact match of letter case wins: `.C` is C++, and `.c` is C.
    pub fn for_file(&self, file: &Path) -> Option<&Language> {
        let extension = file.extension()?.to_str()?.to_owned();
        let candidates = || self.0.iter().filter(|language| language.manifest.is_none());
        candidates()
            .find(|language| language.extensions.contains(&extension))
            .or_else(|| candidates().find(|language| language.is_source(file)))
    }

    /// Whether `file` shows, merely by being there, that a folder holds some other program.
    pub fn marks_a_program(&self, file: &Path) -> bool {
        self.for_file(file)
            .is_some_and(|language| !language.is_recent)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|language| language.name.as_str())
    }
}
