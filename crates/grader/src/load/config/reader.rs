//! Reads TOML values one by one, and notes each mistake with its place.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::keys;
use crate::load::SmallTextFile;
use crate::model::Diagnostic;
use crate::support::home;

/// At most this many mistakes of one kind are reported.
pub const MAX_ERRORS: usize = 100;

pub struct Entry<'a> {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Spanned<DeValue<'a>>,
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

pub struct Reader<'a> {
    pub file: &'a SmallTextFile,
    pub errors: Vec<Diagnostic>,
}

impl<'f> Reader<'f> {
    pub fn new(file: &'f SmallTextFile) -> Self {
        Self {
            file,
            errors: Vec::new(),
        }
    }

    /// Fails with all the mistakes, if there are any.
    pub fn finish(self) -> Result<(), Vec<Diagnostic>> {
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(self.errors)
        }
    }

    /// The path that `name` stands for in this file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.file.path.with_file_name("").join(home::expand(name))
    }

    /// The entries at the top of the file.
    pub fn document(&mut self) -> Vec<Entry<'f>> {
        match DeTable::parse(&self.file.source) {
            Ok(document) => entries(document.into_inner()),
            Err(cause) => {
                let help = r#"a line is `[table]` or `key = value`, with text in straight quotes: time_limit = "2s""#;
                let message = format!("invalid TOML: {}", cause.message());
                self.report(cause.span().unwrap_or_default(), message, Some(help));
                Vec::new()
            }
        }
    }

    pub fn table<'a>(&mut self, entry: Entry<'a>) -> Vec<Entry<'a>> {
        if let DeValue::Table(table) = entry.value.into_inner() {
            return entries(table);
        }
        let message = format!("`{}` must be a table", entry.key);
        let help = "tables are [defaults], [problems.<id>], [problems.<id>.suites.<name>] and [languages.<name>]";
        self.report(entry.key_span, message, Some(help));
        Vec::new()
    }

    pub fn boolean(&mut self, entry: Entry) -> Option<bool> {
        self.typed(entry, "true or false, with no quotes")
    }

    /// Reads a value of the type `T`. `kind` describes that type, for the error.
    pub fn typed<'a, T: Deserialize<'a>>(&mut self, entry: Entry<'a>, kind: &str) -> Option<T> {
        let span = entry.value.span();
        let value = T::deserialize(ValueDeserializer::from(entry.value));
        if value.is_err() {
            self.report(span, format!("`{}` must be {kind}", entry.key), None);
        }
        value.ok()
    }

    /// Reads a value by the same rules as the flag of that name. `T` must give its errors in the
    /// form "must be …" or "must be …; FIX".
    pub fn parsed<T: FromStr<Err = String>>(&mut self, entry: Entry) -> Option<T> {
        let span = entry.value.span();
        let text = match Scalar::deserialize(ValueDeserializer::from(entry.value)) {
            Ok(Scalar::Text(text)) => text,
            Ok(Scalar::Number(number)) => number.to_string(),
            // No type parses the empty string, so each type gives its own error.
            Err(_) => String::new(),
        };
        let value = text.parse::<T>();
        if let Err(error) = &value {
            let (rule, fix) = error.split_once("; ").unzip();
            let message = format!("`{}` {}", entry.key, rule.unwrap_or(error));
            self.report(span, message, fix);
        }
        value.ok()
    }

    pub fn report_unknown(&mut self, entry: &Entry, known: &[&str]) {
        let help = keys::help_for_unknown(&entry.key, known);
        let message = format!("unknown key `{}`", entry.key);
        self.report(entry.key_span.clone(), message, Some(&help));
    }

    pub fn report(&mut self, span: Range<usize>, message: String, help: Option<&str>) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(Diagnostic {
                help: help.map(str::to_owned),
                ..self.file.error(span, message)
            });
        }
    }
}
