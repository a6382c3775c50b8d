//! An error or a warning for the user: what is wrong, where, and the fix.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub path: Option<PathBuf>,
    pub place: Option<Box<Place>>,
    pub help: Option<String>,
}

/// Everything that a run has to tell the user, besides its results. A shard's report stores it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnostics {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Things that could change a verdict, and could not be checked on this machine.
    pub unchecked: Vec<Diagnostic>,
    /// What the user should know, although nothing is wrong.
    pub notes: Vec<String>,
    /// The ids of problems that have `skip = true`.
    pub skipped: Vec<String>,
}

impl Diagnostics {
    pub fn extend(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.unchecked.extend(other.unchecked);
        self.notes.extend(other.notes);
        self.skipped.extend(other.skipped);
    }

    pub fn from_errors(errors: Vec<Diagnostic>) -> Self {
        Self {
            errors,
            ..Self::default()
        }
    }
}

/// A part of one line of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    /// The part, as a range of bytes in `text`.
    pub span: Range<usize>,
}

impl Place {
    /// How many bytes of the line are kept on each side of the start of the span.
    const CONTEXT: usize = 200;

    /// The place of the bytes `span` of `source`, cut at the end of its first line.
    pub fn new(source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let (before, after) = source.split_at(start);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line_end = start + after.find('\n').unwrap_or(after.len());
        // A line may be as long as the file, so only a part of it is kept.
        let from = source.floor_char_boundary(line_start.max(start.saturating_sub(Self::CONTEXT)));
        let to = source.ceil_char_boundary(line_end.min(start + Self::CONTEXT));
        let end = source.ceil_char_boundary(span.end.clamp(start, to));
        Self {
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1,
            text: source[from..to].to_owned(),
            span: start - from..end - from,
        }
    }
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            path: None,
            place: None,
            help: None,
        }
    }

    /// An I/O error as "`action`: reason", such as "cannot read stdin: is a directory".
    pub fn io(action: &str, cause: &io::Error) -> Self {
        Self::new(format!("{action}: {}", text::reason(cause)))
    }

    pub fn unreadable(path: impl Into<PathBuf>, cause: &io::Error) -> Self {
        let help = match cause.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::IsADirectory => "name a file",
            _ => "make it readable",
        };
        Self::io("cannot read this", cause).path(path).help(help)
    }

    pub fn path(mut self, path: impl Into<PathBuf>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// Sets the path to `path`, which may be `None`.
    pub fn maybe_path(mut self, path: Option<impl Into<PathBuf>>) -> Self {
        self.path = path.map(Into::into);
        self
    }

    /// Sets the help to "did you mean …?" if `word` is close to one of `known`. Otherwise the help
    /// stays as it is, so call `help` first to give a fallback.
    pub fn suggest(mut self, word: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.help = did_you_mean(word, known).or(self.help);
        self
    }

    pub fn place(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// The name that `word` is most likely a misspelling of, if any is close.
pub fn nearest<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let similarity = |name: &S| {
        let name = name.as_ref().to_lowercase();
        // The two measures forgive different mistakes: swapped letters, and a missing suffix.
        strsim::normalized_damerau_levenshtein(&word, &name) + strsim::jaro_winkler(&word, &name)
    };
    if word.len() > 256 {
        return None;
    }
    names
        .into_iter()
        .map(|name| (similarity(&name), name))
        .filter(|(similarity, _)| *similarity > 1.2)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, name)| name)
}

/// "did you mean `x`?", if `word` is close to one of `known`.
pub fn did_you_mean(word: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    nearest(word, known).map(|name| format!("did you mean `{}`?", name.as_ref()))
}

/// "did you mean `x`?" if `word` is close to one of `known`, and otherwise "the `plural` are a, b, c".
pub fn suggest_or_list(word: &str, known: &[impl AsRef<str>], plural: &str) -> String {
    did_you_mean(word, known)
        .unwrap_or_else(|| format!("the {plural} are {}", text::list(known, usize::MAX)))
}
