//! Reads `[languages.<name>]` tables, the built-in ones and the user's alike.

use std::str::FromStr;

use serde::Deserialize;

use super::keys;
use super::reader::{Entry, Reader};
use crate::load::SmallTextFile;
use crate::model::{Language, Languages, Program, Size, Template, suggest_or_list};
use crate::support::home;

/// The built-in languages that the first release did not have.
const RECENT: [&str; 5] = ["checktestdata", "csharp", "kotlin", "mono", "pyctd"];
/// The built-in languages that need no extension, because the loaders choose them for a validator.
const FOR_VALIDATORS: [&str; 2] = [Language::CHECKTESTDATA, "pyctd"];

/// Marks those of the built-in `languages` that are recent.
pub fn mark_recent(languages: &mut Languages) {
    for language in &mut languages.0 {
        language.is_recent = RECENT.contains(&language.name.as_str());
    }
}

/// The changes that a system needs, by its name in `env::consts::OS`.
const FOR_SYSTEMS: [(&str, &str); 2] = [
    ("macos", include_str!("languages.macos.toml")),
    ("windows", include_str!("languages.windows.toml")),
];

/// The built-in languages, and then the changes to them on `system`.
pub fn built_in(system: &str) -> impl Iterator<Item = SmallTextFile> {
    let changes = FOR_SYSTEMS
        .into_iter()
        .filter(move |(name, _)| *name == system);
    let sources = [include_str!("languages.toml")].into_iter();
    sources
        .chain(changes.map(|(_, source)| source))
        .map(|source| SmallTextFile {
            path: "languages.toml".into(),
            source: source.to_owned(),
        })
}

/// A command or a list, as it may be written.
#[derive(Deserialize)]
#[serde(untagged)]
enum Words {
    Line(String),
    List(Vec<String>),
}

struct Multiplier(f64);

impl FromStr for Multiplier {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse::<f64>() {
            Ok(factor) if (0.01..=100.0).contains(&factor) => Ok(Self(factor)),
            _ => Err("must be a number from 0.01 to 100".to_owned()),
        }
    }
}

/// A size that may be zero.
struct ExtraMemory(Size);

impl FromStr for ExtraMemory {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim_end_matches(|char: char| char.is_alphabetic() || char == ' ') {
            "0" => Ok(Self(Size(0))),
            _ => text.parse().map(Self),
        }
    }
}

impl Reader<'_> {
    /// Adds languages or changes them. One whose table sets `extensions` goes to the front of the
    /// list, so that it wins those extensions from the languages that were there.
    pub fn read_languages(&mut self, entry: Entry, languages: &mut Languages) {
        let mut front = Vec::new();
        for entry in self.table(entry) {
            let (name, span) = (entry.key.clone(), entry.key_span.clone());
            let position = languages.names().position(|known| known == name);
            let mut language = position.map_or_else(Language::default, |at| languages.0.remove(at));
            let errors_before = self.errors.len();
            let entries = self.table(entry);
            let sets = |key: &str| entries.iter().any(|entry| entry.key == key);
            let sets_extensions = sets("extensions");
            // Such a table is a whole definition, which the built-in keys would not fit.
            if language.is_recent && sets_extensions && sets("run") {
                language = Language::default();
            }
            language.name = name.clone();
            language.defines_stand_apart &= !sets("define");
            // A compiler that the user chose is used for every build.
            if sets("compile") {
                language.sanitize_compiler = None;
            }
            for entry in entries {
                self.read_language_key(entry, &mut language);
            }
            language.defines_stand_apart |= language.uses("{defines}");
            let has_no_files = language.extensions.is_empty()
                && !language.runs_code
                && !FOR_VALIDATORS.contains(&&*name);
            if self.errors.len() == errors_before && (has_no_files || language.run.is_empty()) {
                let known: Vec<&str> = languages.names().collect();
                let help = match position {
                    Some(_) => "neither key may be empty; give it a value, or remove it to use the built-in one".to_owned(),
                    None => suggest_or_list(&name, &known, "built-in languages"),
                };
                let message = format!("the language `{name}` needs `extensions` and `run`");
                self.report(span, message, Some(&help));
            }
            match position {
                Some(at) if !sets_extensions => languages.0.insert(at, language),
                _ => front.push(language),
            }
        }
        languages.0.splice(..0, front);
    }

    fn read_language_key(&mut self, entry: Entry, language: &mut Language) {
        let without_dots = |extensions: Vec<String>| {
            let without_dot = |extension: String| extension.trim_start_matches('.').to_owned();
            extensions.into_iter().map(without_dot).collect()
        };
        match entry.key.as_str() {
            "extensions" => language.extensions = without_dots(self.words(entry)),
            "headers" => language.headers = without_dots(self.words(entry)),
            "imports" => language.imports = self.words(entry),
            "compile" => language.compile = self.words(entry),
            "run" => language.run = self.words(entry),
            "include_variables" => language.include_variables = self.words(entry),
            "flags" => {
                language.flags = self.words(entry);
                language.flags_base = self.file.path.with_file_name("");
            }
            "sanitize_flags" => language.sanitize_flags = self.words(entry),
            "sanitize_compiler" => language.sanitize_compiler = self.typed(entry, "text in quotes"),
            "define" => language.define = self.typed(entry, "text in quotes"),
            "define_value" => language.define_value = self.typed(entry, "text in quotes"),
            "debug_flags" => language.debug_flags = self.words(entry),
            "dialects" => language.dialects = self.words(entry),
            "precompiled_header" => {
                language.precompiled_header = self.typed(entry, "a header's name in quotes")
            }
            "version" => language.version = self.words(entry),
            "fallback" => language.fallback = self.typed(entry, "a language's name in quotes"),
            "locate" => language.locate = self.words(entry),
            "needs" => language.needs = self.words(entry),
            "reads" => language.reads = self.words(entry),
            "manifest" => language.manifest = self.typed(entry, "a file name in quotes"),
            "runs_code" => language.runs_code = self.boolean(entry).unwrap_or_default(),
            "flushes_lines" => language.flushes_lines = self.boolean(entry).unwrap_or_default(),
            "probe" => language.probe = self.typed(entry, "text in quotes"),
            "template" => {
                language.template = self.typed(entry, "text in quotes").map(Template::Text)
            }
            "template_file" => {
                let name: Option<String> = self.typed(entry, "a path in quotes");
                language.template = name.map(|name| Template::File(self.path(&name)));
            }
            "install" => language.install = self.typed(entry, "text in quotes"),
            "time_multiplier" => {
                language.allowance.time_multiplier =
                    self.parsed(entry).map_or(1.0, |Multiplier(factor)| factor)
            }
            "extra_memory" => {
                language.allowance.extra_memory =
                    self.parsed(entry).map_or(Size(0), |ExtraMemory(size)| size)
            }
            "dialect_signs" => language.dialect_signs.extend(self.lists(entry)),
            "older_dialects" => language.older_dialects.extend(self.lists(entry)),
            "env" => {
                for entry in self.table(entry) {
                    let name = entry.key.clone();
                    if let Some(value) = self.typed::<String>(entry, "text in quotes") {
                        language.env.insert(name, home::expand_word(&value));
                    }
                }
            }
            _ => self.report_unknown(&entry, keys::LANGUAGE),
        }
    }

    /// Reads a table whose values are lists.
    fn lists(&mut self, entry: Entry) -> Vec<(String, Vec<String>)> {
        let entries = self.table(entry).into_iter();
        Vec::from_iter(entries.map(|entry| (entry.key.clone(), self.words(entry))))
    }

    /// Reads a list, or a line that is split as a shell would split it.
    fn words(&mut self, entry: Entry) -> Vec<String> {
        let (key, span) = (entry.key.clone(), entry.value.span());
        let words = match self.typed(entry, "text in quotes, or a list of words") {
            Some(Words::List(words)) => words,
            Some(Words::Line(line)) => shlex::split(&line).unwrap_or_else(|| {
                let message = format!("`{key}` has a quote that is never closed");
                self.report(span.clone(), message, None);
                Vec::new()
            }),
            None => Vec::new(),
        };
        let known = [&Language::PLACEHOLDERS[..], &Program::LIMIT_PLACEHOLDERS].concat();
        let used = Vec::from_iter(words.iter().flat_map(|word| placeholders(word)));
        if let Some(unknown) = used.iter().find(|name| !known.contains(name)) {
            let message = format!("unknown placeholder `{unknown}`");
            let help = format!("the placeholders are {}", known.join(", "));
            self.report(span, message, Some(&help));
        }
        words.iter().map(|word| home::expand_word(word)).collect()
    }
}

