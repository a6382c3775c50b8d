//! Shows what the compiler said about the solutions that it built.

use std::path::{MAIN_SEPARATOR, Path};

use super::console::{Console, Detail};
use super::layout::{COMPILER_WIDTH, printable_lines, shorten, wrap};
use crate::model::text::{self, count};

/// With more solutions than this, as in a class, the solutions are only named.
const MAX_SOLUTIONS: usize = 2;
const MAX_NAMED: usize = 3;
const MAX_LINES: usize = 20;

/// `warnings` holds the path of each solution, and the compiler's log.
pub fn render(warnings: &[(&Path, &str)], console: &Console) -> String {
    if warnings.is_empty() {
        return String::new();
    }
    if console.detail == Detail::Quiet || warnings.len() > console.limit(MAX_SOLUTIONS) {
        let names = text::list(
            warnings.iter().map(|(path, _)| console.path(path)),
            MAX_NAMED,
        );
        let line = format!("The compiler warned about {names}; -v shows the warnings.");
        return wrap(&line, 0, console.width) + "\n";
    }
    let blocks = warnings.iter().map(|(path, log)| block(path, log, console));
    blocks.collect()
}

fn block(path: &Path, log: &str, console: &Console) -> String {
    let here = format!("{}{MAIN_SEPARATOR}", console.here.display());
    let words = log.split_inclusive([' ', '\n']);
    let log = String::from_iter(words.map(|word| word.strip_prefix(&here).unwrap_or(word)));
    let lines = printable_lines(log.as_bytes());
    let (shown, rest) = lines.split_at(lines.len().min(console.limit(MAX_LINES)));
    let mut text = format!("The compiler warned about {}:\n", console.path(path));
    // The lines start with their places, so that an editor can jump to them.
    for line in shown {
        text += &format!("  {}\n", shorten(line, COMPILER_WIDTH));
    }
    if !rest.is_empty() {
        text += &format!("  … and {}; -v shows all\n", count(rest.len(), "more line"));
    }
    text + "\n"
}
