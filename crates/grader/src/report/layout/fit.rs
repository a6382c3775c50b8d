//! Shortens and wraps text, by the width that it has on a terminal.

use std::fmt::Display;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::text::printable;

/// Cuts off the end of `text`, if it is wider than `width`.
pub fn shorten(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    String::from_iter(take_width(text.chars(), width.saturating_sub(1))) + "…"
}

/// Cuts out the middle of `text`, if it is wider than `width`. Names mostly differ at their ends.
pub fn shorten_middle(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let start: String = take_width(text.chars(), (width - 1) / 2).collect();
    let end: Vec<char> = take_width(text.chars().rev(), width - 1 - start.width()).collect();
    format!("{start}…{}", end.iter().rev().collect::<String>())
}

/// The first of `chars` that fit in `width` columns.
fn take_width(chars: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    chars.take_while(move |c| {
        used += c.width().unwrap_or(0);
        used <= width
    })
}

/// Makes `text` printable, and breaks it at spaces into indented lines that fit `width`.
/// The last line has no newline.
pub fn wrap(text: &str, indent: usize, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(" ".repeat(indent) + word),
        }
    }
    lines.join("\n")
}

/// Like `wrap`, but `label` takes the place of the first indent, and the last line has a newline.
pub fn wrap_after(label: impl Display, text: &str, indent: usize, width: usize) -> String {
    format!("{label}{}\n", wrap(text, indent, width).trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_shortened_by_its_width_on_the_screen() {
        for (text, width, end_cut, middle_cut) in [
            ("abcde", 5, "abcde", "abcde"),
            ("abcdef", 5, "abcd…", "ab…ef"),
            ("一二三四", 6, "一二…", "一…四"),
        ] {
            assert_eq!(shorten(text, width), end_cut);
            assert_eq!(shorten_middle(text, width), middle_cut);
        }
    }

    #[test]
    fn wrapping_breaks_only_at_spaces() {
        assert_eq!(wrap("aa bb cccccccc", 2, 7), "  aa bb\n  cccccccc");
        assert_eq!(wrap("a\nb", 0, 80), r"a\nb");
        assert_eq!(wrap_after("> ", "aa bb cc", 2, 7), "> aa bb\n  cc\n");
    }
}
