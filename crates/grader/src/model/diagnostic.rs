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

/// A stretch of one line of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    /// Bytes of `text`.
    pub span: Range<usize>,
}

impl Place {
    /// Bytes of the line that are kept on either side of the start of the span.
    const REACH: usize = 200;

    /// The place of the bytes `span` of `source`, cut at the end of its first line.
    pub fn new(source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..]
            .find('\n')
            .map_or(source.len(), |at| start + at);
        let end = source.ceil_char_boundary(span.end.clamp(start, line_end));
        // A line may be as long as the file.
        let line_start =
            source.floor_char_boundary(line_start.max(start.saturating_sub(Self::REACH)));
        let line_end = source.ceil_char_boundary(line_end.min(start + Self::REACH));
        let end = end.min(line_end);
        Self {
            line: memchr::memchr_iter(b'\n', &source.as_bytes()[..start]).count() + 1,
            text: source[line_start..line_end].to_owned(),
            span: start - line_start..end - line_start,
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
    let likeness = |name: &S| {
        let name = name.as_ref().to_lowercase();
        // The two measures forgive different slips: swapped letters, and a lost ending.
        strsim::normalized_damerau_levenshtein(&word, &name) + strsim::jaro_winkler(&word, &name)
    };
    if word.len() > 256 {
        return None;
    }
    names
        .into_iter()
        .map(|name| (likeness(&name), name))
        .filter(|(likeness, _)| *likeness > 1.2)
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
