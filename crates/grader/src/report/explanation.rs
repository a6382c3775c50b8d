//! Why one case failed, in a few lines of text.

use colored::Colorize;

use super::{Console, diff, layout};
use crate::model::text::printable;
use crate::model::{CaseResult, DialogueLine, Speaker, Suite, Verdict};

const INPUT_LINES: usize = 8;
const STDERR_LINES: usize = 6;

/// With a `console`, it also names the files, and shows what the judge's tools said.
pub fn explain(
    result: &CaseResult,
    suite: &Suite,
    width: usize,
    console: Option<&Console>,
) -> String {
    let mut text = String::new();
    if let Some(message) = &result.message {
        text += &(layout::wrap(&printable(message), "  ", width) + "\n");
    }
    let path = console.map(|console| console.path(&result.case.input));
    let Some(failure) = &result.failure else {
        return text + &path.map(|path| field("input", &path)).unwrap_or_default();
    };
    if let Some(line) = &failure.source_line {
        text += &field("at", &printable(format!("{}:{}", line.file, line.number)));
        text += &quote(&lines(&line.text), width);
    }
    if let Some(remarks) = &failure.dialogue {
        text += &dialogue(remarks, width);
    }
    if let Some(found) = &failure.diff {
        text += &diff::render(found, suite.comparison_for(result.case), width);
    }

    let short = failure.input.as_ref().map(|input| lines(&input.start));
    let short = short.filter(|lines| (1..=INPUT_LINES).contains(&lines.len()));
    let size = failure.input.as_ref().filter(|_| short.is_none());
    let words: Vec<String> = path
        .into_iter()
        .chain(size.map(|input| format!("({})", input.size)))
        .collect();
    text += &(field("input", &words.join(" ")) + &quote(&short.unwrap_or_default(), width));
    let of_judge = console.map(|_| ("judge", &failure.helper_stderr));
    for (name, stderr) in [("stderr", &failure.stderr)].into_iter().chain(of_judge) {
        let stderr = lines(stderr);
        if !stderr.is_empty() {
            let hidden = stderr.len().saturating_sub(STDERR_LINES);
            text += &field(name, if hidden > 0 { "(its end)" } else { "" });
            text += &quote(&stderr[hidden..], width);
        }
    }
    let Some(console) = console else { return text };
    if let (Some(answer), Verdict::WrongAnswer | Verdict::Presentation) =
        (&result.case.answer, result.verdict)
    {
        text += &field("answer", &console.path(answer));
    }
    text + &match &failure.output {
        Some(Ok(path)) => field("output", &console.path(path)),
        Some(Err(reason)) => field("output", &format!("not kept: {}", printable(reason))),
        None if failure.dialogue.is_some() => String::new(),
        None => field("output", "(none)"),
    }
}

fn dialogue(remarks: &[DialogueLine], width: usize) -> String {
    if remarks.is_empty() {
        return format!("  {}\n", "neither side said anything".dimmed());
    }
    let row = |remark: &DialogueLine| {
        let who = match remark.speaker {
            Speaker::Solution => format!("{:>12}", "solution").normal(),
            Speaker::Interactor => format!("{:>12}", "interactor").dimmed(),
        };
        let said = layout::shorten(&lines(&remark.text).concat(), width - 15);
        format!("{who} {} {said}", "│".dimmed())
            .trim_end()
            .to_owned()
            + "\n"
    };
    remarks.iter().map(row).collect()
}

pub(super) fn field(name: &str, value: &str) -> String {
    let line = format!("  {}{}{value}", name.cyan(), " ".repeat(8 - name.len()));
    format!("{}\n", line.trim_end())
}

/// The printable lines of a text, without the blank ones at its end.
pub(super) fn lines(bytes: &[u8]) -> Vec<String> {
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
pub(super) fn quote(lines: &[String], width: usize) -> String {
    let quoted = |line: &String| {
        let line = format!("    {} {}", "│".dimmed(), layout::shorten(line, width - 6));
        format!("{}\n", line.trim_end())
    };
    lines.iter().map(quoted).collect()
}
