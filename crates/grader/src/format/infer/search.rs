//! Finds the simplest outlines that fit all the samples.
//!
//! The search moves through the samples side by side, one block at a time, and always extends the
//! cheapest outline so far. A cost says how unlikely a choice is: a line of one number costs 16,
//! and a repetition with no count 60. A group of several lines is read once, and is checked against
//! its other rows when it is closed.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::MARGIN;
use super::counts::{self, Candidate, Known};
use super::lines;
use super::outline::{Block, Cursor, Line, Times, can_skip};
use super::probe::{self, Probe};
use super::sample::{Sample, is_numeric};
use crate::format::{Expression, Operator};

/// The search moves through this many samples. An outline that it finds is tried on all of them.
const MAX_SAMPLES: usize = 10;
/// These three bound the time of a search: outlines extended, blocks tried, and lines read to check
/// them. Among many small numbers nearly any count fits, so one step may try hundreds of blocks.
const MAX_STEPS: usize = 4000;
const MAX_BLOCKS_TRIED: usize = 30_000;
const MAX_LINES_READ: usize = 30_000_000;
/// How many outlines that have reached the same lines are extended.
const MAX_PER_PLACE: usize = 6;
const MAX_FOUND: usize = 6;
const HUGE_LINES: usize = 20_000;
const MAX_DEPTH: usize = 2;
const MAX_GROUP_BLOCKS: usize = 9;
/// The most rows that a repetition with a constant count has.
const MAX_CONSTANT: usize = 100;
const GROUP: u32 = 17;
/// What a detour adds to the place of an outline in the queue, though not to its cost.
const DETOUR: u32 = 25;
/// What is added to a repeated line with one count missing, and with both missing.
const UNCOUNTED: u32 = 30;
const CATCH_ALL: u32 = 140;
/// The cost from which a count is unusual.
const UNUSUAL: u32 = 25;
/// `2n` lines are less likely than `n` groups of two.
const MULTIPLE: u32 = 35;

/// The outlines with their costs, cheapest first. `samples` start with the shortest.
pub fn outlines(samples: &[Sample], probes: &[Probe]) -> Vec<(u32, Vec<Block>)> {
    let Some(shortest) = samples.first() else {
        return Vec::new();
    };
    let mut search = Search {
        samples,
        shortest,
        probes,
        found: Vec::new(),
        limit: u32::MAX,
        visits: HashMap::new(),
        queue: BTreeMap::new(),
        added: 0,
        lines_read: 0,
        blocks_tried: 0,
    };
    search.add(State::new(samples));
    let mut steps = 0;
    while let Some(((turn, _), state)) = search.queue.pop_first() {
        if steps > MAX_STEPS
            || search.blocks_tried > MAX_BLOCKS_TRIED
            || search.lines_read > MAX_LINES_READ
            || turn > search.limit.saturating_add(2 * DETOUR)
        {
            break;
        }
        if state.cost > search.limit {
            continue;
        }
        let visits = search.visits.entry(state.place()).or_default();
        *visits += 1;
        if *visits <= MAX_PER_PLACE {
            steps += 1;
            search.extend(&state);
        }
    }
    let mut found = search.found;
    if found.is_empty() {
        let (slot, head, tail) = (0, 0, Some(Times::Free));
        let line = Block::Line(Line { slot, head, tail });
        found.push((0, vec![Block::Repeat(Times::Free, vec![line])]));
    }
    found.sort_by_key(|(cost, _)| *cost);
    found.truncate(MAX_FOUND);
    found
}

fn fits(outline: &[Block], sample: &Sample) -> bool {
    let mut cursor = Cursor::new(sample);
    cursor.pass(outline, &mut None) && cursor.lines_left() == 0
}

/// The start of an outline, and where it ends in each sample.
#[derive(Clone)]
struct State<'s> {
    cost: u32,
    /// How many of its blocks end amid lines that look alike. Most wrong outlines have many of these.
    detours: u32,
    /// The blocks of the innermost open group, or of the whole input.
    blocks: Vec<Block>,
    /// In an open group, only the samples in which the group has a row.
    cursors: Vec<Cursor<'s>>,
    known: Vec<Known>,
    next_slot: usize,
    /// For each open group, its count and the state before it.
    open: Vec<Rc<(Times, State<'s>)>>,
}

