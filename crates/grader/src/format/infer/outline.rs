//! The structure of an input as lines and repetitions of lines, with nothing said yet about what
//! the tokens are.
//!
//! Each place on a line is a numbered *slot*. In a count, `Expression::Field` names a slot, and
//! `Expression::Index` is the position of the line in its repetition.

use super::sample::Sample;
use crate::format::read::parse_number;
use crate::format::{Expression, FieldId};

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Line(Line),
    Repeat(Times, Vec<Block>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The slot of its first token.
    pub slot: usize,
    /// How many single tokens it starts with.
    pub head: usize,
    /// The array that fills the rest of the line. It has the slot after those of the head.
    pub tail: Option<Times>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Times {
    Exact(Expression),
    /// To the end of the line or of the input.
    Free,
    /// Up to and including a line with these words.
    Until(Vec<String>),
}

/// A place in one sample, with the integers that were last seen in the slots.
#[derive(Clone)]
pub struct Cursor<'s> {
    pub sample: &'s Sample<'s>,
    pub line: usize,
    pub values: Vec<Option<i64>>,
    /// The position in the innermost repetition, from 1.
    pub row: i64,
}

/// Gets each line, with the cursor still on it but its values read.
pub type Visitor<'v, 's> = Option<&'v mut dyn FnMut(&Line, &Cursor<'s>)>;

impl Line {
    /// The first slot after its own.
    pub fn end(&self) -> usize {
        self.slot + self.head + usize::from(self.tail.is_some())
    }
}

impl Times {
    pub fn uses(&self, slot: usize) -> bool {
        matches!(self, Self::Exact(count) if count.uses(FieldId(slot)))
    }
}

impl Block {
    /// Whether `slot` is in one of its counts.
    pub fn uses(&self, slot: usize) -> bool {
        match self {
            Self::Line(line) => line.tail.as_ref().is_some_and(|tail| tail.uses(slot)),
            Self::Repeat(times, body) => {
                times.uses(slot) || body.iter().any(|block| block.uses(slot))
            }
        }
    }
}

/// Whether a repetition can be checked without reading each of its lines.
pub fn can_skip(times: &Times, body: &[Block]) -> bool {
    let is_simple =
        |line: &Line| line.tail.is_none() || line.head == 0 && line.tail == Some(Times::Free);
    !matches!(times, Times::Until(_)) && matches!(body, [Block::Line(line)] if is_simple(line))
}

impl<'s> Cursor<'s> {
    pub fn new(sample: &'s Sample<'s>) -> Self {
        Self {
            sample,
            line: 0,
            values: Vec::new(),
            row: 1,
        }
    }

    pub fn tokens(&self) -> &'s [&'s str] {
        self.sample.line(self.line)
    }

    pub fn lines_left(&self) -> usize {
        self.sample.lines().saturating_sub(self.line)
    }

    pub fn count(&self, count: &Expression) -> Option<usize> {
        let value = count.evaluate(&|leaf| match leaf {
            Expression::Field(slot) => *self.values.get(slot.0)?,
            _ => Some(self.row),
        });
        usize::try_from(value?).ok()
    }

    /// Notes the integers in the head of `line`, which is the current line.
    pub fn read_head(&mut self, line: &Line) {
        if self.values.len() < line.end() {
            self.values.resize(line.end(), None);
        }
        for (at, token) in self.tokens().iter().take(line.head).enumerate() {
            self.values[line.slot + at] = parse_number(token, 0);
        }
    }

    /// Moves past `blocks`, and returns whether they fit.
    pub fn pass(&mut self, blocks: &[Block], visit: &mut Visitor<'_, 's>) -> bool {
        blocks.iter().all(|block| match block {
            Block::Line(line) => self.pass_line(line, visit),
            Block::Repeat(times, body) => {
                let outer_row = self.row;
                let fits = self.pass_repeat(times, body, visit);
                self.row = outer_row;
                fits
            }
        })
    }

    fn pass_line(&mut self, line: &Line, visit: &mut Visitor<'_, 's>) -> bool {
        let Some(rest) = self.tokens().len().checked_sub(line.head) else {
            return false;
        };
        self.read_head(line);
        let fits = match &line.tail {
            None => rest == 0,
            Some(Times::Exact(count)) => self.count(count) == Some(rest),
            Some(_) => true,
        };
        if fits && let Some(visit) = visit {
            visit(line, self);
        }
        self.line += 1;
        fits
    }

    fn pass_repeat(&mut self, times: &Times, body: &[Block], visit: &mut Visitor<'_, 's>) -> bool {
        let count = match times {
            Times::Exact(count) => match self.count(count) {
                // The last rows may be blank lines, which are lost at the end of an input.
                Some(count) if count <= self.lines_left() + 2 => Some(count),
                _ => return false,
            },
            _ => None,
        };
        if visit.is_none()
            && can_skip(times, body)
            && let [Block::Line(line)] = body
        {
            let count = count.unwrap_or(self.lines_left());
            let is_run = self.tokens().len() == line.head && self.sample.run(self.line) >= count;
            self.line += count;
            return count == 0 || is_run || line.tail.is_some();
        }
        for done in 0.. {
            match times {
                Times::Until(words) if self.tokens() == words => {
                    self.line += 1;
                    break;
                }
                Times::Until(_) if self.lines_left() == 0 => return false,
                Times::Free if self.lines_left() == 0 => break,
                _ if count == Some(done) => break,
                _ => {}
            }
            let start = self.line;
            self.row = done as i64 + 1;
            if !self.pass(body, visit) || self.line == start {
                return false;
            }
        }
        true
    }
}
