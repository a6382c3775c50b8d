//! Reads a package's YAML files within limits, and points into them on an error.

use std::collections::HashMap;
use std::path::Path;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::load::SmallTextFile;
use crate::model::{Diagnostic, nearest};

const MAX_NODES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// A map with more unknown keys than this is refused.
const MAX_UNKNOWN: usize = 100;

#[derive(Clone, Default)]
struct Node {
    value: Value,
    /// In letters from the file's start.
    at: usize,
}

#[derive(Clone, Default)]
enum Value {
    #[default]
    Null,
    Text(String),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

#[derive(Default)]
pub struct Document {
    file: SmallTextFile,
    root: Node,
}

/// A value of a document, which may be absent.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    file: &'a SmallTextFile,
    key: &'a str,
    node: Option<&'a Node>,
}

/// A list or a map that is being read.
struct Open {
    node: Node,
    anchor: usize,
    /// The counts of nodes and of aliases when it began.
    before: (usize, usize),
}

impl Document {
    /// A file that does not exist is empty.
    pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Self, Diagnostic> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let mut file = SmallTextFile::read(path)?;
        for (name, value) in constants {
            file.source = file.source.replace(name, value);
        }
        match parse(&file.source) {
            Ok(root) => Ok(Self { file, root }),
            Err((at, message)) => Err(error_at(&file, at, message)),
        }
    }

    pub fn top(&self) -> Field<'_> {
        Field {
            file: &self.file,
            key: "the file",
            node: Some(&self.root).filter(|node| !matches!(node.value, Value::Null)),
        }
    }
}

fn error_at(file: &SmallTextFile, letter: usize, message: String) -> Diagnostic {
    let at = file
        .source
        .char_indices()
        .nth(letter)
        .map_or(file.source.len(), |(at, _)| at);
    file.error(at..at + 1, message)
}

fn parse(source: &str) -> Result<Node, (usize, String)> {
    let mut parser = Parser::new_from_str(source);
    let mut open: Vec<Open> = Vec::new();
    // Each with its size; `None` if it holds an alias itself.
    let mut anchors: HashMap<usize, Option<(Node, usize)>> = HashMap::new();
    let (mut nodes, mut aliases) = (0, 0);
    while let Some(event) = parser.next_event() {
        let (event, span) = event.map_err(|cause| {
            (
                cause.marker().index(),
                format!("invalid YAML: {}", cause.info()),
            )
        })?;
        let (at, before) = (span.start.index(), (nodes, aliases));
        let begin = |value, anchor| Open {
            node: Node { value, at },
            anchor,
            before,
        };
        nodes += 1;
        let done = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let value = if matches!(event, Event::MappingStart(..)) {
                    Value::Map
                } else {
                    Value::List
                };
                open.push(begin(value(Vec::new()), anchor));
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop(),
            Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                if ["", "~", "null"].contains(&&*text) =>
            {
                Some(begin(Value::Null, anchor))
            }
            Event::Scalar(text, _, anchor, _) => {
                nodes += text.len() / 64;
                Some(begin(Value::Text(text.into_owned()), anchor))
            }
            Event::Alias(anchor) => {
                let Some(Some((node, size))) = anchors.get(&anchor) else {
                    return Err((at, "nested aliases are refused, since they can grow without bound; write the value out".to_owned()));
                };
                (nodes, aliases) = (nodes + size, aliases + 1);
                Some(begin(node.value.clone(), 0))
            }
            _ => None,
        };
        if nodes > MAX_NODES || open.len() > MAX_DEPTH {
            return Err((
                at,
                format!(
                    "the YAML has more than {MAX_NODES} values, or is nested more than {MAX_DEPTH} deep"
                ),
            ));
        }
        let Some(Open {
            node,
            anchor,
            before,
        }) = done
        else {
            continue;
        };
        if anchor > 0 {
            anchors.insert(
                anchor,
                (aliases == before.1).then(|| (node.clone(), nodes - before.0)),
            );
        }
        match open.last_mut().map(|outer| &mut outer.node.value) {
            Some(Value::List(items) | Value::Map(items)) => items.push(node),
            _ => return Ok(node),
        }
    }
    Ok(Node::default())
}