impl<'s> State<'s> {
    fn new(samples: &'s [Sample<'s>]) -> Self {
        // Short samples are quick to check, and long ones have few coincidences. A huge one adds
        // nothing if there is a long one.
        let huge = samples
            .iter()
            .position(|sample| sample.lines() > HUGE_LINES);
        let has_long = |&huge: &usize| samples[..huge].iter().any(|sample| sample.lines() > 50);
        let samples = &samples[..huge.filter(has_long).unwrap_or(samples.len())];
        let step = samples.len().div_ceil(MAX_SAMPLES - 3);
        let is_chosen =
            |&(at, _): &(usize, _)| at < 3 || (samples.len() - 1 - at).is_multiple_of(step);
        let chosen = samples.iter().enumerate().filter(is_chosen);
        Self {
            cost: 0,
            detours: 0,
            blocks: Vec::new(),
            cursors: chosen.map(|(_, sample)| Cursor::new(sample)).collect(),
            known: Vec::new(),
            next_slot: 0,
            open: Vec::new(),
        }
    }

    /// Whether the other rows of the innermost group can still fit, at a line for each block.
    fn has_room(&self) -> bool {
        let Some((times, _)) = self.open.last().map(|group| &**group) else {
            return true;
        };
        let lines = self
            .blocks
            .iter()
            .filter(|block| matches!(block, Block::Line(_)))
            .count();
        let has_room = |cursor: &Cursor| match times {
            Times::Exact(count) => {
                cursor
                    .count(count)
                    .unwrap_or(1)
                    .saturating_sub(1)
                    .saturating_mul(lines)
                    <= cursor.lines_left() + 2
            }
            _ => true,
        };
        self.blocks.len() <= MAX_GROUP_BLOCKS && self.cursors.iter().all(has_room)
    }

    fn place(&self) -> Vec<usize> {
        let starts = self.open.iter().flat_map(|group| &group.1.cursors);
        starts.chain(&self.cursors).map(|at| at.line).collect()
    }

    /// The cursors of the samples in which a repetition would have a row, at its first row.
    fn first_rows(&self, times: &Times) -> Option<Vec<Cursor<'s>>> {
        let mut cursors = Vec::new();
        for cursor in &self.cursors {
            let has_rows = match times {
                Times::Exact(count) => {
                    let count = cursor.count(count)?;
                    (count <= cursor.lines_left() + 2).then_some(count > 0)?
                }
                Times::Free => cursor.lines_left() > 0,
                Times::Until(words) => cursor.tokens() != words,
            };
            cursors.extend(has_rows.then(|| Cursor {
                row: 1,
                ..cursor.clone()
            }));
        }
        (!cursors.is_empty()).then_some(cursors)
    }

    /// The counts that a repetition may have here, with their costs, and whether each may count
    /// groups of several lines.
    fn repetitions(&self) -> Vec<(Times, u32, bool)> {
        let counted = |it: Candidate| {
            let is_multiple = matches!(&it.count, Expression::Binary(factor, Operator::Multiply, _) if matches!(**factor, Expression::Number(_)));
            let cost = it.cost + if is_multiple { MULTIPLE } else { 0 };
            (Times::Exact(it.count), cost, it.is_plain)
        };
        let candidates = counts::candidates(&self.known, false).into_iter();
        let mut all: Vec<_> = candidates.map(counted).collect();
        let first = &self.cursors[0];
        let run = first.sample.run(first.line);
        let has_same_run = |cursor: &Cursor| cursor.sample.run(cursor.line) == run;
        if (3..=MAX_CONSTANT).contains(&run)
            && self.cursors.len() > 1
            && self.cursors.iter().all(has_same_run)
        {
            all.push((Times::Exact(Expression::Number(run as i64)), 45, false));
        }
        if !self.open.is_empty() {
            return all;
        }
        all.push((Times::Free, 60, true));
        let last_line = |at: &Cursor<'s>| at.sample.line(at.sample.lines().saturating_sub(1));
        let last = last_line(first);
        let is_marker = |word: &&str| {
            matches!(*word, "0" | "-1") || !is_numeric(word) && self.cursors.len() > 1
        };
        if (1..=4).contains(&last.len())
            && last.iter().all(is_marker)
            && self.cursors.iter().all(|cursor| last_line(cursor) == last)
        {
            let words = last.iter().map(|&word| word.to_owned());
            all.push((Times::Until(words.collect()), 30, true));
        }
        all
    }
}

