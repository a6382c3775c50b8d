//! Divides an input into its tests, and decides whether they are tests for certain.

use std::ops::Range;

use super::answer::Parts;
use crate::format::{Count, Format, Item, Layout, ListId};
use crate::model::WrongPart;

/// Fewer rows than this, with no count, may be the fixed sections of a single test.
const MIN_UNCOUNTED: usize = 4;
/// How many cases must agree that each test has the same several lines of output.
const MIN_AGREEING: usize = 3;

/// Another case of the problem.
pub struct Example {
    pub input: String,
    pub answer: Vec<u8>,
}

/// The lines of each test, counted from 0.
pub type Tests = Vec<Range<usize>>;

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

    fn rows(&self, input: &str) -> Option<Tests> {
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
        starts.push(end.max(*starts.last()?));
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

/// The tests of `input`, if it is certain that each has the same number of the answer's parts.
/// `formats` holds the one that the user stated, or else every plausible one, best first.
pub fn tests(
    formats: &[Format],
    is_stated: bool,
    input: &str,
    answer: WrongPart,
    examples: &[Example],
) -> Option<Tests> {
    let (format, rivals) = formats.split_first()?;
    let outermost = Outermost::of(format)?;
    let tests = outermost.rows(input).filter(|tests| tests.len() > 1)?;
    let parts_each = answer.count / tests.len();
    if parts_each * tests.len() != answer.count {
        return None;
    }
    let mut rival_rows = rivals
        .iter()
        .filter_map(|rival| Outermost::of(rival)?.rows(input));
    if rival_rows.any(|rows| rows.len() == tests.len() && rows != tests) {
        return None;
    }
    if answer.is_marked {
        return (parts_each == 1).then_some(tests);
    }

    let mut is_varied = false;
    for example in examples {
        let count = outermost.rows(&example.input)?.len();
        if Parts::of(&example.answer).count() != count * parts_each {
            return None;
        }
        is_varied |= count != tests.len();
    }
    let is_named = is_stated
        && outermost
            .count
            .is_some_and(|name| name.eq_ignore_ascii_case("t"));
    let is_repeated =
        outermost.count.is_some() || is_stated || is_varied || tests.len() >= MIN_UNCOUNTED;
    let are_tests = is_named || outermost.has_own_header() && is_repeated;
    let is_regular = parts_each == 1 || is_varied && examples.len() + 1 >= MIN_AGREEING;
    (are_tests && is_regular).then_some(tests)
}
