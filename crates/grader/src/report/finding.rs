//! An input that `stress` or `shrink` found, with both outputs.

use colored::Colorize;

use super::explanation::{field, lines, quote};
use super::{Console, layout};
use crate::model::text::{count, printable};
use crate::model::{Finding, Verdict};

const MOST_LINES: usize = 20;
const MOST_BYTES: usize = 4096;

/// `facts` follow it, each with a name of at most seven letters.
pub fn render(title: &str, found: &Finding, facts: &[(&str, String)], console: &Console) -> String {
    let trial = &found.trial;
    let mut text = format!(
        "{} {}\n",
        layout::verdict(trial.verdict),
        printable(title).bold()
    );
    text.extend(
        trial
            .message
            .iter()
            .map(|message| layout::wrap(&printable(message), "  ", console.width) + "\n"),
    );
    let failed = trial.verdict.is_failure();
    let parts = [
        ("input", Some(&found.input)),
        ("answer", found.answer.as_ref().filter(|_| failed)),
        (
            "output",
            Some(&trial.output).filter(|_| failed && found.answer.is_some()),
        ),
        (
            "stderr",
            Some(&trial.stderr).filter(|stderr| failed && !stderr.is_empty()),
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
    let all = lines(&bytes[..bytes.len().min(MOST_BYTES)]);
    let note = match all.len() {
        0 => "(none)".to_owned(),
        shown if shown > MOST_LINES || bytes.len() > MOST_BYTES => format!(
            "(its start, of {})",
            count(memchr::memchr_iter(b'\n', bytes).count(), "line")
        ),
        _ => String::new(),
    };
    field(name, &note) + &quote(&all[..all.len().min(MOST_LINES)], console.width)
}

pub fn compile_error(solution: &str, log: &str) -> String {
    let title = format!(
        "{}: {}",
        printable(solution).bold(),
        Verdict::Compile.words()
    );
    format!(
        "{} {title}\n{}",
        layout::verdict(Verdict::Compile),
        quote(&lines(log.as_bytes()), 400)
    )
}
