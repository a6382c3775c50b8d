//! Turns an outline into a format that can read the samples, by looking at all the tokens in each
//! slot. Ranges and free counts are left wide open.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::{self, Known};
use super::lines;
use super::outline::{Block, Cursor, Line, Times};
use super::sample::{Sample, is_numeric};
use crate::format::read::parse_number;
use crate::format::{Bounds, Count, Expression, FieldId, Format, Kind, Layout, ListId};

/// The most words that a field may choose from, if they are made of plain letters, and if not.
const MAX_KEYWORDS: usize = 12;
const MAX_CODES: usize = 64;
const MAX_DECIMALS: usize = 15;
/// The cost of a slot that holds both numbers and words.
const MIXED: u32 = 30;
/// Counts that cost more than this are not tried as the length of a word.
const MAX_LENGTH_COST: u32 = 42;

/// The format, and what its odd columns add to the cost of the outline.
pub fn format_of(outline: &[Block], samples: &[Sample]) -> (Format, u32) {
    let mut builder = Builder {
        outline,
        seen: BTreeMap::new(),
        lengths: BTreeMap::new(),
        fields: BTreeMap::new(),
        format: Format::default(),
        oddness: 0,
    };
    builder.offer_lengths(outline, &mut Vec::new());
    for sample in samples {
        let mut note = |line: &Line, cursor: &_| builder.note(line, cursor);
        Cursor::new(sample).pass(outline, &mut Some(&mut note));
    }
    builder.add_blocks(outline, ListId::ROOT);
    (builder.format, builder.oddness)
}

struct Builder<'s> {
    outline: &'s [Block],
    /// The lines that were seen, by their first slot. Lines with no slots share none.
    seen: BTreeMap<usize, Vec<&'s [&'s str]>>,
    /// For each slot, the counts that the length of its tokens has equalled so far, likeliest first.
    lengths: BTreeMap<usize, Vec<Expression>>,
    fields: BTreeMap<usize, FieldId>,
    format: Format,
    oddness: u32,
}

impl<'s> Builder<'s> {
    fn offer_lengths(&mut self, blocks: &[Block], known: &mut Vec<Known>) {
        let outer = known.len();
        for block in blocks {
            let line = match block {
                Block::Line(line) => line,
                Block::Repeat(_, body) => {
                    self.offer_lengths(body, known);
                    continue;
                }
            };
            for slot in line.slot..line.end() {
                let mut candidates = counts::candidates(known, blocks.len() == 1 && outer > 0);
                candidates.retain(|candidate| candidate.cost <= MAX_LENGTH_COST);
                candidates.sort_by_key(|candidate| candidate.cost);
                let counts = candidates.into_iter().map(|candidate| candidate.count);
                self.lengths.insert(slot, counts.collect());
                known.extend((slot < line.slot + line.head).then(|| Known {
                    slot,
                    line: line.slot,
                    is_used: self.outline.iter().any(|block| block.uses(slot)),
                    growth: None,
                }));
            }
        }
        known.truncate(outer);
    }

    fn note(&mut self, line: &Line, cursor: &Cursor<'s>) {
        let tokens = cursor.tokens();
        if line.end() == line.slot {
            return;
        }
        self.seen.entry(line.slot).or_default().push(tokens);
        for (slot, lengths) in self.lengths.range_mut(line.slot..line.end()) {
            let at = slot - line.slot;
            let end = if at < line.head { at + 1 } else { tokens.len() };
            lengths.retain(|length| {
                let length = cursor.count(length);
                (tokens[at..end].iter()).all(|token| Some(token.chars().count()) == length)
            });
        }
    }

    fn add_blocks(&mut self, blocks: &[Block], list: ListId) {
        for block in blocks {
            match block {
                Block::Line(line) => self.add_line(line, list, blocks.len() == 1),
                Block::Repeat(times, body) => {
                    let count = self.count(times, list);
                    let inner = self.format.add_list(list, Layout::Lines, count);
                    self.add_blocks(body, inner);
                    if let Times::Until(words) = times {
                        for word in words {
                            self.add_fixed_word(list, word);
                        }
                        self.format.end_line(list);
                    }
                }
            }
        }
    }

    fn add_fixed_word(&mut self, list: ListId, word: &str) {
        let kind = Kind::Word(vec![word.to_owned()]);
        self.format.add_field(list, String::new(), kind);
    }

