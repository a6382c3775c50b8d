//! The ways to read the current line of every sample, and how unlikely each is.

use std::collections::BTreeMap;

use super::counts::{self, Known};
use super::outline::{Cursor, Line, Times};
use super::sample::is_numeric;
use crate::format::Expression;

/// A line with more tokens than this is an array.
pub const MAX_SINGLES: usize = 12;
/// How many single tokens may come before an array on its line.
const MAX_HEAD: usize = 4;
/// The most kinds of query that a format may have.
const MAX_BRANCHES: usize = 10;
/// The cost of a line of any length, and of one whose length follows from its first word.
const RAGGED: u32 = 80;
pub const CHOICE: u32 = 45;
/// Lines such as `1 x` and `2 l r` are more often two kinds of query than arrays with a count.
pub const TWO_KINDS: u32 = 34;
/// Kinds of query are numbered in turn, so a missing number makes a choice less likely.
const SKIPPED_KIND: u32 = 20;
/// The cost of a blank line.
pub const CHEAPEST: u32 = 10;

/// `slot` is the first free slot. With `in_rows`, the line is the first of a repetition.
pub fn readings(
    cursors: &[Cursor],
    known: &[Known],
    slot: usize,
    in_rows: bool,
) -> Vec<(Line, u32)> {
    let widths = || cursors.iter().map(|cursor| cursor.tokens().len());
    let (Some(narrowest), Some(widest)) = (widths().min(), widths().max()) else {
        return Vec::new();
    };
    let line = |head, tail| Line { slot, head, tail };
    let mut readings = vec![(line(0, Some(Times::Free)), RAGGED)];
    if narrowest == widest && widest <= MAX_SINGLES {
        readings.push((line(widest, None), CHEAPEST + 6 * widest as u32));
    }
    if narrowest == widest && widest > 6 && (cursors.len() > 1 || in_rows) {
        let count = Expression::Number(widest as i64);
        readings.push((line(0, Some(Times::Exact(count))), 52));
    }
    if narrowest > 0 {
        readings.push((line(1, Some(Times::Free)), RAGGED + 6));
    }
    for head in 0..=narrowest.min(MAX_HEAD) {
        let (mut known, mut cursors) = (known.to_vec(), cursors.to_vec());
        for cursor in &mut cursors {
            cursor.read_head(&line(head, None));
        }
        known.extend(integers(&line(head, None), &cursors));
        let head_cost = if head == 0 { 15 } else { 25 + 6 * head as u32 };
        for candidate in counts::candidates(&known, in_rows) {
            let fits = |cursor: &Cursor| {
                cursor.count(&candidate.count) == Some(cursor.tokens().len() - head)
            };
            if cursors.iter().all(fits) && (widest > head || in_rows || widest == 0) {
                let tail = Some(Times::Exact(candidate.count));
                // Short lines that never differ in length are more likely records.
                let doubt = match (
                    in_rows && narrowest == widest && widest <= 3,
                    candidate.is_reused,
                ) {
                    (false, _) => 0,
                    (true, false) => 4,
                    (true, true) => 12,
                };
                readings.push((line(head, tail), head_cost + candidate.cost + doubt));
            }
        }
    }
    readings
}

/// The slots in the head of `line` that are integers in every sample. The cursors have read it.
pub fn integers(line: &Line, cursors: &[Cursor]) -> Vec<Known> {
    let slots = line.slot..line.slot + line.head;
    let is_integer = |&slot: &usize| cursors.iter().all(|cursor| cursor.values[slot].is_some());
    let known = |slot| Known {
        slot,
        line: line.slot,
        is_used: line.tail.as_ref().is_some_and(|tail| tail.uses(slot)),
        growth: None,
    };
    slots.filter(is_integer).map(known).collect()
}

/// The cost of a line that is one of several kinds, each of which starts with one of `words`.
pub fn choice_cost(words: &[&str]) -> u32 {
    let numbers = Vec::from_iter(words.iter().filter_map(|word| word.parse::<usize>().ok()));
    let has_gap = numbers.len() > 2 && numbers.windows(2).any(|pair| pair[1] != pair[0] + 1);
    let cost = if words.len() == 2 { TWO_KINDS } else { CHOICE };
    cost + if has_gap { SKIPPED_KIND } else { 0 }
}

/// Groups lines by their first word, if there are few such words and each decides the length of
/// its line.
pub fn branches<'l, 's>(
    lines: impl Iterator<Item = &'l [&'s str]>,
) -> Option<BTreeMap<&'s str, Vec<&'l [&'s str]>>> {
    let mut branches: BTreeMap<_, Vec<&[&str]>> = BTreeMap::new();
    for line in lines {
        let branch = branches.entry(*line.first()?).or_default();
        if line.len() > MAX_SINGLES
            || branch
                .first()
                .is_some_and(|first| first.len() != line.len())
        {
            return None;
        }
        branch.push(line);
        if branches.len() > MAX_BRANCHES {
            return None;
        }
    }
    let is_code = |word: &&str| !is_numeric(word) || word.len() == 1;
    (branches.len() > 1 && branches.keys().all(is_code)).then_some(branches)
}
