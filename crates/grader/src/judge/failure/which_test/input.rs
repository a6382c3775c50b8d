//! Divides an input into rows that may be its tests, and makes inputs out of some of them.

use std::ops::Range;

use super::answer::Parts;
use super::files::{Example, MAX_EXAMPLE};
use crate::format::{self, Count, Format, Item, Layout, ListId};
use crate::judge::failure::evidence::MAX_SHORT_INPUT;
use crate::model::{FailedTest, Input, Size, WrongPart};

/// A list of lines that makes up the whole input, except for its count or a line that ends it.
struct Outermost<'a> {
    format: &'a Format,
    list: ListId,
    /// The name of the lone count on the first line.
    count: Option<&'a str>,
    has_terminator: bool,
}

impl<'a> Outermost<'a> {
    fn of(format: &'a Format) -> Option<Self> {
        let (count, list, rest) = match &format[ListId::ROOT].items[..] {
            [Item::Field(count), Item::EndOfLine, Item::List(list)] => {
                let counts_only_it = format.counted_by(*count).eq([*list]);
                let name = counts_only_it.then_some(&*format[*count].name)?;
                (Some(name), *list, &[][..])
            }
            [Item::List(list), rest @ ..] if matches!(format[*list].count, Count::Free(_)) => {
                (None, *list, rest)
            }
            _ => return None,
        };
        let rest_length = format.terminator(rest).map_or(0, |words| words.len() + 1);
        let is_whole = format[list].layout == Layout::Lines && rest.len() == rest_length;
        is_whole.then_some(Self {
            format,
            list,
            count,
            has_terminator: !rest.is_empty(),
        })
    }

    /// The lines of each row, counted from 0.
    fn rows(&self, input: &str) -> Option<Vec<Range<usize>>> {
        let (data, mut starts) = (self.format.read(input).ok()?, Vec::new());
        if let Item::Field(count) = self.format[ListId::ROOT].items[0]
            && data[count] != [data.row_count(self.list) as i64]
        {
            return None;
        }
        self.format.visit_lines(&data, |row, line| {
            starts.extend((row.list == self.list).then_some(line - 1));
        });
        let lines = input.trim_ascii_end().lines().count();
        let end = lines.checked_sub(self.has_terminator.into())?;
        if end <= *starts.last()? {
            return None;
        }
        starts.push(end);
        Some(starts.windows(2).map(|pair| pair[0]..pair[1]).collect())
    }

    /// Whether a row starts with a line that gives the size of later lines. An element of an array,
    /// a query or a list of neighbours does not.
    fn has_own_header(&self) -> bool {
        let (format, items) = (self.format, &self.format[self.list].items);
        let end = items.iter().position(|item| *item == Item::EndOfLine);
        let (header, body) = items.split_at(end.unwrap_or(0));
        let is_in_body = |list| {
            format
                .ancestors(list)
                .any(|list| body.contains(&Item::List(list)))
        };
        header.iter().any(|item| match item {
            Item::Field(field) => format.counted_by(*field).any(is_in_body),
            _ => false,
        })
    }
}

/// An input of several rows, each of which may be a test with the same number of the answer's parts.
pub struct Division {
    input: String,
    /// The lines of each row, counted from 0.
    rows: Vec<Range<usize>>,
    /// Where each line starts in `input`, and where the last one ends.
    offsets: Vec<usize>,
    is_counted: bool,
    pub parts_each: usize,
    /// Each row gives its own size, or the user's format calls their count `t`.
    pub looks_like_tests: bool,
}

impl Division {
    /// Goes by the format that the user stated, or else infers one.
    pub fn of(
        input: String,
        stated: Option<Format>,
        answer: WrongPart,
        examples: &[Example],
    ) -> Option<Self> {
        let is_stated = stated.is_some();
        let formats = stated.map_or_else(|| infer(&input, examples), |format| vec![format]);
        let (format, rivals) = formats.split_first()?;
        let outermost = Outermost::of(format)?;
        let rows = outermost.rows(&input).filter(|rows| rows.len() > 1)?;
        let parts_each = answer.count / rows.len();
        let divides_otherwise = |rival| {
            let other = Outermost::of(rival).and_then(|rival| rival.rows(&input));
            other.is_some_and(|other| other.len() == rows.len() && other != rows)
        };
        let agrees = |example: &Example| {
            let parts = Parts::of(&example.answer).count();
            let rows = outermost.rows(&example.input);
            rows.is_some_and(|rows| rows.len() * parts_each == parts)
        };
        let is_regular = if answer.is_marked {
            parts_each == 1
        } else {
            examples.iter().all(agrees)
        };
        let is_even = parts_each * rows.len() == answer.count;
        if !is_even || !is_regular || rivals.iter().any(divides_otherwise) {
            return None;
        }
        let is_named = is_stated && matches!(outermost.count, Some("t" | "T"));
        let mut offsets = vec![0];
        offsets.extend(input.match_indices('\n').map(|(at, _)| at + 1));
        offsets.push(input.len());
        Some(Self {
            is_counted: outermost.count.is_some(),
            looks_like_tests: is_named || outermost.has_own_header(),
            input,
            rows,
            offsets,
            parts_each,
        })
    }

    pub fn input(&self) -> &str {
        &self.input
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// An input that has only these rows, with their count or the line that ends them.
    pub fn input_of(&self, rows: &[usize]) -> String {
        let mut input = self.lines(0..self.rows[0].start).to_owned();
        if self.is_counted {
            input = input.replacen(
                self.rows.len().to_string().as_str(),
                &rows.len().to_string(),
                1,
            );
        }
        for &row in rows {
            input += self.lines(self.rows[row].clone());
            if !input.ends_with('\n') {
                input.push('\n');
            }
        }
        let end = self.rows[self.rows.len() - 1].end;
        input + &self.input[self.offsets[end]..]
    }

    pub fn failed_test(&self, row: usize) -> FailedTest {
        let range = self.rows[row].clone();
        let text = self.lines(range.clone());
        let size = Size(text.len() as u64);
        let is_whole = size.0 <= MAX_SHORT_INPUT;
        FailedTest {
            number: row + 1,
            count: self.rows.len(),
            first_line: range.start + 1,
            last_line: range.end,
            input: Input {
                size,
                start: if is_whole { text.into() } else { Vec::new() },
                is_whole,
            },
        }
    }

    fn lines(&self, lines: Range<usize>) -> &str {
        &self.input[self.offsets[lines.start]..self.offsets[lines.end]]
    }
}

fn infer(input: &str, examples: &[Example]) -> Vec<Format> {
    let own = (input.len() as u64 <= MAX_EXAMPLE).then_some(input);
    let others = examples.iter().map(|example| &*example.input);
    let inputs: Vec<&str> = own.into_iter().chain(others).collect();
    if inputs.is_empty() {
        return Vec::new();
    }
    format::infer(&inputs, &[])
}