struct Search<'s> {
    samples: &'s [Sample<'s>],
    shortest: &'s Sample<'s>,
    found: Vec<(u32, Vec<Block>)>,
    /// An outline that costs more than this is not worth finding.
    limit: u32,
    /// How many outlines have been extended from each place.
    visits: HashMap<Vec<usize>, usize>,
    probes: &'s [Probe],
    /// By cost and detours, and then in the order of arrival.
    queue: BTreeMap<(u32, usize), State<'s>>,
    added: usize,
    lines_read: usize,
    blocks_tried: usize,
}

impl<'s> Search<'s> {
    fn add(&mut self, state: State<'s>) {
        if state.cost > self.limit || !state.has_room() {
            return;
        }
        let is_whole = state.open.is_empty() && state.cursors.iter().all(|at| at.lines_left() == 0);
        if is_whole {
            if self
                .samples
                .iter()
                .all(|sample| fits(&state.blocks, sample))
            {
                let cost = state.cost + probe::cost(&state.blocks, self.shortest, self.probes);
                self.limit = self.limit.min(cost + MARGIN);
                self.found.push((cost, state.blocks));
            }
            return;
        }
        self.added += 1;
        self.queue
            .insert((state.cost + DETOUR * state.detours, self.added), state);
        // The dearest states will never be reached.
        if self.queue.len() > 2 * MAX_STEPS {
            self.queue.pop_last();
        }
    }

    fn extend(&mut self, state: &State<'s>) {
        self.close_group(state);
        if state.cursors.iter().all(|cursor| cursor.lines_left() == 0) {
            return;
        }
        for (line, cost) in lines::readings(&state.cursors, &state.known, state.next_slot, false) {
            if let Some(mut next) = self.after(state, Block::Line(line.clone()), line.end(), cost) {
                next.known.extend(self.integers(&line, state, &next));
                self.add(next);
            }
        }
        // Most counts have rows in the same samples, and so start with the same lines.
        let mut readings = HashMap::new();
        for (times, cost, may_count_groups) in state.repetitions() {
            let is_worth_it = state.cost + cost + lines::CHEAPEST <= self.limit;
            let Some(cursors) = is_worth_it.then(|| state.first_rows(&times)).flatten() else {
                continue;
            };
            let samples: Vec<_> = cursors.iter().map(|at| at.sample.text.as_ptr()).collect();
            let mut known = state.known.clone();
            mark_used(&mut known, |slot| times.uses(slot));
            let readings = readings
                .entry((samples, may_count_groups.then_some(cost)))
                .or_insert_with(|| lines::readings(&cursors, &known, state.next_slot, true));
            for (line, line_cost) in readings.iter() {
                // Two unlikely choices at once are not tried.
                if cost < UNUSUAL || may_count_groups || *line_cost < lines::CHOICE {
                    self.repeat_line(state, &times, line, 5 + cost, *line_cost);
                }
            }
            if may_count_groups && state.open.len() < MAX_DEPTH {
                // One sample cannot show that the number of groups also counts something in each.
                known.retain(|known| !times.uses(known.slot) || state.cursors.len() > 1);
                let mut before = state.clone();
                let mut open = std::mem::take(&mut before.open);
                open.push(Rc::new((times, before)));
                self.add(State {
                    cost: state.cost + GROUP + cost,
                    detours: state.detours + state.open.len() as u32,
                    blocks: Vec::new(),
                    next_slot: state.next_slot,
                    cursors,
                    known,
                    open,
                });
            }
        }
    }