/// Each `{lower_case_name}` in `word`. A shell's `${name}` is not a placeholder.
fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive('}').filter_map(|piece| {
        let (before, placeholder) = piece.split_at(piece.rfind('{')?);
        let name = placeholder[1..].strip_suffix('}')?;
        let is_name = name.chars().all(|char| matches!(char, 'a'..='z' | '_'));
        (is_name && !name.is_empty() && !before.ends_with('$')).then_some(placeholder)
    })
}

#[cfg(test)]
mod tests {
    use crate::load::SmallTextFile;
    use crate::load::config::Config;
    use crate::model::Languages;

    /// The languages on `system`, with the user's `settings`.
    fn languages_on(system: &str, settings: &str) -> Languages {
        let own = SmallTextFile {
            path: "grader.toml".into(),
            source: settings.to_owned(),
        };
        let mut config = Config::default();
        for file in super::built_in(system).chain([own]) {
            config.add(&file).unwrap();
        }
        config.languages
    }

    #[test]
    fn each_system_has_the_same_languages_in_the_same_order() {
        let usual = languages_on("linux", "");
        for (system, _) in super::FOR_SYSTEMS {
            assert!(
                languages_on(system, "").names().eq(usual.names()),
                "{system}"
            );
        }
    }

    #[test]
    fn macos_adds_a_compiler_and_a_stack_to_the_usual_commands() {
        let (usual, mac) = (languages_on("linux", ""), languages_on("macos", ""));
        for (name, preferred) in [("c", "gcc-*|"), ("cpp", "g++-*|"), ("rust", "")] {
            let mut expected = usual.named(name).unwrap().compile.clone();
            expected[0].insert_str(0, preferred);
            let mut words = mac.named(name).unwrap().compile.clone();
            words.retain(|word| !word.ends_with("-Wl,-stack_size,0x20000000"));
            assert_eq!(words, expected);
            assert_eq!(mac.named(name).unwrap().compile.len(), words.len() + 1);
        }
    }

    #[test]
    fn the_users_own_compiler_is_also_used_for_the_sanitizers() {
        let settings = "languages.c.flags = '-O1'\nlanguages.cpp.compile = 'g++-15 {sources}'";
        let mac = languages_on("macos", settings);
        assert!(mac.named("c").unwrap().sanitize_compiler.is_some());
        assert!(mac.named("cpp").unwrap().sanitize_compiler.is_none());
    }

    #[test]
    fn only_a_lower_case_name_in_braces_is_a_placeholder() {
        for (word, expected) in [
            ("-o{out}/{main_class}", "{out} {main_class}"),
            ("${home}", ""),
            ("{} {A} {a b} {open", ""),
            ("{{inner}}", "{inner}"),
        ] {
            assert_eq!(
                Vec::from_iter(super::placeholders(word)).join(" "),
                expected
            );
        }
    }
}
