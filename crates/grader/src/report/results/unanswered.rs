//! Shows what the solutions printed for the inputs that have no answer.

use std::path::Path;

use colored::Colorize;

use super::{first_failures, whole_cases};
use crate::model::text::{count, printable, relative};
use crate::model::{CaseResult, Diagnostic, Report, SolutionResult, Suite, Verdict};
use crate::report::failure::{self, Failed, Step};
use crate::report::layout::{field, printable_lines, quote};
use crate::report::{Console, shell_line};
use crate::support::text_file;

const MAX_LINES: usize = 60;
const MAX_BYTES: usize = 4 << 10;

/// `report` has the runs on those inputs. A failed build is shown unless the `graded` report has it.
pub fn print(report: &Report, graded: &Report, console: &Console) -> Result<(), Diagnostic> {
    let mut not_run = 0;
    for result in &report.results {
        if !result.was_built() {
            let is_same = |other: &SolutionResult| other.solution.source == result.solution.source;
            if result.build_failure.is_some() && !graded.results.iter().any(is_same) {
                let failed = Failed::at(result, Step::Build);
                console.print(&(first_failures::block(&failed, report, console, None) + "\n"))?;
            }
            continue;
        }
        for (suite, case) in result.suite_cases() {
            if case.verdict == Verdict::Skipped && case.usage.is_none() {
                not_run += 1;
                continue;
            }
            console.print(&(heading(result, suite, case) + "\n"))?;
            if report.is_full {
                whole_cases::print_case(suite, case, console)?;
            } else {
                console.print(&excerpts(suite, case, console))?;
            }
            console.print(&(save_command(case, console).unwrap_or_default() + "\n"))?;
        }
    }
    if not_run == 0 || report.is_full {
        return Ok(());
    }
    let rest = count(not_run, "more input");
    console.print(&format!("… and {rest} with no answer; --full runs all\n\n"))
}

fn heading(result: &SolutionResult, suite: &Suite, case: &CaseResult) -> String {
    if case.verdict.is_failure() {
        let step = Step::Case(suite, case);
        return Failed::at(result, step).heading() + ", on an input with no answer";
    }
    let mut name = printable(result.problem.case_id(suite, case.case))
        .bold()
        .to_string();
    if result.problem.has_several_solutions() {
        name += &format!(" by {}", printable(&result.solution.name));
    }
    format!(
        "{} {name}: no answer, so the output is not checked",
        "??".yellow()
    )
}

fn excerpts(suite: &Suite, case: &CaseResult, console: &Console) -> String {
    let mut text = failure::explain_verdict(case, suite, console.width, Some(console));
    text += &failure::usage_field(case);
    text += &failure::explain_streams(case, console.width, Some(console));
    text += &failure::output_field(case, console);
    text.extend(saved_output(case).and_then(quote_start));
    text
}

fn quote_start(path: &Path) -> Option<String> {
    let start = text_file::read_start(path, MAX_BYTES as u64).ok()?;
    let lines = printable_lines(&start);
    let mut text = quote(&lines[..lines.len().min(MAX_LINES)], usize::MAX);
    if lines.len() > MAX_LINES || start.len() == MAX_BYTES {
        text += "  … and more; --full shows all\n";
    }
    Some(text)
}

/// The command that makes the output of a run that ended well the answer.
fn save_command(case: &CaseResult, console: &Console) -> Option<String> {
    if case.verdict.is_failure() {
        return None;
    }
    // An `a.out` beside `a.in` may be a compiled program.
    let named = |extension| {
        case.case
            .input
            .with_file_name(format!("{}.{extension}", case.case.name))
    };
    let answer = ["out", "ans"]
        .map(named)
        .into_iter()
        .find(|path| !path.exists())?;
    let word = |path: &Path| match relative(path, &console.here) {
        word if word.starts_with('-') => format!("./{word}"),
        word => word,
    };
    let words = ["cp".to_owned(), word(saved_output(case)?), word(&answer)];
    Some(
        String::from("  If the output is right, this makes it the answer:\n")
            + &field("save", &shell_line(words.into_iter())),
    )
}

fn saved_output<'a>(case: &'a CaseResult) -> Option<&'a Path> {
    case.streams.as_ref()?.output.as_ref()?.as_deref().ok()
}