    fn add_line(&mut self, line: &Line, list: ListId, is_alone: bool) {
        let has_slots = line.end() > line.slot;
        let seen = has_slots.then(|| self.seen.remove(&line.slot));
        let seen = seen.flatten().unwrap_or_default();
        let may_be_choice =
            is_alone && list != ListId::ROOT && !matches!(line.tail, Some(Times::Exact(_)));
        if may_be_choice
            && let Some(branches) = lines::branches(seen.iter().copied())
            && differ(&branches)
        {
            for (word, seen) in branches {
                let branch = self.format.add_branch(list);
                self.add_fixed_word(branch, word);
                for at in 1..seen[0].len() {
                    let tokens: Vec<_> = seen.iter().map(|line| line[at]).collect();
                    self.add_column(branch, &tokens, None);
                }
                self.format.end_line(branch);
            }
            return;
        }
        for at in 0..line.head {
            let tokens: Vec<_> = seen.iter().map(|line| line[at]).collect();
            let length = self.length(line.slot + at, &tokens, line.end() == line.slot + 1, list);
            let field = self.add_column(list, &tokens, length);
            self.fields.insert(line.slot + at, field);
        }
        if let Some(times) = &line.tail {
            let tokens = seen.iter().flat_map(|tokens| &tokens[line.head..]);
            let tokens: Vec<_> = tokens.copied().collect();
            let length = self.length(line.slot + line.head, &tokens, false, list);
            let count = self.count(times, list);
            let words = self.format.add_list(list, Layout::Words, count);
            self.add_column(words, &tokens, length);
        }
        self.format.end_line(list);
    }

    fn count(&self, times: &Times, list: ListId) -> Count {
        match times {
            Times::Exact(count) => Count::Exact(self.translate(count, list)),
            _ => Count::Free(Bounds::of(0, i64::MAX)),
        }
    }

    /// Puts fields in the place of slots.
    fn translate(&self, count: &Expression, list: ListId) -> Expression {
        match count {
            Expression::Field(slot) => Expression::Field(self.fields[&slot.0]),
            Expression::Index(_) => Expression::Index(list),
            Expression::Binary(left, operator, right) => {
                (self.translate(left, list)).with(*operator, self.translate(right, list))
            }
            other => other.clone(),
        }
    }

    /// The count that gives the length of the tokens in `slot`, unless it may fit by chance.
    fn length(
        &self,
        slot: usize,
        tokens: &[&str],
        is_alone: bool,
        list: ListId,
    ) -> Option<Expression> {
        let is_integer = |leaf: &&Expression| match leaf {
            Expression::Field(slot) => (self.fields.get(&slot.0))
                .is_some_and(|&field| matches!(self.format[field].kind, Kind::Integer(_))),
            _ => true,
        };
        let mut lengths = self.lengths[&slot].iter();
        let length = lengths.find(|length| length.leaves().iter().all(is_integer))?;
        let longest = tokens.iter().map(|token| token.len()).max()?;
        let is_plain = matches!(length, Expression::Field(_));
        let is_telling = if tokens.iter().all(|token| parse_number(token, 0).is_some()) {
            is_alone && is_plain && (longest >= 6 || longest >= 3 && tokens.len() >= 3)
        } else if is_plain {
            longest >= 2
        } else {
            longest >= 12 || longest >= 3 && is_alone && tokens.len() >= 3
        };
        is_telling.then(|| self.translate(length, list))
    }

    fn add_column(&mut self, list: ListId, tokens: &[&str], length: Option<Expression>) -> FieldId {
        let numbers = tokens.iter().filter(|token| is_numeric(token)).count();
        if length.is_none() && numbers > 0 && numbers < tokens.len() {
            self.oddness += MIXED;
        }
        let kind = length
            .is_none()
            .then(|| number_kind(tokens).or_else(|| word_kind(tokens)));
        if let Some(kind) = kind.flatten() {
            return self.format.add_field(list, String::new(), kind);
        }
        let count = length.map_or(Count::Free(Bounds::of(1, i64::MAX)), Count::Exact);
        let letters = self.format.add_list(list, Layout::Letters, count);
        (self.format).add_field(letters, String::new(), Kind::Letter(alphabet(tokens)))
    }
}

