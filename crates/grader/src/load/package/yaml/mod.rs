//! Typed access to the values in a package's YAML files. Each error points at its place in the file.

mod tree;

use std::path::Path;

use self::tree::{Node, Value};
use super::package_dir::is_present;
use crate::load::SmallTextFile;
use crate::model::{Diagnostic, suggest_or_list};

/// A map with more unknown keys than this is refused.
const MAX_UNKNOWN_KEYS: usize = 100;

#[derive(Default)]
pub struct Document {
    file: SmallTextFile,
    root: Node,
}

/// A value in a document. It may be absent, and a null counts as absent.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    file: &'a SmallTextFile,
    key: &'a str,
    node: Option<&'a Node>,
}

impl Document {
    /// Replaces each of the `constants` before parsing. A file that does not exist reads as empty.
    pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Self, Diagnostic> {
        if !is_present(path) {
            return Ok(Self::default());
        }
        let mut file = SmallTextFile::read(path)?;
        for (name, value) in constants {
            file.source = file.source.replace(name, value);
        }
        match tree::parse(&file.source) {
            Ok(root) => Ok(Self { file, root }),
            Err((offset, message)) => Err(error_at(&file, offset, message)),
        }
    }

    pub fn top(&self) -> Field<'_> {
        Field::new(&self.file, "the file", Some(&self.root))
    }
}

fn error_at(file: &SmallTextFile, char_offset: usize, message: String) -> Diagnostic {
    let found = file.source.char_indices().nth(char_offset);
    let start = found.map_or(file.source.len(), |(start, _)| start);
    file.error(start..start + 1, message)
}

impl<'a> Field<'a> {
    fn new(file: &'a SmallTextFile, key: &'a str, node: Option<&'a Node>) -> Self {
        let node = node.filter(|node| !matches!(node.value, Value::Null));
        Self { file, key, node }
    }

