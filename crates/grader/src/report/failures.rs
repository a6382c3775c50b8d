//! Explains the first few failures, each in a few lines, and counts the rest.

use colored::Colorize;

use super::{Console, Detail, Rerun, diff, layout};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Demand, Remark, Report, SolutionResult, Speaker, Suite, Verdict};

const MOST_SHOWN: usize = 3;
const INPUT_LINES: usize = 8;
const STDERR_LINES: usize = 6;
const COMPILER_LINES: usize = 20;

pub fn blocks(report: &Report, console: &Console, rerun: &Rerun) -> Vec<String> {
    // Each failure's rank among those of its solution, so that every solution gets a turn.
    let mut failures = Vec::new();
    let mut said = std::collections::BTreeSet::new();
    for result in report.results.iter().filter(|result| {
        result
            .surprises
            .as_ref()
            .is_none_or(|missed| !missed.is_empty())
    }) {
        // A broken checker or toolchain fails every solution with the same words.
        let is_new = |message: &&String| {
            result.verdict != Verdict::Judge || said.insert(message.to_string())
        };
        failures.extend(
            result
                .message
                .as_ref()
                .filter(is_new)
                .map(|_| (0, result, None)),
        );
        let cases = result.named_cases().filter(|(_, suite, case)| {
            case.verdict.is_failure() && !is_foreseen(result, suite, case)
        });
        failures.extend(
            cases
                .enumerate()
                .map(|(rank, case)| (rank, result, Some(case))),
        );
    }
    let mut shown: Vec<usize> = (0..failures.len()).collect();
    shown.sort_by_key(|&index| failures[index].0);
    // With `-v`, every solution has its first.
    let firsts = failures
        .iter()
        .filter(|(rank, ..)| *rank == 0 && console.detail == Detail::Verbose);
    shown.truncate(firsts.count().max(MOST_SHOWN));
    shown.sort_unstable();

    let mut blocks: Vec<String> = shown
        .iter()
        .map(|&index| match &failures[index] {
            (_, result, None) => build_failure(result, console),
            (_, result, Some((id, suite, case))) => {
                heading(case.verdict, id, result)
                    + &case_failure(case, suite, console)
                    + &field("rerun", &rerun.command(result, suite, case.case))
                    + &rerun
                        .shrink(result, case)
                        .map(|command| field("shrink", &command))
                        .unwrap_or_default()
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

/// Whether a label, that was missed in some other way, allows this failure.
fn is_foreseen(result: &SolutionResult, suite: &Suite, case: &CaseResult) -> bool {
    let label = result
        .solution
        .label
        .as_ref()
        .filter(|_| result.surprises.is_some());
    label.is_some_and(|label| {
        case.verdict != Verdict::Judge
            && label.demands.iter().all(|demand| match demand {
                Demand::Every(scope, verdicts) => {
                    !scope.holds(&suite.name, &case.case.name) || verdicts.contains(&case.verdict)
                }
                Demand::Overall(verdicts) => verdicts.contains(&case.verdict),
                _ => true,
            })
    })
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
    if let Some(line) = &failure.source_line {
        text += &field("at", &printable(format!("{}:{}", line.file, line.number)));
        text += &quote(&lines(&line.text), console.width);
    }
    if let Some(remarks) = &failure.dialogue {
        text += &dialogue(remarks, console.width);
    }
    if let Some(found) = &failure.diff {
        text += &diff::render(
            found,
            result
                .case
                .extras
                .comparison
                .as_ref()
                .unwrap_or(&suite.comparison),
            console.width,
        );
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
    for (name, stderr) in [("stderr", &failure.stderr), ("judge", &failure.tool_stderr)] {
        let stderr = lines(stderr);
        if !stderr.is_empty() {
            let hidden = stderr.len().saturating_sub(STDERR_LINES);
            text += &field(name, if hidden > 0 { "(its end)" } else { "" });
            text += &quote(&stderr[hidden..], console.width);
        }
    }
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

fn dialogue(remarks: &[Remark], width: usize) -> String {
    if remarks.is_empty() {
        return format!("  {}\n", "neither side said anything".dimmed());
    }
    let row = |remark: &Remark| {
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
