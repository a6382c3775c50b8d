//! Explains the first few failures, each in a few lines, and counts the rest.

use colored::Colorize;

use super::{Console, Detail, diff, layout};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Report, SolutionResult, Suite, Verdict};

const MOST_SHOWN: usize = 3;
const INPUT_LINES: usize = 8;
const STDERR_LINES: usize = 6;
const COMPILER_LINES: usize = 20;

/// The command that grades one case again, as the words before and after its id.
pub struct Rerun {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Rerun {
    fn command(&self, id: &str) -> String {
        // After `--`, an id that starts with a dash is still an id.
        let words: Vec<&str> = match id.starts_with('-') {
            true => self
                .before
                .iter()
                .chain(&self.after)
                .map(String::as_str)
                .chain(["--", id])
                .collect(),
            false => self
                .before
                .iter()
                .map(String::as_str)
                .chain([id])
                .chain(self.after.iter().map(String::as_str))
                .collect(),
        };
        words
            .into_iter()
            .map(shell_word)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A word that a shell reads back as it is, and that a terminal only shows.
fn shell_word(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-+=:,@".contains(c))
        && !word.is_empty()
    {
        return word.to_owned();
    }
    if printable(word) == word
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into_owned();
    }
    let escaped = word.bytes().map(|byte| match byte {
        b'/' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("$'{}'", escaped.collect::<String>())
}

pub fn blocks(report: &Report, console: &Console, rerun: &Rerun) -> Vec<String> {
    // Each failure's rank among those of its solution, so that every solution gets a turn.
    let mut failures = Vec::new();
    for result in &report.results {
        failures.extend(result.message.as_ref().map(|_| (0, result, None)));
        let cases = result
            .named_cases()
            .filter(|(_, _, case)| case.verdict.is_failure());
        failures.extend(
            cases
                .enumerate()
                .map(|(rank, case)| (rank, result, Some(case))),
        );
    }
    let mut shown: Vec<usize> = (0..failures.len()).collect();
    shown.sort_by_key(|&index| failures[index].0);
    shown.truncate(MOST_SHOWN);
    shown.sort_unstable();

    let mut blocks: Vec<String> = shown
        .iter()
        .map(|&index| match &failures[index] {
            (_, result, None) => build_failure(result, console),
            (_, result, Some((id, suite, case))) => {
                heading(case.verdict, id, result)
                    + &case_failure(case, suite, console)
                    + &field("rerun", &rerun.command(id))
            }
        })
        .collect();
    if failures.len() > shown.len() {
        let rest = count(failures.len() - shown.len(), "more failure");
        let how = if console.detail == Detail::Verbose {
            ""
        } else {
            "; -v lists every case"
        };
        blocks.push(format!("… and {rest}{how}\n"));
    }
    blocks
}

fn heading(verdict: Verdict, id: &str, result: &SolutionResult) -> String {
    let by = match result.problem.solutions.len() > 1 || result.message.is_some() {
        true => format!(" by {}", printable(&result.solution.name)),
        false => String::new(),
    };
    format!(
        "{} {}{by}: {}\n",
        layout::verdict(verdict),
        printable(id).bold(),
        verdict.words()
    )
}

fn build_failure(result: &SolutionResult, console: &Console) -> String {
    let log = lines(result.message.as_deref().unwrap_or_default().as_bytes());
    let most = if console.detail == Detail::Verbose {
        log.len()
    } else {
        log.len().min(COMPILER_LINES)
    };
    // Cutting a compiler's lines to the terminal would lose the point of many.
    let mut text = heading(result.verdict, &result.problem.id, result) + &quote(&log[..most], 400);
    if most < log.len() {
        text += &format!(
            "  … and {}; -v shows all\n",
            count(log.len() - most, "more line")
        );
    }
    text
}

fn case_failure(result: &CaseResult, suite: &Suite, console: &Console) -> String {
    let mut text = String::new();
    if let Some(message) = &result.message {
        text += &(layout::wrap(&printable(message), "  ", console.width) + "\n");
    }
    let input = console.path(&result.case.input);
    let Some(failure) = &result.failure else {
        return text + &field("input", &input);
    };
    if let Some(found) = &failure.diff {
        text += &diff::render(found, &suite.comparison, console.width);
    }

    let size = failure.input.as_ref().map(|input| input.size);
    let short = failure
        .input
        .as_ref()
        .and_then(|input| input.text.as_deref())
        .map(lines);
    match (
        short.filter(|lines| (1..=INPUT_LINES).contains(&lines.len())),
        size,
    ) {
        (Some(lines), _) => text += &(field("input", &input) + &quote(&lines, console.width)),
        (None, Some(size)) => text += &field("input", &format!("{input} ({size})")),
        (None, None) => text += &field("input", &input),
    }
    let stderr = lines(&failure.stderr);
    if !stderr.is_empty() {
        let hidden = stderr.len().saturating_sub(STDERR_LINES);
        text += &field("stderr", if hidden > 0 { "(its end)" } else { "" });
        text += &quote(&stderr[hidden..], console.width);
    }
    if failure.diff.is_some() {
        text += &field("answer", &console.path(&result.case.answer));
    }
    text + &match &failure.output {
        Some(Ok(path)) => field("output", &console.path(path)),
        Some(Err(reason)) => field("output", &format!("not kept: {}", printable(reason))),
        None => field("output", "(none)"),
    }
}

fn field(name: &str, value: &str) -> String {
    let line = format!("  {}{}{value}", name.cyan(), " ".repeat(8 - name.len()));
    format!("{}\n", line.trim_end())
}

/// The printable lines of a text, without the blank ones at its end.
fn lines(bytes: &[u8]) -> Vec<String> {
    let shown = |line: &[u8]| {
        let parts = line
            .strip_suffix(b"\r")
            .unwrap_or(line)
            .split(|&byte| byte == b'\t');
        parts.map(printable).collect::<Vec<_>>().join("    ")
    };
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    lines
        .filter(|_| !bytes.trim_ascii().is_empty())
        .map(shown)
        .collect()
}

/// The bar keeps other people's text from passing for ours.
fn quote(lines: &[String], width: usize) -> String {
    let quoted = |line: &String| {
        let line = format!("    {} {}", "│".dimmed(), layout::shorten(line, width - 6));
        format!("{}\n", line.trim_end())
    };
    lines.iter().map(quoted).collect()
}
