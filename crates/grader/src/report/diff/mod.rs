//! Draws the answer and the output around their first difference.
//!
//! The verdict is already known; `similar` only sees these few short lines.

mod line;

use std::time::{Duration, Instant};

use colored::{Color, Colorize};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

pub use self::line::Line;
use crate::model::{Comparison, Diff, Excerpt};

/// Lines of each side that are drawn. More are compared, so that a line that is
/// only out of place is recognised.
const MAX_LINES: usize = 3;
const DEADLINE: Duration = Duration::from_millis(500);

/// The lines that are shown, each with its number. `expected` and `got` both start with the
/// line of the first difference; one of them is empty only if its file ends before that line.
pub struct Aligned {
    pub before: Option<(u64, Line)>,
    pub expected: Vec<(u64, Line)>,
    pub got: Vec<(u64, Line)>,
    pub after: Option<(u64, Line)>,
}

pub fn align(diff: &Diff, rules: &Comparison) -> Aligned {
    let (mut expected, mut got) = (
        lines(&diff.expected, diff.layout),
        lines(&diff.got, diff.layout),
    );
    // What the rules accept, such as a number within the tolerance, is no difference.
    for (expected, got) in expected.iter().zip(&mut got) {
        got.adopt_accepted(expected, rules);
    }
    let (removed, added) = first_change(&expected, &got);
    let after = got
        .get(added)
        .filter(|line| {
            expected
                .get(removed)
                .is_some_and(|other| other.keys() == line.keys())
        })
        .cloned();
    expected.truncate(removed.min(MAX_LINES));
    got.truncate(added.min(MAX_LINES));
    for (expected, got) in expected.iter_mut().zip(&mut got) {
        mark_differences(expected, got);
    }

    // A line that only one side has.
    if let ([only, ..], []) | ([], [only, ..]) = (&mut expected[..], &mut got[..]) {
        only.mark(0..only.keys_from_focus().len());
    }

    let context = [&diff.got, &diff.expected]
        .into_iter()
        .find(|side| !side.lines.is_empty());
    let before = |side: &Excerpt| {
        Some((
            side.line.checked_sub(1)?,
            Line::new(side.before.as_ref()?, None, diff.layout),
        ))
    };
    Aligned {
        before: context.and_then(before),
        expected: (diff.expected.line..).zip(expected).collect(),
        got: (diff.got.line..).zip(got).collect(),
        after: after
            .filter(|_| removed.max(added) <= MAX_LINES)
            .map(|line| (diff.got.line + added as u64, line)),
    }
}

pub fn render(diff: &Diff, rules: &Comparison, width: usize) -> String {
    let last = diff.expected.line.max(diff.got.line) + MAX_LINES as u64;
    let digits = last.to_string().len();
    let room = width.saturating_sub(digits + 16).max(16);
    let row = |label: &str, colour: Option<Color>, (number, line): &(u64, Line)| {
        let (text, carets) = line.draw(room, colour);
        let label = format!("{label:>10} {number:>digits$}");
        let bar = "│".dimmed();
        let label = colour.map_or(label.dimmed(), |colour| label.color(colour));
        let mut row = format!("{label} {bar} {text}").trim_end().to_owned() + "\n";
        if !carets.is_empty() {
            row += &format!("{} {bar} {carets}\n", " ".repeat(11 + digits));
        }
        row
    };

    let Aligned {
        before,
        expected,
        got,
        after,
    } = align(diff, rules);
    let mut text = String::from_iter(before.map(|line| row("", None, &line)));
    let sides = [
        ("expected", Color::Green, expected),
        ("got", Color::Red, got),
    ];
    for index in 0..MAX_LINES {
        for (label, colour, lines) in &sides {
            if let Some(line) = lines.get(index) {
                text += &row(label, Some(*colour), line);
            } else if index == 0 {
                let label = format!("{label:>10} {:digits$}", "").color(*colour);
                text += &format!("{label} {}\n", "│ (end of output)".dimmed());
            }
        }
    }
    text.extend(after.map(|line| row("", None, &line)));
    text
}

fn lines(excerpt: &Excerpt, layout: bool) -> Vec<Line> {
    let focus = |index: usize| (index == 0).then_some(excerpt.focus);
    let clips = excerpt.lines.iter().enumerate();
    clips
        .map(|(index, clip)| Line::new(clip, focus(index), layout))
        .collect()
}

/// How many lines of each side it takes until the two agree again. The first line of each is
/// always among them: the message names it, so it must not pass for a line that both share.
fn first_change(expected: &[Line], got: &[Line]) -> (usize, usize) {
    let (old, new): (Vec<_>, Vec<_>) = (
        expected.iter().map(Line::keys).collect(),
        got.iter().map(Line::keys).collect(),
    );
    let first = (old.len().min(1), new.len().min(1));
    // Two first lines that end the same can still be where the difference is.
    if old.first() == new.first() || old.get(1..) == new.get(1..) {
        return first;
    }
    let agreement = operations(&old, &new)
        .into_iter()
        .find_map(|operation| match operation {
            DiffOp::Equal {
                old_index,
                new_index,
                ..
            } => Some((old_index, new_index)),
            _ => None,
        });
    match agreement {
        Some((removed, added)) if removed == 0 || added == 0 => (removed + 1, added + 1),
        Some(changed) => changed,
        None => (old.len(), new.len()),
    }
}

/// Marks the tokens that differ from the focus on: place by place, unless
/// `similar` explains them with fewer marks, as it does when one is missing.
fn mark_differences(expected: &mut Line, got: &mut Line) {
    let (old, new) = (expected.keys_from_focus(), got.keys_from_focus());
    let by_place = |own: &[&[u8]], other: &[&[u8]]| -> Vec<usize> {
        (0..own.len())
            .filter(|&index| other.get(index) != Some(&own[index]))
            .collect()
    };
    let placed = (by_place(&old, &new), by_place(&new, &old));
    let mut shifted = (Vec::new(), Vec::new());
    for operation in operations(&old, &new) {
        if !matches!(operation, DiffOp::Equal { .. }) {
            shifted.0.extend(operation.old_range());
            shifted.1.extend(operation.new_range());
        }
    }
    let marks = |(old, new): &(Vec<usize>, Vec<usize>)| old.len() + new.len();
    // Lines of one length are most often wrong in place.
    let margin = if old.len() == new.len() { 3 } else { 1 };
    let (in_expected, in_got) = if margin * marks(&shifted) < marks(&placed) {
        shifted
    } else {
        placed
    };
    let unmarked = in_expected.is_empty() && in_got.is_empty();
    // The first difference is always marked, on one side at least.
    let at_focus = in_expected.first() == Some(&0) || in_got.first() == Some(&0);
    let force = expected.has_focus() && (unmarked || !at_focus);
    expected.mark(in_expected.into_iter().chain(force.then_some(0)));
    got.mark(in_got.into_iter().chain(force.then_some(0)));
}

fn operations<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DEADLINE))
}
