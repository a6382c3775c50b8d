//! Shows an input that `stress` or `shrink` found, with the answer and the solution's output.

use colored::Colorize;

use super::console::print_to_stderr;
use super::failure::{dialogue, source_line_field};
use super::layout::{self, COMPILER_WIDTH, field, printable_lines, quote};
use super::{Console, Detail};
use crate::format::Format;
use crate::model::text::{count, printable};
use crate::model::{Counterexample, RunResult, Verdict};

const MAX_LINES: usize = 20;
const MAX_BYTES: usize = 4096;

/// `facts` are shown after the counterexample. Their names have at most seven characters.
pub fn render(
    title: &str,
    found: &Counterexample,
    facts: &[(&str, String)],
    console: &Console,
) -> String {
    let (result, width) = (&found.result, console.width);
    let verdict = layout::verdict(result.verdict);
    let mut text = format!("{verdict} {}\n", printable(title).bold());
    if let Some(message) = &result.message {
        text += &(layout::wrap(message, 2, width) + "\n");
    }
    text.extend(
        result
            .source_line
            .as_ref()
            .map(|line| source_line_field(line, width)),
    );
    text += &block("input", &found.input, width);
    if result.verdict.is_failure() {
        if let Some(answer) = &found.answer {
            text += &block("answer", answer, width);
        }
        text += &match &result.dialogue {
            Some(lines) => dialogue(lines, width),
            None => block("output", &result.output, width),
        };
        if !result.stderr.is_empty() {
            text += &block("stderr", &result.stderr, width);
        }
    }
    text.extend(facts.iter().map(|(name, value)| field(name, value)));
    text
}

/// Prints the end of the dialogue on stderr, if the task is interactive and `-q` is not given.
pub fn print_dialogue(result: &RunResult, console: &Console) {
    if let Some(lines) = &result.dialogue
        && console.detail > Detail::Quiet
    {
        print_to_stderr(&console.for_stderr(|| dialogue(lines, console.width)));
    }
}

/// Quotes the start of `bytes` under a name.
fn block(name: &str, bytes: &[u8], width: usize) -> String {
    let lines = printable_lines(&bytes[..bytes.len().min(MAX_BYTES)]);
    let note = match lines.len() {
        0 => "(none)".to_owned(),
        shown if shown > MAX_LINES || bytes.len() > MAX_BYTES => {
            let total = memchr::memchr_iter(b'\n', bytes).count();
            format!("(the start of {})", count(total, "line"))
        }
        _ => String::new(),
    };
    field(name, &note) + &quote(&lines[..lines.len().min(MAX_LINES)], width)
}

pub fn compile_error(solution: &str, log: &str) -> String {
    let verdict = layout::verdict(Verdict::Compile);
    let name = printable(solution).bold();
    let log = quote(&printable_lines(log.as_bytes()), COMPILER_WIDTH);
    format!("{verdict} {name}: {}\n{log}", Verdict::Compile.full_name())
}

/// Shows the format that was inferred from this many `inputs`.
pub fn assumed_format(format: &Format, inputs: usize) -> String {
    let notation = format.to_string();
    let lines = notation
        .lines()
        .map(|line| format!("  {}\n", printable(line)));
    format!(
        "Assuming this format, from {}. If it is wrong or too narrow, correct it and pass it to --format\n{}\n",
        count(inputs, "input"),
        String::from_iter(lines)
    )
}
