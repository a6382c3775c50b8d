//! Reads an input by the structure of a format. Spacing within a line, the kind of line end and
//! blank lines at the end do not matter.

use std::iter::Peekable;
use std::str::{Lines, SplitAsciiWhitespace};

use super::check::Violation;
use super::data::{Data, Row};
use super::structure::{Count, FieldId, Format, Item, Kind, Layout, ListId};
use crate::model::text;

/// How many characters of a token a message shows.
const MAX_SHOWN: usize = 30;

impl Format {
    /// Ranges and rules are left to `check`.
    pub fn read(&self, input: &str) -> Result<Data, Violation> {
        let mut reader = Reader {
            format: self,
            data: Data::new(self),
            lines: input.trim_ascii_end().lines(),
            tokens: "".split_ascii_whitespace().peekable(),
            line: 0,
            is_at_end: false,
            steps: 0,
            empty_rows_left: input.len() + 1000,
        };
        reader.next_line();
        let read = reader.row(Row::ROOT).and_then(|()| {
            if reader.is_at_end {
                return Ok(());
            }
            Err("expected the end of the input".to_owned())
        });
        let line = reader.line;
        read.map_err(|message| Violation { line, message })?;
        Ok(reader.data)
    }
}

struct Reader<'a> {
    format: &'a Format,
    data: Data,
    lines: Lines<'a>,
    /// What is left of the current line.
    tokens: Peekable<SplitAsciiWhitespace<'a>>,
    line: usize,
    /// Past the last line, every line counts as blank.
    is_at_end: bool,
    /// How many tokens and lines have been read.
    steps: usize,
    /// A row may hold nothing, but a huge count must not make such rows go on for ever.
    empty_rows_left: usize,
}

impl<'a> Reader<'a> {
    fn next_line(&mut self) {
        let line = self.lines.next();
        self.line += usize::from(!self.is_at_end);
        self.steps += usize::from(!self.is_at_end);
        self.is_at_end = line.is_none();
        self.tokens = line.unwrap_or_default().split_ascii_whitespace().peekable();
    }

    fn row(&mut self, row: Row) -> Result<(), String> {
        let items = &self.format[row.list].items;
        for (at, item) in items.iter().enumerate() {
            match item {
                Item::Field(field) => self.field(*field)?,
                Item::List(list) => self.list(*list, row, &items[at + 1..])?,
                Item::Choice(branches) => self.choice(branches, row)?,
                Item::EndOfLine => match self.tokens.next() {
                    None => self.next_line(),
                    Some(token) => return Err(unexpected("the end of the line", token)),
                },
            }
        }
        Ok(())
    }

