//! Named fields, and quoted lines from inputs, outputs and logs.

use colored::Colorize;

use super::fit::shorten;
use crate::model::text::printable;

/// A compiler's lines are cut at this width, because many make no sense when cut to the terminal's.
pub const COMPILER_WIDTH: usize = 400;

/// One line with a name and a value. The name has at most seven characters.
pub fn field(name: &str, value: &str) -> String {
    let line = format!("  {}{}{value}", name.cyan(), " ".repeat(8 - name.len()));
    format!("{}\n", line.trim_end())
}

/// The lines of a text, made printable, without the blank lines at its end.
pub fn printable_lines(bytes: &[u8]) -> Vec<String> {
    let bytes = bytes.trim_ascii_end();
    if bytes.is_empty() {
        return Vec::new();
    }
    bytes
        .split(|&byte| byte == b'\n')
        .map(printable_line)
        .collect()
}

pub(super) fn printable_line(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    Vec::from_iter(line.split(|&byte| byte == b'\t').map(printable)).join("    ")
}

/// What starts each quoted line.
pub(super) fn bar() -> String {
    format!("    {} ", "│".dimmed())
}

/// Puts a bar before each line, so that a program's text cannot be mistaken for the grader's.
pub fn quote(lines: &[String], width: usize) -> String {
    let quote_line = |line: &String| {
        let line = bar() + &shorten(line, width - 6);
        format!("{}\n", line.trim_end())
    };
    lines.iter().map(quote_line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_lose_their_line_ends_and_control_characters() {
        for (bytes, lines) in [
            (&b" \n\n"[..], &[][..]),
            (b"a\r\n\nb\n\n", &["a", "", "b"]),
            (b"a\tb\x1b\xff", &[r"a    b\x1b\xff"]),
        ] {
            assert_eq!(super::printable_lines(bytes), lines);
        }
    }
}