    fn value(self) -> &'a Value {
        self.node.map_or(&Value::Null, |node| &node.value)
    }

    pub fn exists(self) -> bool {
        self.node.is_some()
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn is_map(self) -> bool {
        matches!(self.value(), Value::Map(_))
    }

    /// Whether this is a whole number with no quotes around it.
    pub fn is_plain_integer(self) -> bool {
        let is_plain = self.node.is_some_and(|node| !node.is_quoted);
        is_plain && matches!(self.value(), Value::Text(text) if text.parse::<i64>().is_ok())
    }

    /// An error at this value. `why` completes a sentence that starts with the key.
    pub fn error(self, why: &str) -> Diagnostic {
        let offset = self.node.map_or(0, |node| node.offset);
        error_at(self.file, offset, format!("`{}` {why}", self.key))
    }

    /// The entries of a map, starting with those that `<<` merges into it. An absent map has none.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>, Diagnostic> {
        let items = match self.value() {
            Value::Null => return Ok(Vec::new()),
            Value::Map(items) => items,
            _ => return Err(self.error("must be lines of `key: value`")),
        };
        let field = |key, node| Self::new(self.file, key, Some(node));
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for [key, value] in items.as_chunks().0 {
            match field("a key", key).text()?.unwrap_or_default() {
                "<<" => merged.extend(field("<<", value).entries()?),
                key => own.push((key, field(key, value))),
            }
        }
        merged.extend(own);
        Ok(merged)
    }

    /// The value of `key` in a map. If the key is repeated, the last value counts.
    pub fn get(self, key: &'a str) -> Result<Self, Diagnostic> {
        let found = self.entries()?.into_iter().rfind(|(name, _)| *name == key);
        Ok(found.map_or(Self::new(self.file, key, None), |(_, field)| field))
    }

    /// Each key that is not one of `known`, with a diagnostic that points at it.
    pub fn unknown_keys(self, known: &[&str]) -> Result<Vec<(&'a str, Diagnostic)>, Diagnostic> {
        let mut unknown = self.entries()?;
        unknown.retain(|(key, field)| field.exists() && !known.contains(key));
        if unknown.len() > MAX_UNKNOWN_KEYS {
            return Err(self.error(&format!("has more than {MAX_UNKNOWN_KEYS} unknown keys")));
        }
        let describe = |(key, field): (&'a str, Self)| {
            let error = field.error("is not a key that the format has here");
            (key, error.help(suggest_or_list(key, known, "keys here")))
        };
        Ok(unknown.into_iter().map(describe).collect())
    }

    pub fn allow_only(self, known: &[&str]) -> Result<(), Diagnostic> {
        let first = self.unknown_keys(known)?.into_iter().next();
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Fails if the map has any of `keys`. `why` completes a sentence that starts with the key.
    pub fn forbid(self, keys: &[&str], why: &str) -> Result<(), Diagnostic> {
        let mut entries = self.entries()?.into_iter();
        let found = entries.find(|(key, field)| field.exists() && keys.contains(key));
        found.map_or(Ok(()), |(_, field)| Err(field.error(why)))
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn items(self) -> Vec<Self> {
        let field = |item| Self::new(self.file, self.key, Some(item));
        match self.value() {
            Value::Null => Vec::new(),
            Value::List(items) => items.iter().map(field).collect(),
            _ => vec![self],
        }
    }

    pub fn text(self) -> Result<Option<&'a str>, Diagnostic> {
        match self.value() {
            Value::Null => Ok(None),
            Value::Text(text) => Ok(Some(text)),
            _ => Err(self.error("must be a single value")),
        }
    }

    /// The items of a list, or the words of a text.
    pub fn words(self) -> Result<Vec<String>, Diagnostic> {
        if let Value::Text(text) = self.value() {
            return Ok(text.split_whitespace().map(str::to_owned).collect());
        }
        let word = |item: Self| Ok(item.text()?.unwrap_or_default().to_owned());
        self.items().into_iter().map(word).collect()
    }

    pub fn number(self, min: f64, max: f64) -> Result<Option<f64>, Diagnostic> {
        match self.text()?.map(|text| text.trim().parse()) {
            None => Ok(None),
            Some(Ok(number)) if (min..=max).contains(&number) => Ok(Some(number)),
            Some(_) => Err(self.error(&format!("must be a number from {min} to {max}"))),
        }
    }

    /// Each item of a list as a number. A null item gives `None`.
    pub fn numbers(self, min: f64, max: f64) -> Result<Vec<Option<f64>>, Diagnostic> {
        let items = self.items().into_iter();
        items.map(|item| item.number(min, max)).collect()
    }

    pub fn boolean(self) -> Result<Option<bool>, Diagnostic> {
        self.choice(&[
            ("true", true),
            ("yes", true),
            ("1", true),
            ("false", false),
            ("no", false),
            ("0", false),
        ])
    }

    /// The value whose name the text is, in any letter case.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<Option<T>, Diagnostic> {
        let Some(text) = self.text()? else {
            return Ok(None);
        };
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        match names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text))
        {
            Some(index) => Ok(Some(choices[index].1)),
            None => Err(self.error(&format!("must be one of {}", names.join(", ")))),
        }
    }
}

#[cfg(test)]
impl Document {
    pub fn of_text(source: &str) -> Self {
        Self {
            file: SmallTextFile {
                source: source.to_owned(),
                ..SmallTextFile::default()
            },
            root: tree::parse(source).unwrap(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Document;

    #[test]
    fn own_keys_beat_merged_ones_and_null_is_absent() {
        for (source, expected) in [
            ("k: 007", Some("007")),
            ("k: 1\nk: 2", Some("2")),
            ("k: 1\n<<: {k: 2}", Some("1")),
            ("base: &b {k: 2}\n<<: *b", Some("2")),
            ("k: null", None),
            ("k: 'null'", Some("null")),
            ("", None),
        ] {
            let document = Document::of_text(source);
            let text = document.top().get("k").unwrap().text().unwrap();
            assert_eq!(text, expected, "{source}");
        }
    }

    #[test]
    fn an_error_points_at_the_value_even_after_wide_chars() {
        let document = Document::of_text("name: ñandú\nk: x\n");
        let error = document.top().get("k").unwrap().number(0.0, 1.0);
        let place = error.unwrap_err().place.unwrap();
        assert_eq!((place.line, place.span), (2, 3..4));
    }
}
