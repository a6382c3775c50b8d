//! Reads `[languages.<name>]` tables, the built-in ones and the user's alike.

use std::str::FromStr;

use serde::Deserialize;

use super::reader::{Entry, Reader};
use crate::load::SmallTextFile;
use crate::model::{Language, Languages, Program, Size, nearest};

pub const KEYS: &[&str] = &[
    "extensions",
    "headers",
    "imports",
    "manifest",
    "runs_code",
    "compile",
    "run",
    "flags",
    "dialects",
    "sanitize_flags",
    "env",
    "locate",
    "needs",
    "reads",
    "probe",
    "template",
    "install",
    "time_multiplier",
    "extra_memory",
];

pub fn built_in() -> SmallTextFile {
    SmallTextFile {
        path: "languages.toml".into(),
        source: include_str!("languages.toml").to_owned(),
    }
}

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
struct Extra(Size);

impl FromStr for Extra {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == ' ') {
            "0" => Ok(Self(Size(0))),
            _ => text.parse().map(Self),
        }
    }
}

impl Reader<'_> {
    /// A table that sets `extensions` takes them from the languages that were there.
    pub fn languages(&mut self, entry: Entry, languages: &mut Languages) {
        let mut first = Vec::new();
        for entry in self.table(entry) {
            let (name, span) = (entry.key.clone(), entry.key_span.clone());
            let position = languages
                .0
                .iter()
                .position(|language| language.name == name);
            let mut language = position.map_or_else(
                || Language {
                    name: name.clone(),
                    ..Language::default()
                },
                |at| languages.0.remove(at),
            );
            let errors = self.errors.len();
            let keys = self.table(entry);
            let claims = keys.iter().any(|entry| entry.key == "extensions");
            keys.into_iter()
                .for_each(|entry| self.language_key(entry, &mut language));

            if self.errors.len() == errors
                && (language.extensions.is_empty() && !language.runs_code
                    || language.run.is_empty())
            {
                let known: Vec<&str> = languages.names().collect();
                let help = match nearest(&name, &known) {
                    _ if position.is_some() => "give both, or remove the empty one".to_owned(),
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("the built-in languages are {}", known.join(", ")),
                };
                self.report(
                    span,
                    format!("the language `{name}` needs `extensions` and `run`"),
                    Some(&help),
                );
            }
            match position {
                Some(at) if !claims => languages.0.insert(at, language),
                _ => first.push(language),
            }
        }
        languages.0.splice(..0, first);
    }

    fn language_key(&mut self, entry: Entry, language: &mut Language) {
        let bare = |extensions: Vec<String>| {
            extensions
                .iter()
                .map(|one| one.trim_start_matches('.').to_owned())
                .collect()
        };
        match entry.key.as_str() {
            "extensions" => language.extensions = bare(self.words(entry)),
            "headers" => language.headers = bare(self.words(entry)),
            "imports" => language.imports = self.words(entry),
            "compile" => language.compile = self.words(entry),
            "run" => language.run = self.words(entry),
            "flags" => language.flags = self.words(entry),
            "sanitize_flags" => language.sanitize_flags = self.words(entry),
            "dialects" => language.dialects = self.words(entry),
            "locate" => language.locate = self.words(entry),
            "needs" => language.needs = self.words(entry),
            "reads" => language.reads = self.words(entry),
            "manifest" => language.manifest = self.typed(entry, "a file name in quotes"),
            "runs_code" => language.runs_code = self.switch(entry).unwrap_or_default(),
            "probe" => language.probe = self.typed(entry, "text in quotes"),
            "template" => language.template = self.typed(entry, "text in quotes"),
            "install" => language.install = self.typed(entry, "text in quotes"),
            "time_multiplier" => {
                language.allowance.time_multiplier =
                    self.parsed(entry).map_or(1.0, |Multiplier(factor)| factor)
            }
            "extra_memory" => {
                language.allowance.extra_memory =
                    self.parsed(entry).map_or(Size(0), |Extra(size)| size)
            }
            "env" => {
                for entry in self.table(entry) {
                    let name = entry.key.clone();
                    language.env.extend(
                        self.typed(entry, "text in quotes")
                            .map(|value| (name, value)),
                    );
                }
            }
            _ => self.unknown(&entry, KEYS),
        }
    }

    /// A list, or a line that is split as a shell would split it.
    fn words(&mut self, entry: Entry) -> Vec<String> {
        let (key, span) = (entry.key.clone(), entry.value.span());
        let words = match self.typed(entry, "text in quotes, or a list of words") {
            Some(Words::List(words)) => Some(words),
            Some(Words::Line(line)) => shlex::split(&line),
            None => return Vec::new(),
        };
        let Some(words) = words else {
            self.report(
                span,
                format!("`{key}` has a quote that is never closed"),
                None,
            );
            return Vec::new();
        };
        let known = [&Language::PLACEHOLDERS[..], &Program::LIMIT_PLACEHOLDERS].concat();
        let pieces = words.iter().flat_map(|word| word.split_inclusive('}'));
        let mut placeholders = pieces.filter_map(|piece| {
            let at = piece.rfind('{').filter(|&at| !piece[..at].ends_with('$'))?;
            let name = piece[at + 1..].strip_suffix('}')?;
            (!name.is_empty()
                && name
                    .chars()
                    .all(|letter| letter.is_ascii_lowercase() || letter == '_'))
            .then(|| &piece[at..])
        });
        if let Some(unknown) = placeholders.find(|placeholder| !known.contains(placeholder)) {
            let help = format!("the placeholders are {}", known.join(", "));
            self.report(
                span,
                format!("unknown placeholder `{unknown}`"),
                Some(&help),
            );
        }
        words
    }
}
