//! A mistake in the notation, and the parsers that report one.

use winnow::error::{ErrMode, ParserError};
use winnow::stream::Offset;
use winnow::{ModalResult, Parser};

use crate::model::{Diagnostic, Place};

#[derive(Debug)]
pub struct Fault<'a> {
    /// A slice of the notation.
    at: &'a str,
    message: String,
    help: String,
}

pub type Parsed<'a, T> = ModalResult<T, Fault<'a>>;
pub type Built<'a, T> = Result<T, Fault<'a>>;

impl<'a> Fault<'a> {
    pub fn new(at: &'a str, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self { at, message, help }
    }

    /// Points at the first character of `rest`.
    pub fn expected(rest: &'a str, what: &str, help: &str) -> Self {
        let next = &rest[..rest.ceil_char_boundary(rest.len().min(1))];
        Self::new(next, format!("expected {what}"), help)
    }

    /// Ends the parse, so that no alternative is tried.
    pub fn stop<T>(self) -> Parsed<'a, T> {
        Err(ErrMode::Cut(self))
    }

    pub fn in_source(self, source: &str) -> Diagnostic {
        let start = self.at.offset_from(&source);
        let place = Place::new(source, start..start + self.at.len());
        Diagnostic::new(self.message).place(place).help(self.help)
    }
}

impl<'a> ParserError<&'a str> for Fault<'a> {
    type Inner = Self;

    /// `need` words the faults that the user sees.
    fn from_input(input: &&'a str) -> Self {
        Self::new(&input[..0], String::new(), String::new())
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Runs `parser`, which must match.
pub fn need<'a, T>(
    input: &mut &'a str,
    mut parser: impl Parser<&'a str, T, ErrMode<Fault<'a>>>,
    what: &str,
    help: &str,
) -> Parsed<'a, T> {
    let start = *input;
    match parser.parse_next(input) {
        Err(ErrMode::Backtrack(_)) => Fault::expected(start, what, help).stop(),
        parsed => parsed,
    }
}

/// The part of `start` that has been parsed, when `rest` is left.
pub fn consumed<'a>(start: &'a str, rest: &str) -> &'a str {
    &start[..start.len() - rest.len()]
}
