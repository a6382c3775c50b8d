//! Describes a difference between an answer and an output.

use std::io::{self, Read, Seek};

use super::compare::{Difference, Kind};
use super::excerpt::{Position, Text};
use crate::model::text::printable;
use crate::model::{Comparison, Diff, Excerpt, Mode, is_space};

/// How many bytes of a token a message shows.
const MAX_SHOWN: u64 = 32;

/// Returns the message and the diff.
pub fn explain(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
    rules: &Comparison,
) -> io::Result<(String, Diff)> {
    let kind = difference.kind;
    let layout = rules.mode == Mode::Exact && matches!(kind, Kind::Layout { .. });
    let mut expected = Side::new(&mut *answer, difference.expected, kind != Kind::Extra)?;
    let mut got = Side::new(&mut *output, difference.got, kind != Kind::Missing)?;
    // Long tokens are shown from the byte at which they differ.
    let ahead = match kind {
        Kind::Token { agreed } if agreed >= MAX_SHOWN => agreed,
        _ => 0,
    };

    let mut location = match kind {
        Kind::Missing => expected.location(layout)?,
        _ => got.location(layout)?,
    };
    if ahead > 0 {
        location += &format!(", byte {}", ahead + 1);
    }
    let (expected_text, got_text) = (expected.describe(ahead)?, got.describe(ahead)?);
    let diff = Diff {
        expected: expected.excerpt(ahead)?,
        got: got.excerpt(ahead)?,
        layout,
    };
    let message = format!("{location}: expected {expected_text}, got {got_text}");
    Ok((message, diff))
}

/// The answer or the output, at the difference.
struct Side<R> {
    text: Text<R>,
    position: Option<Position>,
    /// False if this side has no token left.
    has_token: bool,
}

impl<R: Read + Seek> Side<R> {
    fn new(source: R, offset: Option<u64>, has_token: bool) -> io::Result<Self> {
        let mut text = Text::new(source);
        let position = offset.map(|offset| text.position(offset)).transpose()?;
        Ok(Self {
            text,
            position,
            has_token,
        })
    }

    fn location(&mut self, in_bytes: bool) -> io::Result<String> {
        Ok(match self.position {
            Some(at) if in_bytes => {
                format!("line {}, byte {}", at.line, at.offset - at.line_start + 1)
            }
            Some(at) => format!("line {}, token {}", at.line, self.text.token_number(at)?),
            None => "at the end".to_owned(),
        })
    }

    /// Describes what this side has at the difference: a token, a kind of whitespace, or its end.
    fn describe(&mut self, ahead: u64) -> io::Result<String> {
        let (Some(position), true) = (self.position, self.has_token) else {
            return Ok("end of output".to_owned());
        };
        let skipped = ahead.saturating_sub(MAX_SHOWN / 4);
        let max_bytes = if ahead > 0 { MAX_SHOWN / 2 } else { MAX_SHOWN };
        let bytes = self.text.bytes(position.offset + skipped, max_bytes + 1)?;

        Ok(match bytes.first() {
            None => "end of output".to_owned(),
            Some(b'\n') => "end of line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(b'\t') => "a tab".to_owned(),
            Some(&byte) if is_space(byte) => printable([byte]),
            Some(_) => {
                let length = bytes.iter().take_while(|&&byte| !is_space(byte)).count();
                let shown = printable(&bytes[..length.min(max_bytes as usize)]);
                let before = if skipped > 0 { "…" } else { "" };
                let after = if length > max_bytes as usize {
                    "…"
                } else {
                    ""
                };
                format!("{before}{shown}{after}")
            }
        })
    }

    fn excerpt(&mut self, ahead: u64) -> io::Result<Excerpt> {
        match self.position {
            Some(position) => self.text.excerpt(position, ahead),
            None => Ok(Excerpt::default()),
        }
    }
}
