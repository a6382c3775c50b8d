//! Puts a difference into words, and says which setting would accept it, if one would.

use std::io::{self, Read, Seek, SeekFrom};

use super::compare::{Difference, Kind, compare};
use super::excerpt::{Position, Text};
use crate::model::text::printable;
use crate::model::{Comparison, Diff, Excerpt, Mode, is_space};

/// Bytes of a token that a message shows.
const SHOWN: u64 = 32;

pub struct Explanation {
    pub message: String,
    pub diff: Diff,
}

pub fn explain(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
    rules: &Comparison,
) -> io::Result<Explanation> {
    let kind = difference.kind;
    let layout = rules.mode == Mode::Exact && matches!(kind, Kind::Layout { .. });
    let mut expected = Side::new(&mut *answer, difference.expected, kind != Kind::Extra)?;
    let mut got = Side::new(&mut *output, difference.got, kind != Kind::Missing)?;
    // In a long token, look at where the two part ways.
    let ahead = match kind {
        Kind::Token { agreed } if agreed >= SHOWN => agreed,
        _ => 0,
    };

    let mut place = match kind {
        Kind::Missing => expected.place(layout)?,
        _ => got.place(layout)?,
    };
    if ahead > 0 {
        place += &format!(", byte {}", ahead + 1);
    }
    let (expected_words, got_words) = (expected.words(ahead)?, got.words(ahead)?);
    let diff = Diff {
        expected: expected.excerpt(ahead)?,
        got: got.excerpt(ahead)?,
        layout,
    };
    let mut message = format!("{place}: expected {expected_words}, got {got_words}");
    if let Some(hint) = hint(answer, output, difference, rules)? {
        message += &format!("; {hint}");
    }
    Ok(Explanation { message, diff })
}

fn hint(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
    rules: &Comparison,
) -> io::Result<Option<&'static str>> {
    let mut passes_under = |lenient: Comparison| -> io::Result<bool> {
        // Trying from the difference on mostly spares a second reading of it all.
        let there = [difference.expected, difference.got].map(Option::unwrap_or_default);
        for [expected, got] in [there, [0, 0]] {
            answer.seek(SeekFrom::Start(expected))?;
            output.seek(SeekFrom::Start(got))?;
            if lenient == *rules || compare(&mut *answer, &mut *output, &lenient)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    };
    Ok(match difference.kind {
        // A package's rules are not the user's to set.
        _ if rules.kattis.is_some() => None,
        Kind::Layout { alone: true } => {
            Some(r#"only the layout differs, which compare = "tokens" would accept"#)
        }
        Kind::Token { .. }
            if passes_under(Comparison {
                ignore_case: true,
                ..*rules
            })? =>
        {
            Some("only the letter case differs, which ignore_case = true would accept")
        }
        _ => None,
    })
}

/// The answer or the output, at the difference.
struct Side<R> {
    text: Text<R>,
    position: Option<Position>,
    /// False if it has no token left.
    goes_on: bool,
}

impl<R: Read + Seek> Side<R> {
    fn new(source: R, offset: Option<u64>, goes_on: bool) -> io::Result<Self> {
        let mut text = Text::new(source);
        let position = offset.map(|offset| text.position(offset)).transpose()?;
        Ok(Self {
            text,
            position,
            goes_on,
        })
    }

    fn place(&mut self, in_bytes: bool) -> io::Result<String> {
        Ok(match self.position {
            Some(at) if in_bytes => {
                format!("line {}, byte {}", at.line, at.offset - at.line_start + 1)
            }
            Some(at) => format!("line {}, token {}", at.line, self.text.token_number(at)?),
            None => "at the end".to_owned(),
        })
    }

    /// What stands there: a token, a kind of whitespace, or the end.
    fn words(&mut self, ahead: u64) -> io::Result<String> {
        let Some(position) = self.position.filter(|_| self.goes_on) else {
            return Ok("end of output".to_owned());
        };
        let skipped = ahead.saturating_sub(SHOWN / 4);
        let most = if ahead > 0 { SHOWN / 2 } else { SHOWN };
        let bytes = self.text.bytes(position.offset + skipped, most + 1)?;
        let token = bytes
            .split(|&byte| is_space(byte))
            .next()
            .unwrap_or_default();
        Ok(match bytes.first() {
            None => "end of output".to_owned(),
            Some(b'\n') => "end of line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(b'\t') => "a tab".to_owned(),
            Some(&byte) if is_space(byte) => printable([byte]),
            Some(_) => {
                let shown = &token[..token.len().min(most as usize)];
                let dots = |cut: bool| if cut { "…" } else { "" };
                format!(
                    "{}{}{}",
                    dots(skipped > 0),
                    printable(shown),
                    dots(shown.len() < token.len())
                )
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
