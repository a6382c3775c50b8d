//! Learns from the reference which tokens of an input are counts. The reference gets one token for
//! each read. When a count is raised by one, it reads more tokens, and how many more shows what is
//! counted.

mod lines;
mod reading;

use std::time::{Duration, Instant};

use self::lines::{Candidate, Insertion, Lines};
use self::reading::{Reading, Reference};
use crate::author::toolset::Toolset;
use crate::exec::Ending;
use crate::format::{Growth, Probe};

/// A reference that needs longer for the unchanged input is too slow to learn from.
const MAX_FIRST_RUN: Duration = Duration::from_secs(3);
/// A later run gets twice the time of the first, and this much more.
const SLACK: Duration = Duration::from_millis(150);
/// After how many blocks of lines a line is inserted, one block at a time.
const MAX_BLOCKS: usize = 3;

/// What raising each likely count of `input` does. The list is empty if the reference does not stop
/// reading where the input ends, or if the system cannot show what it reads.
pub fn probe(toolset: &Toolset, input: &str, deadline: Instant) -> Vec<Probe> {
    let lines = Lines::new(input);
    let candidates = lines.candidates();
    if candidates.is_empty() {
        return Vec::new();
    }
    let Some(mut prober) = Prober::new(toolset, lines, deadline) else {
        return Vec::new();
    };
    // A count moves the counts after it, so those are found first.
    let mut probes: Vec<Probe> = Vec::new();
    for (still_to_do, &candidate) in candidates.iter().enumerate().rev() {
        if !prober.has_time_for(still_to_do) {
            continue;
        }
        let is_later_count = |probe: &&Probe| {
            probe.line > candidate.line && matches!(probe.growth, Growth::Tokens(1..))
        };
        let next_count = probes.iter().rfind(is_later_count).map(|probe| probe.line);
        probes.push(Probe {
            line: candidate.line,
            token: candidate.token,
            growth: prober.growth(candidate, next_count),
        });
    }
    probes.reverse();
    probes
}

struct Prober<'a> {
    reference: Reference<'a>,
    lines: Lines<'a>,
    padding: String,
    deadline: Instant,
    /// The run on the unchanged input.
    first: Reading,
    /// The reference reads whole lines, however many tokens they have.
    reads_lines: bool,
}

impl<'a> Prober<'a> {
    fn new(toolset: &Toolset<'a>, lines: Lines<'a>, deadline: Instant) -> Option<Self> {
        let mut reference = Reference::of(toolset)?;
        let (text, padding) = (lines.text(), lines.padding());
        let end = deadline.min(Instant::now() + MAX_FIRST_RUN);
        let first = reference.measure(&text, &padding, end)?;
        // `scanf("%d ")` looks at the start of the next token.
        let is_understood = match first.tokens.checked_sub(lines.token_count())? {
            0 => !matches!(first.ending, Ending::Stopped(_)),
            1 => first.ended_well(),
            _ => false,
        };
        if !is_understood {
            return None;
        }
        let mut prober = Self {
            reference,
            lines,
            padding,
            deadline,
            first,
            reads_lines: false,
        };
        let longer_last_line = prober.run(&format!("{} 1 1\n", text.trim_end()));
        prober.reads_lines = longer_last_line.is_none_or(|run| run.tokens > prober.first.tokens);
        Some(prober)
    }

    /// Whether a token can be tried now, and leave time for the `earlier` ones, which matter more.
    fn has_time_for(&self, earlier: usize) -> bool {
        Instant::now() + self.first.took * (2 * earlier as u32) < self.deadline
    }

    fn run(&mut self, text: &str) -> Option<Reading> {
        let end = Instant::now() + self.first.took * 2 + SLACK;
        let reading = self
            .reference
            .measure(text, &self.padding, end.min(self.deadline));
        reading.filter(|_| Instant::now() < self.deadline)
    }

    /// How many more tokens the reference reads in `text`, and whether it ends well. `None` if it
    /// reads fewer.
    fn more_tokens(&mut self, text: &str) -> Option<(usize, bool)> {
        let run = self.run(text)?;
        Some((run.tokens.checked_sub(self.first.tokens)?, run.ended_well()))
    }

    /// `next_count` is the next line that holds a count.
    fn growth(&mut self, candidate: Candidate, next_count: Option<usize>) -> Growth {
        let plain = self.more_tokens(&self.lines.raised(candidate, None));
        let has_one_block = self.lines.block_ends(candidate.line).nth(1).is_none();
        let could_count_words = self.lines.could_count_words(candidate);
        let could_count_letters =
            !self.first.finished_token && self.lines.could_count_letters(candidate);
        let growth = match (plain, self.reads_lines) {
            // More letters would be taken from the next token, and would pass for a further one.
            (Some((1.., _)), false) if could_count_letters => None,
            (Some((0, _)), true) if could_count_words => None,
            // A later count that is read from the wrong place may make up for the difference.
            (Some((0, true)), false) if could_count_words && next_count.is_some() => {
                let in_place = self.growth_in_place(candidate, next_count);
                in_place.is_none().then_some(0)
            }
            (Some((0, true)), _) => Some(0),
            (Some((more, _)), false) if next_count.is_none() => Some(more),
            (Some((more, _)), true) if has_one_block && next_count.is_none() => Some(more),
            _ => self.growth_in_place(candidate, next_count).or_else(|| {
                let (more, ended_well) = plain?;
                (ended_well || !self.reads_lines).then_some(more)
            }),
        };
        growth.map_or(Growth::Unknown, Growth::Tokens)
    }

    /// Padding at the end is of no use for a list in the middle: a later count is then read from the
    /// wrong place, or a line is read as one of another shape. So this inserts a row where the list
    /// may end, and looks for the size of row with which the reference reads exactly the whole text.
    fn growth_in_place(
        &mut self,
        candidate: Candidate,
        next_count: Option<usize>,
    ) -> Option<usize> {
        let before_count = next_count.map(|line| line - 1);
        let mut ends = Vec::from_iter(before_count);
        if self.reads_lines {
            ends.extend(self.lines.block_ends(candidate.line).take(MAX_BLOCKS));
        }
        ends.sort_unstable();
        ends.dedup();
        let lines = ends.into_iter().filter(|&line| line > candidate.line);
        let mut insertions: Vec<_> = lines
            .map(|line| (Insertion::CopyOfLine(line), self.lines.0[line].len()))
            .collect();
        if !self.reads_lines {
            insertions.extend(before_count.map(|line| (Insertion::CopyOfLastToken(line), 1)));
        }
        let mut sizes = Vec::new();
        for (insertion, size) in insertions {
            let text = self.lines.raised(candidate, Some(insertion));
            if !sizes.contains(&size) && self.more_tokens(&text) == Some((size, true)) {
                sizes.push(size);
            }
        }
        (sizes.len() == 1).then(|| sizes[0])
    }
}
