//! Reads TOML values one by one, and notes each mistake with its place.

use std::ops::Range;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::MAX_ERRORS;
use crate::load::SmallTextFile;
use crate::model::Diagnostic;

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
    /// The entries at the top of the file.
    pub fn document(&mut self) -> Vec<Entry<'f>> {
        match DeTable::parse(&self.file.source) {
            Ok(document) => entries(document.into_inner()),
            Err(cause) => {
                let help = r#"a line is `[table]` or `key = value`, with text in straight quotes: time_limit = "2s""#;
                self.report(
                    cause.span().unwrap_or_default(),
                    format!("invalid TOML: {}", cause.message()),
                    Some(help),
                );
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

    pub fn switch(&mut self, entry: Entry) -> Option<bool> {
        self.typed(entry, "true or false, with no quotes")
    }

    pub fn typed<'a, T: Deserialize<'a>>(&mut self, entry: Entry<'a>, kind: &str) -> Option<T> {
        let span = entry.value.span();
        let value = T::deserialize(ValueDeserializer::from(entry.value));
        if value.is_err() {
            self.report(span, format!("`{}` must be {kind}", entry.key), None);
        }
        value.ok()
    }

    /// Reads a value by the same rules as the flag of that name.
    pub fn parsed<T: FromStr<Err = String>>(&mut self, entry: Entry) -> Option<T> {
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

    pub fn report(&mut self, span: Range<usize>, message: String, help: Option<&str>) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(Diagnostic {
                help: help.map(str::to_owned),
                ..self.file.error(span, message)
            });
        }
    }
}
