//! Draws the answer and the output around their first difference.
//!
//! The verdict is already decided, so the diff algorithm only sees these few short lines.

mod line;

use std::time::{Duration, Instant};

use colored::{Color, Colorize};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use self::line::Line;
use crate::model::{Comparison, Diff, Excerpt};

/// How many differing lines of each side are drawn. More are compared, so that a line that has
/// only moved is recognised.
const MAX_LINES: usize = 3;
const DEADLINE: Duration = Duration::from_millis(500);

pub type NumberedLine = (u64, Line);

/// The lines that are shown. `expected` and `got` both start with the line of the first
/// difference. Either is empty only if its file ends before that line.
pub struct Aligned {
    /// The line before the difference, which both sides share.
    pub before: Option<NumberedLine>,
    pub expected: Vec<NumberedLine>,
    pub got: Vec<NumberedLine>,
    /// The line at which the sides agree again, with its number in the output.
    pub after: Option<NumberedLine>,
}

pub fn align(diff: &Diff, rules: &Comparison) -> Aligned {
    let mut expected = lines(&diff.expected, diff.layout);
    let mut got = lines(&diff.got, diff.layout);
    // A token that the rules accept, such as a number within the tolerance, is not a difference.
    for (expected, got) in expected.iter().zip(&mut got) {
        got.adopt_accepted(expected, rules);
    }
    let (removed, added) = changed_line_counts(&expected, &got);
    let after = match (expected.get(removed), got.get(added)) {
        (Some(old), Some(new)) if old.keys() == new.keys() && removed.max(added) <= MAX_LINES => {
            Some((diff.got.line + added as u64, new.clone()))
        }
        _ => None,
    };
    expected.truncate(removed.min(MAX_LINES));
    got.truncate(added.min(MAX_LINES));
    for (expected, got) in expected.iter_mut().zip(&mut got) {
        mark_differences(expected, got);
    }
    // If one side has ended, all of the other side's line is marked.
    if let ([only, ..], []) | ([], [only, ..]) = (&mut expected[..], &mut got[..]) {
        only.mark(0..only.keys_from_focus().len());
    }

    let mut sides = [&diff.got, &diff.expected].into_iter();
    let before = sides.find(|side| !side.lines.is_empty()).and_then(|side| {
        let line = Line::new(side.before.as_ref()?, None, diff.layout);
        Some((side.line.checked_sub(1)?, line))
    });
    Aligned {
        before,
        expected: (diff.expected.line..).zip(expected).collect(),
        got: (diff.got.line..).zip(got).collect(),
        after,
    }
}

pub fn render(diff: &Diff, rules: &Comparison, width: usize) -> String {
    let last = diff.expected.line.max(diff.got.line) + MAX_LINES as u64;
    let digits = last.to_string().len();
    let room = width.saturating_sub(digits + 16).max(16);
    let row = |label: &str, colour: Option<Color>, (number, line): &NumberedLine| {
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

    let aligned = align(diff, rules);
    let mut text = String::from_iter(aligned.before.map(|line| row("", None, &line)));
    let sides = [
        ("expected", Color::Green, aligned.expected),
        ("got", Color::Red, aligned.got),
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
    text.extend(aligned.after.map(|line| row("", None, &line)));
    text
}

fn lines(excerpt: &Excerpt, shows_whitespace: bool) -> Vec<Line> {
    // Only the first line has the focus.
    let mut focus = Some(excerpt.focus);
    let line = |clip| Line::new(clip, focus.take(), shows_whitespace);
    excerpt.lines.iter().map(line).collect()
}

/// How many lines of each side come before the two agree again. The first line of each side is
/// always counted: the message names that line, so it must not be drawn as a shared one.
fn changed_line_counts(expected: &[Line], got: &[Line]) -> (usize, usize) {
    let [old, new] = [expected, got].map(|lines| Vec::from_iter(lines.iter().map(Line::keys)));
    // The first lines may be clipped, so they can look equal and still hold the difference.
    if old.first() == new.first() || old.get(1..) == new.get(1..) {
        return (old.len().min(1), new.len().min(1));
    }
    let mut operations = operations(&old, &new).into_iter();
    let agreement = operations.find(|operation| operation.tag() == DiffTag::Equal);
    match agreement.map(|equal| (equal.old_range().start, equal.new_range().start)) {
        Some((removed, added)) if removed == 0 || added == 0 => (removed + 1, added + 1),
        Some(changed) => changed,
        None => (old.len(), new.len()),
    }
}

/// Marks the tokens that differ, from the focus on. Tokens are compared by position, unless the
/// diff algorithm needs fewer marks, as it does when a token is missing.
fn mark_differences(expected: &mut Line, got: &mut Line) {
    let (old, new) = (expected.keys_from_focus(), got.keys_from_focus());
    let differing = |own: &[&[u8]], other: &[&[u8]]| {
        Vec::from_iter((0..own.len()).filter(|&index| other.get(index) != Some(&own[index])))
    };
    let by_position = (differing(&old, &new), differing(&new, &old));
    let mut by_diff = (Vec::new(), Vec::new());
    for operation in operations(&old, &new) {
        if operation.tag() != DiffTag::Equal {
            by_diff.0.extend(operation.old_range());
            by_diff.1.extend(operation.new_range());
        }
    }
    let marks = |(old, new): &(Vec<usize>, Vec<usize>)| old.len() + new.len();
    // When both lines have as many tokens, the tokens are more likely wrong than shifted.
    let margin = if old.len() == new.len() { 3 } else { 1 };
    let is_shifted = margin * marks(&by_diff) < marks(&by_position);
    let (in_expected, in_got) = if is_shifted { by_diff } else { by_position };
    // The first difference is always marked, on at least one side.
    if expected.has_focus() && in_expected.first() != Some(&0) && in_got.first() != Some(&0) {
        expected.mark([0]);
        got.mark([0]);
    }
    expected.mark(in_expected);
    got.mark(in_got);
}

fn operations<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DEADLINE))
}
