//! Explains in a few lines why a case or a build failed.

use colored::Colorize;

use crate::model::text::{count, printable};
use crate::model::{
    CaseResult, DialogueLine, Input, SavedFile, SolutionResult, SourceLine, Speaker, Suite, Verdict,
};
use crate::report::layout::{self, COMPILER_WIDTH, field, printable_lines, quote};
use crate::report::{Console, diff};

/// Takes the place of the explanation of a case in a hidden suite.
pub const HIDDEN: &str = "the suite is hidden";
/// Of a longer input, only the size is shown.
const MAX_INPUT_LINES: usize = 60;
const MAX_STDERR_LINES: usize = 6;

/// What happened to a case, in one line.
pub fn case_message<'r>(result: &'r CaseResult) -> &'r str {
    result
        .message
        .as_deref()
        .unwrap_or(result.verdict.full_name())
}

/// With a `console`, the explanation also has the advice, the paths of the files, and the stderr of the checker
/// or interactor. Exports pass `None`, because they may be read by others on other machines.
pub fn explain_case(
    result: &CaseResult,
    suite: &Suite,
    width: usize,
    console: Option<&Console>,
) -> String {
    let mut text =
        explain_verdict(result, suite, width, console) + &explain_streams(result, width, console);
    if let Some(console) = console
        && result.failure.is_some()
    {
        text += &judges_side(result, console);
        text += &output_field(result, console);
    }
    text
}

/// The message, the line that crashed, the first difference and the test that has it. With a
/// `console`, also the advice.
pub fn explain_verdict(
    result: &CaseResult,
    suite: &Suite,
    width: usize,
    console: Option<&Console>,
) -> String {
    let mut text = String::new();
    if let Some(message) = &result.message {
        text += &(layout::wrap(message, 2, width) + "\n");
    }
    if let (Some(advice), Some(_)) = (&result.advice, console) {
        text += &advice_field(advice, width);
    }
    let Some(failure) = &result.failure else {
        return text;
    };
    text.extend(
        failure
            .source_line
            .as_ref()
            .map(|line| source_line_field(line, width)),
    );
    if let Some(difference) = &failure.diff {
        text += &diff::render(difference, suite.comparison_for(result.case), width);
    }
    if let Some(test) = &failure.test {
        text += &input_field("in", Some(&test.input), Some(test.place()));
    }
    text
}

pub fn advice_field(advice: &str, width: usize) -> String {
    field("help", layout::wrap(advice, 10, width).trim_start())
}

pub fn source_line_field(line: &SourceLine, width: usize) -> String {
    let place = printable(format!("{}:{}", line.file, line.number));
    field("at", &place) + &quote(&printable_lines(&line.text), width)
}

/// The end of the dialogue, the input if it is short, and the end of stderr.
pub fn explain_streams(result: &CaseResult, width: usize, console: Option<&Console>) -> String {
    let input_path = console.map(|console| console.path(&result.case.input));
    let Some(failure) = &result.failure else {
        return input_path
            .map(|path| field("input", &path))
            .unwrap_or_default();
    };
    let mut text = String::from_iter(
        failure
            .dialogue
            .as_ref()
            .map(|lines| dialogue(lines, width)),
    );
    text += &input_field("input", failure.input.as_ref(), input_path);
    let file = result
        .streams
        .as_ref()
        .and_then(|streams| streams.stderr.as_ref());
    let path = file
        .zip(console)
        .map(|(file, console)| saved_path(file, console));
    text + &stderr_field("stderr", &failure.stderr, path, width)
}

/// The stderr of the checker or the interactor, and the path of the answer.
pub fn judges_side(result: &CaseResult, console: &Console) -> String {
    let stderr = result
        .failure
        .as_ref()
        .map_or(&[][..], |failure| &failure.helper_stderr);
    let mut text = stderr_field("judge", stderr, None, console.width);
    if let Some(answer) = &result.case.answer
        && matches!(result.verdict, Verdict::WrongAnswer | Verdict::Presentation)
    {
        text += &field("answer", &console.path(answer));
    }
    text
}

pub fn output_field(result: &CaseResult, console: &Console) -> String {
    let Some(failure) = &result.failure else {
        return String::new();
    };
    match &failure.output {
        Some(file) => field("output", &saved_path(file, console)),
        None if failure.dialogue.is_some() => String::new(),
        None => field("output", "(none)"),
    }
}

pub fn saved_path(file: &SavedFile, console: &Console) -> String {
    match file {
        Ok(path) => console.path(path),
        Err(reason) => format!("not kept: {}", printable(reason)),
    }
}

/// The time and the memory that a run used.
pub fn usage_field(result: &CaseResult) -> String {
    let Some(usage) = result.usage else {
        return String::new();
    };
    let memory = usage.memory.map(|memory| format!(", {memory}"));
    field(
        "used",
        &format!(
            "{}{}",
            usage.cpu.unwrap_or(usage.wall),
            memory.unwrap_or_default()
        ),
    )
}

/// Quotes a short input, and gives the size of any other.
fn input_field(name: &str, input: Option<&Input>, place: Option<String>) -> String {
    let mut value = Vec::from_iter(place);
    let mut lines = input.map_or(Vec::new(), |input| printable_lines(&input.start));
    if !(1..=MAX_INPUT_LINES).contains(&lines.len()) {
        value.extend(input.map(|input| format!("({})", input.size)));
        lines.clear();
    }
    field(name, &value.join(" ")) + &quote(&lines, usize::MAX)
}

/// Quotes the last lines of `stderr`, if it has any. `path` names the file that has all of it.
fn stderr_field(name: &str, stderr: &[u8], path: Option<String>, width: usize) -> String {
    let lines = printable_lines(stderr);
    if lines.is_empty() {
        return String::new();
    }
    let omitted = lines.len().saturating_sub(MAX_STDERR_LINES);
    let mut value = Vec::from_iter(path);
    if omitted > 0 {
        value.push("(its end)".to_owned());
    }
    field(name, &value.join(" ")) + &quote(&lines[omitted..], width)
}

pub fn dialogue(lines: &[DialogueLine], width: usize) -> String {
    if lines.is_empty() {
        return format!("  {}\n", "neither side said anything".dimmed());
    }
    let row = |line: &DialogueLine| {
        let mut speaker = format!("{:>12}", line.speaker.name()).normal();
        if line.speaker != Speaker::Solution {
            speaker = speaker.dimmed();
        }
        let text = layout::shorten(&printable_lines(&line.text).concat(), width - 15);
        let row = format!("{speaker} {} {text}", "│".dimmed());
        format!("{}\n", row.trim_end())
    };
    lines.iter().map(row).collect()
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
