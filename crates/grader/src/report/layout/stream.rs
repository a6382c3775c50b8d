//! Quotes a text of any size, with long lines uncut, in a bounded amount of memory.

use std::io::{self, BufRead, Read};

use super::quote::{bar, printable_line};

/// About how much of a line is read at once, and how much text is printed at once.
const PIECE: usize = 64 << 10;

/// Gives the quoted text to `print` in pieces, each of which can be escaped on its own.
pub fn quote_stream(
    mut text: impl BufRead,
    mut print: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let (bar, mut line, mut quoted) = (bar(), Vec::new(), String::new());
    let mut is_mid_line = false;
    loop {
        let read = text
            .by_ref()
            .take(PIECE as u64)
            .read_until(b'\n', &mut line)?;
        if line.is_empty() {
            return print(&quoted);
        }
        if !is_mid_line {
            quoted += &bar;
        }
        is_mid_line = read == PIECE && !line.ends_with(b"\n");
        if is_mid_line {
            let end = place_to_split(&line);
            quoted += &printable_line(&line[..end]);
            line.drain(..end);
        } else {
            quoted += &printable_line(line.strip_suffix(b"\n").unwrap_or(&line));
            quoted.push('\n');
            line.clear();
        }
        if quoted.len() >= PIECE {
            print(&quoted)?;
            quoted.clear();
        }
    }
}

/// A place near the end of `line` that is not inside a character, not after a CR, and not inside
/// the `##[` that starts a command in a CI log.
fn place_to_split(line: &[u8]) -> usize {
    let last = line.len() - 2;
    let is_safe = |&at: &usize| {
        let starts_character = line[at] & 0xc0 != 0x80;
        let mut around = line[at - 2..at + 2].windows(3);
        starts_character && line[at - 1] != b'\r' && !around.any(|bytes| bytes == b"##[")
    };
    (last - 8..=last).rev().find(is_safe).unwrap_or(last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::escape::escape_ci_commands;

    #[test]
    fn a_long_line_comes_out_as_if_it_were_quoted_at_once() {
        for padding in PIECE - 12..PIECE + 2 {
            let line = "x".repeat(padding) + "𝄞##[\ré\x1b";
            let mut printed = String::new();
            let print = |piece: &str| {
                printed += &escape_ci_commands(piece);
                Ok(())
            };
            quote_stream(format!("{line}\nend").as_bytes(), print).unwrap();
            let whole = format!("{0}{1}\n{0}end\n", bar(), printable_line(line.as_bytes()));
            assert!(printed == escape_ci_commands(&whole), "{padding}");
        }
    }
}