impl<'a> Field<'a> {
    pub fn exists(self) -> bool {
        self.node.is_some()
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn is_map(self) -> bool {
        self.node
            .is_some_and(|node| matches!(node.value, Value::Map(_)))
    }

    pub fn error(self, problem: &str) -> Diagnostic {
        error_at(
            self.file,
            self.node.map_or(0, |node| node.at),
            format!("`{}` {problem}", self.key),
        )
    }

    fn inner(self, key: &'a str, node: &'a Node) -> Self {
        Self {
            key,
            node: Some(node).filter(|node| !matches!(node.value, Value::Null)),
            ..self
        }
    }

    /// Those of a map, after the ones that `<<` brings; none if it is absent.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>, Diagnostic> {
        let items = match self.node.map(|node| &node.value) {
            None => return Ok(Vec::new()),
            Some(Value::Map(items)) => items,
            Some(_) => return Err(self.error("must be lines of `key: value`")),
        };
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for [key, value] in items.as_chunks().0 {
            match self.inner("a key", key).text()?.unwrap_or_default() {
                "<<" => merged.extend(self.inner("<<", value).entries()?),
                key => own.push((key, self.inner(key, value))),
            }
        }
        merged.extend(own);
        Ok(merged)
    }

    pub fn get(self, key: &'a str) -> Result<Self, Diagnostic> {
        let found = self.entries()?.into_iter().rfind(|(own, _)| *own == key);
        Ok(found.map_or(
            Self {
                key,
                node: None,
                ..self
            },
            |(_, field)| field,
        ))
    }

    /// Each key that is not one of `known`, with a diagnostic that points at it.
    pub fn unknown_keys(self, known: &[&str]) -> Result<Vec<(&'a str, Diagnostic)>, Diagnostic> {
        let unknown = self
            .entries()?
            .into_iter()
            .filter(|(key, field)| field.exists() && !known.contains(key));
        let describe = |(key, field): (&'a str, Self)| {
            let help = nearest(key, known).map_or_else(
                || format!("the keys here are {}", known.join(", ")),
                |near| format!("did you mean `{near}`?"),
            );
            (
                key,
                field
                    .error("is not a key that the format has here")
                    .help(help),
            )
        };
        let found: Vec<_> = unknown.take(MAX_UNKNOWN + 1).map(describe).collect();
        if found.len() > MAX_UNKNOWN {
            return Err(self.error(&format!("has more than {MAX_UNKNOWN} unknown keys")));
        }
        Ok(found)
    }

    /// Refuses any key but the `known` ones.
    pub fn only(self, known: &[&str]) -> Result<(), Diagnostic> {
        let first = self.unknown_keys(known)?.into_iter().next();
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Refuses these keys. `why` completes a sentence that starts with the key.
    pub fn refuse(self, keys: &[&str], why: &str) -> Result<(), Diagnostic> {
        let mut entries = self.entries()?.into_iter();
        let found = entries.find(|(key, field)| field.exists() && keys.contains(key));
        found.map_or(Ok(()), |(_, field)| Err(field.error(why)))
    }

    /// Those of a list; one value stands for a list of it.
    pub fn items(self) -> Vec<Self> {
        match self.node.map(|node| &node.value) {
            None => Vec::new(),
            Some(Value::List(items)) => items
                .iter()
                .map(|item| self.inner(self.key, item))
                .collect(),
            Some(_) => vec![self],
        }
    }

    pub fn text(self) -> Result<Option<&'a str>, Diagnostic> {
        match self.node.map(|node| &node.value) {
            None => Ok(None),
            Some(Value::Text(text)) => Ok(Some(text)),
            Some(_) => Err(self.error("must be a single value")),
        }
    }

    /// The items of a list, or the words of a text.
    pub fn words(self) -> Result<Vec<String>, Diagnostic> {
        if let Ok(Some(text)) = self.text() {
            return Ok(text.split_whitespace().map(str::to_owned).collect());
        }
        self.items()
            .into_iter()
            .map(|item| Ok(item.text()?.unwrap_or_default().to_owned()))
            .collect()
    }

    pub fn number(self, low: f64, high: f64) -> Result<Option<f64>, Diagnostic> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|number| (low..=high).contains(number))
        };
        self.text()?
            .map(|text| {
                number(text)
                    .ok_or_else(|| self.error(&format!("must be a number from {low} to {high}")))
            })
            .transpose()
    }

    pub fn switch(self) -> Result<Option<bool>, Diagnostic> {
        self.choice(&[
            ("true", true),
            ("yes", true),
            ("1", true),
            ("false", false),
            ("no", false),
            ("0", false),
        ])
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<Option<T>, Diagnostic> {
        let Some(text) = self.text()? else {
            return Ok(None);
        };
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        let names = || {
            choices
                .iter()
                .map(|(name, _)| *name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        found
            .map(|(_, value)| Some(*value))
            .ok_or_else(|| self.error(&format!("must be one of {}", names())))
    }
}
