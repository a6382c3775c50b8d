//! Reads `grader.toml`, and reports all of its mistakes at once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::Settings;
use crate::model::{Diagnostic, Place, Scoring, Size, encoding, nearest, text};

const LARGEST_FILE: Size = Size::mib(1);
pub const MOST_ERRORS: usize = 100;
const MOST_POINTS: f64 = 1e9;

const TOP_KEYS: &[&str] = &["defaults", "problems"];
const PROBLEM_KEYS: &[&str] = &["title", "solutions", "skip", "suites"];
const SUITE_KEYS: &[&str] = &["points", "scoring"];
const SETTING_KEYS: &[&str] = &[
    "time_limit",
    "wall_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "tolerance",
    "ignore_case",
    "raw",
];

#[derive(Debug)]
pub struct Config {
    pub file: ConfigFile,
    pub defaults: Settings,
    pub problems: BTreeMap<String, ProblemTable>,
}

#[derive(Debug, Default)]
pub struct ProblemTable {
    /// Where the file names it.
    pub span: Range<usize>,
    pub title: Option<String>,
    pub solutions: Option<Vec<Spanned<String>>>,
    pub skip: bool,
    pub settings: Settings,
    pub suites: BTreeMap<String, SuiteTable>,
}

#[derive(Debug, Default)]
pub struct SuiteTable {
    pub span: Range<usize>,
    pub points: f64,
    pub scoring: Scoring,
    pub settings: Settings,
}

#[derive(Debug)]
pub struct ConfigFile {
    path: PathBuf,
    source: String,
}

impl ConfigFile {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let error = |message: String| Diagnostic::new(message).path(path);
        let bytes = read_bounded(path).map_err(|cause| {
            error(format!("cannot read this file: {}", text::reason(&cause)))
                .help("make it a readable text file; it may be empty")
        })?;
        if bytes.len() as u64 > LARGEST_FILE.0 {
            return Err(error(format!("the file is larger than {LARGEST_FILE}"))
                .help("it needs only what differs from the defaults"));
        }
        match String::from_utf8(encoding::clean(&bytes)) {
            Ok(source) => Ok(Self {
                path: path.to_owned(),
                source,
            }),
            Err(cause) => {
                let at = cause.utf8_error().valid_up_to();
                let source = String::from_utf8_lossy(cause.as_bytes());
                Err(error("the text is not UTF-8".to_owned())
                    .place(Place::of(&source, at..at + 1))
                    .help("save the file with the encoding UTF-8"))
            }
        }
    }

    /// An error that points at the bytes `span` of the file.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message)
            .path(&self.path)
            .place(Place::of(&self.source, span))
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST_FILE.0 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let file = ConfigFile::read(path).map_err(|error| vec![error])?;
        let document = DeTable::parse(&file.source).map_err(|cause| {
            let span = cause.span().unwrap_or_default();
            let error = file.error(span, format!("invalid TOML: {}", cause.message()));
            vec![error.help(r#"a line is `[table]` or `key = value`, with text in straight quotes: time_limit = "2s""#)]
        })?;
        let mut reader = Reader {
            file: &file,
            errors: Vec::new(),
        };
        let mut defaults = Settings::default();
        let mut problems = BTreeMap::new();
        for entry in entries(document.into_inner()) {
            match entry.key.as_str() {
                "defaults" => {
                    for entry in reader.table(entry) {
                        reader.setting(entry, &mut defaults, &[]);
                    }
                }
                "problems" => {
                    for entry in reader.table(entry) {
                        problems.insert(entry.key.clone(), reader.problem(entry));
                    }
                }
                _ => reader.unknown(&entry, TOP_KEYS),
            }
        }
        if !reader.errors.is_empty() {
            return Err(reader.errors);
        }
        Ok(Self {
            file,
            defaults,
            problems,
        })
    }
}

struct Entry<'a> {
    key: String,
    key_span: Range<usize>,
    value: Spanned<DeValue<'a>>,
}

/// A table's entries, in the file's order.
fn entries(table: DeTable<'_>) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = table
        .into_iter()
        .map(|(key, value)| Entry {
            key_span: key.span(),
            key: key.into_inner().into_owned(),
            value,
        })
        .collect();
    entries.sort_by_key(|entry| entry.key_span.start);
    entries
}

/// A value that may be written with or without quotes.
#[derive(Deserialize)]
#[serde(untagged)]
enum Scalar {
    Text(String),
    Number(f64),
}

struct Points(f64);

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse::<f64>() {
            Ok(points) if (0.0..=MOST_POINTS).contains(&points) => Ok(Self(points.abs())),
            _ => Err(format!("must be a number from 0 to {MOST_POINTS:e}")),
        }
    }
}