    fn repeat_line(
        &mut self,
        state: &State<'s>,
        times: &Times,
        line: &Line,
        cost: u32,
        line_cost: u32,
    ) {
        let is_uniform = |cursor: &Cursor| {
            let rows = match times {
                Times::Exact(count) => cursor.count(count).unwrap_or(0),
                _ => cursor
                    .lines_left()
                    .saturating_sub(usize::from(*times != Times::Free)),
            };
            let width = state.cursors[0].tokens().len();
            cursor.sample.run(cursor.line) >= rows
                && cursor.tokens().len() == width
                && width <= lines::MAX_SINGLES
        };
        // Short lines that are all alike have a simpler reading, and this one is slow to check.
        if line.tail == Some(Times::Free)
            && state.open.is_empty()
            && state.cursors.iter().all(is_uniform)
        {
            return;
        }
        let block = Block::Repeat(times.clone(), vec![Block::Line(line.clone())]);
        let is_ragged = line.tail == Some(Times::Free);
        let least = if is_ragged {
            lines::TWO_KINDS
        } else {
            line_cost
        };
        let Some(mut next) = self.after(state, block, line.end(), cost + least) else {
            return;
        };
        let terminator = usize::from(matches!(times, Times::Until(_)));
        let spans = state.cursors.iter().zip(&next.cursors);
        let rows = spans.flat_map(|(from, to)| {
            (from.line..to.line - terminator).map(|line| from.sample.line(line))
        });
        let branches = (is_ragged && line.head == 0)
            .then(|| lines::branches(rows))
            .flatten();
        let line_cost = branches.as_ref().map_or(line_cost, |branches| {
            lines::choice_cost(&Vec::from_iter(branches.keys().copied()))
        });
        // What states no count fits almost anything, so it must cost more than a long outline.
        let uncounted = match (*times == Times::Free, is_ragged && branches.is_none()) {
            (true, true) => CATCH_ALL,
            (true, false) | (false, true) => UNCOUNTED,
            (false, false) => 0,
        };
        next.cost = state.cost + cost + line_cost + uncounted;
        self.add(next);
    }

    fn close_group(&mut self, state: &State<'s>) {
        let (Some((group, outer)), 2..) = (state.open.split_last(), state.blocks.len()) else {
            return;
        };
        let (times, before) = &**group;
        let block = Block::Repeat(times.clone(), state.blocks.clone());
        let Some(mut next) = self.after(before, block, state.next_slot, state.cost - before.cost)
        else {
            return;
        };
        // A group that never has a second row is no group.
        let lines = |cursors: &[Cursor], from: &[Cursor]| {
            let start = |at: &Cursor| {
                from.iter()
                    .find(|from| std::ptr::eq(from.sample, at.sample))
            };
            let passed = cursors
                .iter()
                .filter_map(|at| Some(at.line - start(at)?.line));
            passed.sum::<usize>()
        };
        if lines(&next.cursors, &before.cursors) > lines(&state.cursors, &before.cursors) {
            next.open = outer.to_vec();
            self.add(next);
        }
    }

    /// The state after `block`, if that fits every sample.
    fn after(
        &mut self,
        state: &State<'s>,
        block: Block,
        next_slot: usize,
        cost: u32,
    ) -> Option<State<'s>> {
        if state.cost + cost > self.limit {
            return None;
        }
        self.blocks_tried += 1;
        let mut cursors = Vec::with_capacity(state.cursors.len());
        let is_skipped_at_once = matches!(&block, Block::Repeat(times, body)
            if can_skip(times, body));
        for start in &state.cursors {
            let mut cursor = start.clone();
            let fits = cursor.pass(std::slice::from_ref(&block), &mut None);
            if !is_skipped_at_once {
                self.lines_read += cursor.line - start.line;
            }
            cursors.push(fits.then_some(cursor)?);
        }
        let is_amid_run = |at: &Cursor| at.line > 0 && at.sample.run(at.line - 1) > 2;
        let is_detour = 2 * cursors.iter().filter(|at| is_amid_run(at)).count() > cursors.len();
        let (mut known, mut blocks) = (state.known.clone(), state.blocks.clone());
        mark_used(&mut known, |slot| block.uses(slot));
        blocks.push(block);
        Some(State {
            cost: state.cost + cost,
            detours: state.detours + u32::from(is_detour),
            open: state.open.clone(),
            blocks,
            cursors,
            known,
            next_slot,
        })
    }

    /// The integers of `line`, which leads from `before` to `after`.
    fn integers(&self, line: &Line, before: &State, after: &State) -> Vec<Known> {
        let mut known = lines::integers(line, &after.cursors);
        let probed = &before.cursors[0];
        if std::ptr::eq(probed.sample, self.shortest) {
            for known in &mut known {
                known.growth = probe::growth(self.probes, probed.line, known.slot - line.slot);
            }
        }
        known
    }
}

fn mark_used(known: &mut [Known], is_used: impl Fn(usize) -> bool) {
    for known in known {
        known.is_used |= is_used(known.slot);
    }
}
