//! Changes a source by ranges of bytes, so that the rest of it stays as its author wrote it.

use std::ops::Range;

use super::tokens::{Token, span};

/// A range of bytes, and the text that takes its place.
pub type Edit = (Range<usize>, String);

/// `source` after `edits`, which must not overlap.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut written) = (String::new(), 0);
    for (range, text) in edits {
        // Two removals may both claim the blank line between them.
        result += &source[written..range.start.max(written)];
        result += &text;
        written = range.end.max(written);
    }
    result + &source[written..]
}

pub fn insertion(at: usize, text: String) -> Edit {
    (at..at, text)
}

/// Removes `tokens`, with their lines if nothing else is on them.
pub fn removal(source: &str, tokens: &[Token]) -> Edit {
    let Range { start, end } = span(tokens);
    let before = source[..start].trim_end_matches([' ', '\t']);
    let is_first = before.is_empty() || before.ends_with('\n');
    match source[end..]
        .trim_start_matches([' ', '\t'])
        .strip_prefix('\n')
    {
        Some(after) if is_first => {
            let is_set_apart =
                before.ends_with("\n\n") && (after.is_empty() || after.starts_with('\n'));
            (
                before.len() - usize::from(is_set_apart)..source.len() - after.len(),
                String::new(),
            )
        }
        _ => (start..end, " ".into()),
    }
}