    fn token(&mut self, wanted: impl FnOnce() -> String) -> Result<&'a str, String> {
        let what_ends = if self.is_at_end { "input" } else { "line" };
        let token = self.tokens.next();
        self.steps += 1;
        token.ok_or_else(|| format!("expected {}, but the {what_ends} ends", wanted()))
    }

    fn field(&mut self, id: FieldId) -> Result<(), String> {
        let field = &self.format[id];
        let wanted = || match &field.kind {
            Kind::Word(words) => one_of(words.iter().map(String::as_str)),
            Kind::Real { decimals, .. } => {
                let decimals = text::count(*decimals as usize, "decimal");
                format!("{}, a number with at most {decimals}", field.name)
            }
            _ => format!("{}, an integer", field.name),
        };
        let token = self.token(wanted)?;
        let value = field.kind.parse(token);
        self.data[id].push(value.ok_or_else(|| unexpected(&wanted(), token))?);
        Ok(())
    }

    fn choice(&mut self, branches: &[ListId], parent: Row) -> Result<(), String> {
        let format = self.format;
        let word = |&branch: &ListId| format.fixed_word(format[branch].items.first()?);
        let next = self.tokens.peek().copied();
        let Some(&branch) = branches.iter().find(|branch| word(branch) == next) else {
            let wanted = || one_of(branches.iter().filter_map(word));
            return Err(unexpected(&wanted(), self.token(wanted)?));
        };
        let row = self.data.add_row(branch, parent);
        self.row(row)
    }

    /// `after` holds the items that follow the list.
    fn list(&mut self, id: ListId, parent: Row, after: &[Item]) -> Result<(), String> {
        let (format, list) = (self.format, &self.format[id]);
        let count = match &list.count {
            Count::Exact(count) => {
                let count = count.at(format, &self.data, parent);
                let count = count.and_then(|count| usize::try_from(count).ok());
                Some(count.ok_or("a count is negative or too large here")?)
            }
            Count::Free(_) => None,
        };
        if list.layout == Layout::Letters {
            return self.letters(id, parent, count);
        }
        let terminator = count.is_none().then(|| format.terminator(after)).flatten();
        for done in 0.. {
            let is_over = match (count, list.layout, &terminator) {
                (Some(count), ..) => done == count,
                (None, Layout::Words, _) => self.tokens.peek().is_none(),
                (None, _, Some(words)) if self.tokens.clone().eq(words.iter().copied()) => true,
                (None, ..) => self.is_at_end,
            };
            if is_over {
                break;
            }
            let (row, steps) = (self.data.add_row(id, parent), self.steps);
            self.row(row)?;
            let left = (self.empty_rows_left).checked_sub((self.steps == steps).into());
            self.empty_rows_left = left.ok_or("a count is larger than the input")?;
        }
        Ok(())
    }

    fn letters(&mut self, list: ListId, parent: Row, count: Option<usize>) -> Result<(), String> {
        let format = self.format;
        let is_empty = match &format[list].count {
            Count::Exact(_) => count == Some(0),
            Count::Free(bounds) => {
                let may_be_empty = |low| low <= 0;
                self.tokens.peek().is_none()
                    && (bounds.low.at(format, &self.data, parent)).is_some_and(may_be_empty)
            }
        };
        let Some(field) = format.fields_of(list).next().filter(|_| !is_empty) else {
            return Ok(());
        };
        let name = &format[field].name;
        let word = self.token(|| format!("{name}, a word"))?;
        let length = word.chars().count();
        if let Some(count) = count.filter(|&count| count != length) {
            let length = text::count(length, "letter");
            return Err(format!("{name} has {length}, and not {count}"));
        }
        for letter in word.chars() {
            self.data.add_row(list, parent);
            self.data[field].push(i64::from(u32::from(letter)));
        }
        Ok(())
    }
}

impl Kind {
    /// How `token` is stored. A number must be written plainly: no `+`, exponent or leading zero.
    pub fn parse(&self, token: &str) -> Option<i64> {
        match self {
            Self::Integer(_) => parse_number(token, 0),
            Self::Real { decimals, .. } => parse_number(token, *decimals),
            Self::Word(words) => Some(words.iter().position(|word| word == token)? as i64),
            Self::Letter(_) => Some(u32::from(token.parse::<char>().ok()?).into()),
        }
    }
}

/// The number in `token` times ten to the power of `decimals`, if that is an integer.
pub(super) fn parse_number(token: &str, decimals: u32) -> Option<i64> {
    let (is_negative, digits) = match token.as_bytes() {
        [b'-', b'0'] => return None,
        [b'-', digits @ ..] => (true, digits),
        digits => (false, digits),
    };
    if !matches!(digits, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]) {
        return None;
    }
    let (mut value, mut after_point) = (0i64, None);
    for &digit in digits {
        if digit == b'.' && after_point.is_none() {
            after_point = Some(0);
        } else if digit.is_ascii_digit() {
            // The sum is kept negative, since that side of `i64` is the longer one.
            value = (value.checked_mul(10)?).checked_sub((digit - b'0').into())?;
            after_point = after_point.map(|digits| digits + 1);
        } else {
            return None;
        }
    }
    if after_point == Some(0) {
        return None;
    }
    let scale = 10i64.checked_pow(decimals.checked_sub(after_point.unwrap_or(0))?)?;
    value.checked_mul(if is_negative { scale } else { -scale })
}

fn one_of<'w>(words: impl Iterator<Item = &'w str>) -> String {
    let words: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    match &words[..] {
        [word] => word.clone(),
        _ => format!("one of {}", text::list(words, 6)),
    }
}

fn unexpected(wanted: &str, token: &str) -> String {
    let token = text::clipped(token, MAX_SHOWN);
    format!("expected {wanted}, but found `{token}`")
}