struct Reader<'a> {
    file: &'a ConfigFile,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn problem(&mut self, entry: Entry) -> ProblemTable {
        let mut table = ProblemTable {
            span: entry.key_span.clone(),
            ..ProblemTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "title" => table.title = self.typed(entry, "text in quotes"),
                "skip" => table.skip = self.switch(entry).unwrap_or_default(),
                "solutions" => {
                    table.solutions = self.typed(entry, r#"a list, such as ["crates/mine"]"#);
                }
                "suites" => {
                    for entry in self.table(entry) {
                        table.suites.insert(entry.key.clone(), self.suite(entry));
                    }
                }
                _ => self.setting(entry, &mut table.settings, PROBLEM_KEYS),
            }
        }
        table
    }

    fn suite(&mut self, entry: Entry) -> SuiteTable {
        let mut table = SuiteTable {
            span: entry.key_span.clone(),
            ..SuiteTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "points" => table.points = self.parsed(entry).map_or(0.0, |Points(n)| n),
                "scoring" => table.scoring = self.parsed(entry).unwrap_or_default(),
                _ => self.setting(entry, &mut table.settings, SUITE_KEYS),
            }
        }
        table
    }

    /// Reads one of the keys that every table takes. `own_keys` are the table's others.
    fn setting(&mut self, entry: Entry, settings: &mut Settings, own_keys: &[&str]) {
        match entry.key.as_str() {
            "time_limit" => settings.time_limit = self.parsed(entry),
            "wall_limit" => settings.wall_limit = self.parsed(entry),
            "memory_limit" => settings.memory_limit = self.parsed(entry),
            "output_limit" => settings.output_limit = self.parsed(entry),
            "compare" => settings.compare = self.parsed(entry),
            "tolerance" => settings.tolerance = self.parsed(entry),
            "ignore_case" => settings.ignore_case = self.switch(entry),
            "raw" => settings.raw = self.switch(entry),
            _ => self.unknown(&entry, &[own_keys, SETTING_KEYS].concat()),
        }
    }

    fn unknown(&mut self, entry: &Entry, known: &[&str]) {
        let key = entry.key.as_str();
        let home = [
            (SETTING_KEYS, "[defaults]"),
            (PROBLEM_KEYS, "[problems.<id>]"),
            (SUITE_KEYS, "[problems.<id>.suites.<name>]"),
        ]
        .into_iter()
        .find(|(keys, _)| keys.contains(&key));
        let help = match (home, nearest(key, known)) {
            (Some((_, table)), _) => format!("it belongs under {table}"),
            (None, Some(name)) => format!("did you mean `{name}`?"),
            (None, None) => format!("the keys here are {}", known.join(", ")),
        };
        self.report(
            entry.key_span.clone(),
            format!("unknown key `{key}`"),
            Some(&help),
        );
    }

    fn table<'a>(&mut self, entry: Entry<'a>) -> Vec<Entry<'a>> {
        if let DeValue::Table(table) = entry.value.into_inner() {
            return entries(table);
        }
        let message = format!("`{}` must be a table", entry.key);
        let help = "tables are [defaults], [problems.<id>] and [problems.<id>.suites.<name>]";
        self.report(entry.key_span, message, Some(help));
        Vec::new()
    }

    fn switch(&mut self, entry: Entry) -> Option<bool> {
        self.typed(entry, "true or false, with no quotes")
    }

    fn typed<'a, T: Deserialize<'a>>(&mut self, entry: Entry<'a>, kind: &str) -> Option<T> {
        let span = entry.value.span();
        let value = T::deserialize(ValueDeserializer::from(entry.value));
        if value.is_err() {
            self.report(span, format!("`{}` must be {kind}", entry.key), None);
        }
        value.ok()
    }

    /// Reads a value by the same rules as the flag of that name.
    fn parsed<T: FromStr<Err = String>>(&mut self, entry: Entry) -> Option<T> {
        let span = entry.value.span();
        let text = match Scalar::deserialize(ValueDeserializer::from(entry.value)) {
            Ok(Scalar::Text(text)) => text,
            Ok(Scalar::Number(number)) => number.to_string(),
            // No type reads this, so each gives its own advice.
            Err(_) => String::new(),
        };
        text.parse()
            .map_err(|advice: String| {
                let (problem, fix) = advice.split_once("; ").unzip();
                let message = format!("`{}` {}", entry.key, problem.unwrap_or(&advice));
                self.report(span, message, fix);
            })
            .ok()
    }

    fn report(&mut self, span: Range<usize>, message: String, help: Option<&str>) {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(Diagnostic {
                help: help.map(str::to_owned),
                ..self.file.error(span, message)
            });
        }
    }
}
