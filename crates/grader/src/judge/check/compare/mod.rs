//! Finds the first difference between an answer and an output. Both are read as streams of bytes.

mod agree;
mod cursor;
#[cfg(any(test, fuzzing))]
pub mod oracle;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use self::agree::{agreed, common_prefix};
use self::cursor::Cursor;
use crate::model::{Comparison, Mode};

/// A token is read in pieces of this size. A token that fills a piece is never read as a number, and
/// `ignore_case` applies only to its ASCII letters.
pub const PIECE_SIZE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The offset in the answer, or `None` if the answer ends on an earlier line.
    pub expected: Option<u64>,
    /// The offset in the output, or `None` if the output ends on an earlier line.
    pub got: Option<u64>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The tokens that start at the two offsets differ after `agreed` bytes.
    Token { agreed: u64 },
    /// The output ends before the answer does.
    Missing,
    /// The output goes on after the answer's end.
    Extra,
    /// The whitespace differs. `alone` says that this is the only difference.
    Layout { alone: bool },
}

pub fn compare(
    answer: impl Read,
    output: impl Read,
    rules: &Comparison,
) -> io::Result<Option<Difference>> {
    let mut pair = Pair {
        answer: Cursor::new(answer),
        output: Cursor::new(output),
        expected: Vec::new(),
        got: Vec::new(),
        rules,
    };
    let mut layout = None;
    // At the top of the loop, each side is at its start or at the end of a token.
    loop {
        pair.skip_agreed(layout.map_or(rules.mode, |_| Mode::Tokens))?;
        let gap_starts = pair.offsets();
        let mut gap = Gap::default();
        if rules.mode != Mode::Tokens && layout.is_none() {
            gap = pair.compare_gaps()?;
        }
        let newlines = (
            gap.newlines.0 | pair.answer.skip_gap()?,
            gap.newlines.1 | pair.output.skip_gap()?,
        );
        let (expected, got) = pair.offsets();
        let more = (pair.answer.peek()?.is_some(), pair.output.peek()?.is_some());
        // Under `lines`, the whitespace after the last token does not matter.
        if rules.mode == Mode::Exact || more == (true, true) {
            layout = layout.or(gap.differs_at);
        }

        let (expected, got, kind) = match more {
            (false, false) => return Ok(layout.map(|at| Difference::in_layout(at, true))),
            (true, false) => (
                Some(expected),
                (!newlines.0).then_some(gap_starts.1),
                Kind::Missing,
            ),
            (false, true) => (
                (!newlines.1).then_some(gap_starts.0),
                Some(got),
                Kind::Extra,
            ),
            (true, true) => match pair.compare_tokens()? {
                Some(agreed) => (Some(expected), Some(got), Kind::Token { agreed }),
                None => continue,
            },
        };
        // Under `exact` a wrong token matters more than wrong whitespace, so the token is shown.
        return Ok(Some(match layout {
            Some(at) if rules.mode == Mode::Lines => Difference::in_layout(at, false),
            _ => Difference {
                expected,
                got,
                kind,
            },
        }));
    }
}

impl Difference {
    fn in_layout((expected, got): (u64, u64), alone: bool) -> Self {
        Self {
            expected: Some(expected),
            got: Some(got),
            kind: Kind::Layout { alone },
        }
    }
}

struct Pair<'a, A, O> {
    answer: Cursor<A>,
    output: Cursor<O>,
    expected: Vec<u8>,
    got: Vec<u8>,
    rules: &'a Comparison,
}

#[derive(Default)]
struct Gap {
    differs_at: Option<(u64, u64)>,
    /// Whether each side passed a newline.
    newlines: (bool, bool),
}

impl<A: Read, O: Read> Pair<'_, A, O> {
    fn offsets(&self) -> (u64, u64) {
        (self.answer.offset(), self.output.offset())
    }

    /// Skips the buffered tokens that plainly agree.
    fn skip_agreed(&mut self, mode: Mode) -> io::Result<()> {
        let (expected, got) = agreed(self.answer.unread()?, self.output.unread()?, mode);
        self.answer.advance(expected);
        self.output.advance(got);
        Ok(())
    }

    /// Reads both gaps as far as they agree.
    fn compare_gaps(&mut self) -> io::Result<Gap> {
        let lines_only = self.rules.mode == Mode::Lines;
        let folds_crlf = self.rules.kattis.is_none();
        let mut gap = Gap::default();
        loop {
            let (expected_at, expected) = self.answer.next_in_gap(lines_only, folds_crlf)?;
            let (got_at, got) = self.output.next_in_gap(lines_only, folds_crlf)?;
            gap.newlines.0 |= expected == Some(b'\n');
            gap.newlines.1 |= got == Some(b'\n');
            gap.differs_at = (expected != got).then_some((expected_at, got_at));
            if expected != got || expected.is_none() {
                return Ok(gap);
            }
        }
    }

    /// Returns `None` if the next tokens match, and otherwise the length of their common prefix.
    fn compare_tokens(&mut self) -> io::Result<Option<u64>> {
        let mut agreed = 0;
        loop {
            self.answer.next_in_token(&mut self.expected, PIECE_SIZE)?;
            self.output.next_in_token(&mut self.got, PIECE_SIZE)?;
            let ended = self.expected.len() < PIECE_SIZE && self.got.len() < PIECE_SIZE;
            if ended && agreed == 0 && self.rules.accepts(&self.expected, &self.got) {
                return Ok(None);
            }
            if self.rules.ignore_case {
                self.expected.make_ascii_lowercase();
                self.got.make_ascii_lowercase();
            }
            agreed += common_prefix(&self.expected, &self.got) as u64;
            if self.expected != self.got {
                return Ok(Some(agreed));
            }
            if ended {
                return Ok(None);
            }
        }
    }
}
