//! What a reference solution has shown about an input, and how well an outline agrees with it.

use super::outline::{Block, Cursor, Line, Times};
use super::sample::Sample;

/// The cost of each probe that an outline contradicts.
const CONTRADICTION: u32 = 40;

/// What happened when one token of an input was raised by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// Counted from 0.
    pub line: usize,
    /// The position on the line, from 0.
    pub token: usize,
    pub growth: Growth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// The reference read this many more tokens.
    Tokens(usize),
    Unknown,
}

/// How many more tokens were read when this token was raised, if that is known.
pub fn growth(probes: &[Probe], line: usize, token: usize) -> Option<usize> {
    let mut probes = probes.iter();
    match probes
        .find(|probe| (probe.line, probe.token) == (line, token))?
        .growth
    {
        Growth::Tokens(tokens) => Some(tokens),
        Growth::Unknown => None,
    }
}

/// The cost of the probes on `sample` that `outline` contradicts.
pub fn cost(outline: &[Block], sample: &Sample, probes: &[Probe]) -> u32 {
    if probes.is_empty() {
        return 0;
    }
    let (mut probed, mut cursor) = (Vec::new(), Cursor::new(sample));
    let mut note = |line: &Line, cursor: &Cursor| {
        for probe in probes.iter().filter(|probe| probe.line == cursor.line) {
            let slot = (probe.token < line.head).then_some(line.slot + probe.token);
            probed.push((slot, probe.growth));
        }
    };
    cursor.pass(outline, &mut Some(&mut note));
    let contradicts = |&&(slot, growth): &&(Option<usize>, Growth)| {
        let Growth::Tokens(seen) = growth else {
            return false;
        };
        let count = slot.filter(|&slot| outline.iter().any(|block| block.uses(slot)));
        match count {
            None => seen > 0,
            Some(slot) => {
                seen == 0 || predict(outline, &cursor, slot).is_some_and(|it| !it.contains(&seen))
            }
        }
    };
    CONTRADICTION * probed.iter().filter(contradicts).count() as u32
}

/// How many tokens are added by raising a slot of the outermost lines, if arithmetic can tell. The
/// second figure counts only new lines, which is all that a reference that reads whole lines shows.
fn predict(outline: &[Block], end: &Cursor, slot: usize) -> Option<[usize; 2]> {
    let holds_slot = |block: &Block| matches!(block, Block::Line(line) if (line.slot..line.end()).contains(&slot));
    if !outline.iter().any(holds_slot) {
        return None;
    }
    let mut raised = end.clone();
    raised.values[slot] = Some(end.values[slot]?.checked_add(1)?);
    let blocks = outline.iter().filter(|block| block.uses(slot));
    let added = |block| tokens(block, &raised)?.checked_sub(tokens(block, end)?);
    let all: Option<usize> = blocks.clone().map(added).sum();
    let repetitions = blocks.filter(|block| matches!(block, Block::Repeat(..)));
    Some([all?, repetitions.map(added).sum::<Option<usize>>()?])
}

fn tokens(block: &Block, cursor: &Cursor) -> Option<usize> {
    match block {
        Block::Line(Line { head, tail, .. }) => match tail {
            None => Some(*head),
            Some(Times::Exact(count)) => head.checked_add(cursor.count(count)?),
            Some(_) => None,
        },
        Block::Repeat(Times::Exact(count), body) => match &body[..] {
            [line @ Block::Line(Line { head: 0, .. } | Line { tail: None, .. })] => {
                cursor.count(count)?.checked_mul(tokens(line, cursor)?)
            }
            _ => None,
        },
        Block::Repeat(..) => None,
    }
}
