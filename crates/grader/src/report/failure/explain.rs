//! Explains in a few lines why a case or a build failed.

use colored::Colorize;

use crate::model::text::{count, printable};
use crate::model::{CaseResult, DialogueLine, Input, SolutionResult, Speaker, Suite, Verdict};
use crate::report::layout::{self, COMPILER_WIDTH, field, printable_lines, quote};
use crate::report::{Console, diff};

/// Takes the place of the explanation of a case in a hidden suite.
pub const HIDDEN: &str = "the suite is hidden";
/// Of a longer input, only the size is shown.
const MAX_INPUT_LINES: usize = 8;
const MAX_STDERR_LINES: usize = 6;

/// What happened to a case, in one line.
pub fn case_message<'r>(result: &'r CaseResult) -> &'r str {
    result
        .message
        .as_deref()
        .unwrap_or(result.verdict.full_name())
}

/// With a `console`, the explanation also has the paths of the files, and the stderr of the checker
/// or interactor. Exports pass `None`, because they may be read by others on other machines.
pub fn explain_case(
    result: &CaseResult,
    suite: &Suite,
    width: usize,
    console: Option<&Console>,
) -> String {
    let mut text = String::new();
    if let Some(message) = &result.message {
        text += &(layout::wrap(message, 2, width) + "\n");
    }
    let input_path = console.map(|console| console.path(&result.case.input));
    let Some(failure) = &result.failure else {
        text.extend(input_path.map(|path| field("input", &path)));
        return text;
    };
    if let Some(line) = &failure.source_line {
        text += &field("at", &printable(format!("{}:{}", line.file, line.number)));
        text += &quote(&printable_lines(&line.text), width);
    }
    if let Some(lines) = &failure.dialogue {
        text += &dialogue(lines, width);
    }
    if let Some(difference) = &failure.diff {
        text += &diff::render(difference, suite.comparison_for(result.case), width);
    }
    text += &input_field(failure.input.as_ref(), input_path, width);
    text += &stderr_field("stderr", &failure.stderr, width);

    let Some(console) = console else { return text };
    text += &stderr_field("judge", &failure.helper_stderr, width);
    if let Some(answer) = &result.case.answer
        && matches!(result.verdict, Verdict::WrongAnswer | Verdict::Presentation)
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

/// Quotes a short input, and gives the size of any other.
fn input_field(input: Option<&Input>, path: Option<String>, width: usize) -> String {
    let mut value = Vec::from_iter(path);
    let mut lines = input.map_or(Vec::new(), |input| printable_lines(&input.start));
    if !(1..=MAX_INPUT_LINES).contains(&lines.len()) {
        value.extend(input.map(|input| format!("({})", input.size)));
        lines.clear();
    }
    field("input", &value.join(" ")) + &quote(&lines, width)
}

/// Quotes the last lines of `stderr`, if it has any.
fn stderr_field(name: &str, stderr: &[u8], width: usize) -> String {
    let lines = printable_lines(stderr);
    if lines.is_empty() {
        return String::new();
    }
    let omitted = lines.len().saturating_sub(MAX_STDERR_LINES);
    field(name, if omitted > 0 { "(its end)" } else { "" }) + &quote(&lines[omitted..], width)
}

fn dialogue(lines: &[DialogueLine], width: usize) -> String {
    if lines.is_empty() {
        return format!("  {}\n", "neither side said anything".dimmed());
    }
    let row = |line: &DialogueLine| {
        let mut speaker = format!("{:>12}", speaker_name(line.speaker)).normal();
        if line.speaker == Speaker::Interactor {
            speaker = speaker.dimmed();
        }
        let text = layout::shorten(&printable_lines(&line.text).concat(), width - 15);
        let row = format!("{speaker} {} {text}", "│".dimmed());
        format!("{}\n", row.trim_end())
    };
    lines.iter().map(row).collect()
}

pub fn speaker_name(speaker: Speaker) -> &'static str {
    match speaker {
        Speaker::Solution => "solution",
        Speaker::Interactor => "interactor",
    }
}

/// Quotes the first `max_lines` lines of a failed build's log. `hint` says how to see the rest.
pub fn compiler_log(result: &SolutionResult, max_lines: usize, hint: &str) -> String {
    let log = result.build_failure.as_deref().unwrap_or_default();
    let lines = printable_lines(log.as_bytes());
    let (shown, rest) = lines.split_at(lines.len().min(max_lines));
    let mut text = quote(shown, COMPILER_WIDTH);
    if !rest.is_empty() {
        text += &format!("  … and {}{hint}\n", count(rest.len(), "more line"));
    }
    text
}
