//! An input that `stress` or `shrink` found, with both outputs.

use colored::Colorize;

use super::explanation::{field, lines, quote};
use super::{Console, layout};
use crate::model::text::{count, printable};
use crate::model::{Counterexample, Verdict};

const MAX_LINES: usize = 20;
const MAX_BYTES: usize = 4096;

/// `facts` follow it, each with a name of at most seven letters.
pub fn render(
    title: &str,
    found: &Counterexample,
    facts: &[(&str, String)],
    console: &Console,
) -> String {
    let result = &found.result;
    let mut text = format!(
        "{} {}\n",
        layout::verdict(result.verdict),
        printable(title).bold()
    );
    text.extend(
        result
            .message
            .iter()
            .map(|message| layout::wrap(&printable(message), "  ", console.width) + "\n"),
    );
    let failed = result.verdict.is_failure();
    let parts = [
        ("input", Some(&found.input)),
        ("answer", found.answer.as_ref().filter(|_| failed)),
        (
            "output",
            Some(&result.output).filter(|_| failed && found.answer.is_some()),
        ),
        (
            "stderr",
            Some(&result.stderr).filter(|stderr| failed && !stderr.is_empty()),
        ),
    ];
    for (name, bytes) in parts
        .into_iter()
        .filter_map(|(name, bytes)| Some((name, bytes?)))
    {
        text += &block(name, bytes, console);
    }
    text.extend(facts.iter().map(|(name, value)| field(name, value)));
    text
}

fn block(name: &str, bytes: &[u8], console: &Console) -> String {
    let all = lines(&bytes[..bytes.len().min(MAX_BYTES)]);
    let note = match all.len() {
        0 => "(none)".to_owned(),
        shown if shown > MAX_LINES || bytes.len() > MAX_BYTES => format!(
            "(its start, of {})",
            count(memchr::memchr_iter(b'\n', bytes).count(), "line")
        ),
        _ => String::new(),
    };
    field(name, &note) + &quote(&all[..all.len().min(MAX_LINES)], console.width)
}

pub fn compile_error(solution: &str, log: &str) -> String {
    let title = format!(
        "{}: {}",
        printable(solution).bold(),
        Verdict::Compile.full_name()
    );
    format!(
        "{} {title}\n{}",
        layout::verdict(Verdict::Compile),
        quote(&lines(log.as_bytes()), 400)
    )
}