/// Whether lines hold different things, depending on their first word.
fn differ(branches: &BTreeMap<&str, Vec<&[&str]>>) -> bool {
    /// With fewer lines than this, the sizes and the order of numbers tell nothing.
    const ENOUGH: usize = 20;
    let shapes = branches.values().map(|lines| {
        let places = 0..lines[0].len();
        let is_number = |at: usize| at > 0 && lines.iter().all(|line| is_numeric(line[at]));
        places.map(is_number).collect::<Vec<_>>()
    });
    if shapes.collect::<BTreeSet<_>>().len() > 1 {
        return true;
    }
    if branches.len() > 5 || branches.values().any(|lines| lines.len() < ENOUGH) {
        return false;
    }
    let width = branches
        .values()
        .map(|lines| lines[0].len())
        .min()
        .unwrap_or(0);
    (1..width).any(|at| {
        let number = |line: &[&str], at: usize| parse_number(line[at], 0);
        let digits = branches
            .values()
            .map(|lines| lines.iter().map(|line| line[at].len()).max());
        let digits: BTreeSet<usize> = digits.flatten().collect();
        let is_ordered = branches.values().map(|lines| {
            at > 1
                && lines
                    .iter()
                    .all(|line| number(line, at - 1) <= number(line, at))
        });
        digits
            .last()
            .zip(digits.first())
            .is_some_and(|(most, least)| most - least > 1)
            || is_ordered.collect::<BTreeSet<_>>().len() > 1
    })
}

fn number_kind(tokens: &[&str]) -> Option<Kind> {
    // A power of ten is the only long number that is often written with just these two digits.
    let is_binary = |token: &&str| token.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    let has_many_ones = |token: &&str| token.len() >= 5 && token.matches('1').count() > 2;
    if tokens.iter().all(is_binary) && tokens.iter().any(has_many_ones) {
        return None;
    }
    if tokens.iter().all(|token| parse_number(token, 0).is_some()) {
        return Some(Kind::Integer(Bounds::of(i64::MIN, i64::MAX)));
    }
    let decimals = tokens
        .iter()
        .filter_map(|token| Some(token.split_once('.')?.1.len()));
    let decimals = decimals.max().filter(|&most| most <= MAX_DECIMALS)? as u32;
    let (low, high) = (i64::MIN, i64::MAX);
    (tokens
        .iter()
        .all(|token| parse_number(token, decimals).is_some()))
    .then_some(Kind::Real {
        low,
        high,
        decimals,
    })
}

/// A choice of words, if the tokens are keywords that come again and again, or are codes such as
/// `C#4` whose letters cannot be mixed freely.
fn word_kind(tokens: &[&str]) -> Option<Kind> {
    let mut words = BTreeSet::new();
    for &token in tokens {
        if words.insert(token) && words.len() > MAX_CODES {
            return None;
        }
    }
    let are_keywords = words.len() <= MAX_KEYWORDS && tokens.len() >= 3 * words.len();
    let are_letters = words.iter().all(|word| word.chars().count() == 1);
    let are_codes = !Kind::Letter(alphabet(tokens)).has_plain_letters();
    let words = words.into_iter().map(str::to_owned);
    (are_keywords || are_letters || are_codes).then(|| Kind::Word(words.collect()))
}

fn alphabet(tokens: &[&str]) -> Vec<char> {
    let (mut is_seen, mut others) = ([false; 128], BTreeSet::new());
    for letter in tokens.iter().flat_map(|token| token.chars()) {
        match is_seen.get_mut(letter as usize) {
            Some(is_seen) => *is_seen = true,
            None => _ = others.insert(letter),
        }
    }
    let ascii = (0..128u8).filter(|&code| is_seen[code as usize]);
    ascii.map(char::from).chain(others).collect()
}

impl Kind {
    /// Whether this holds letters that can probably stand in any order. Digits among other
    /// characters, as in `12:30` or `C#4`, mean that the word has a syntax.
    pub fn has_plain_letters(&self) -> bool {
        let Self::Letter(letters) = self else {
            return false;
        };
        let digits = letters.iter().filter(|letter| letter.is_ascii_digit());
        let has_brackets = letters.iter().any(|letter| "([{".contains(*letter));
        let digits = digits.count();
        digits == letters.len() || digits == 0 && !(has_brackets && letters.len() > 6)
    }
}
