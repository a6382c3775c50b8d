//! `--full`: prints the whole input, output and stderr of each case, straight from their files.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use super::first_failures::commands;
use crate::exec::interrupt::{self, Interruptible};
use crate::judge;
use crate::model::{
    CaseResult, Diagnostic, Reading, Report, SavedFile, SolutionResult, Suite, Verdict, text,
};
use crate::report::failure::{self, Failed, Step};
use crate::report::layout::{field, quote_stream};
use crate::report::{Console, Rerun};

/// Under `--full`, prints every case that was run, except those of hidden suites.
pub fn print(report: &Report, console: &Console, rerun: Option<&Rerun>) -> Result<(), Diagnostic> {
    if !report.is_full {
        return Ok(());
    }
    for result in &report.results {
        for (suite, case) in result.suite_cases() {
            if case.verdict == Verdict::Skipped
                || report.hides(suite)
                || interrupt::received().is_some()
            {
                continue;
            }
            let step = Step::Case(suite, case);
            console.print(&(Failed::at(result, step).heading() + "\n"))?;
            print_case(suite, case, console)?;
            console.print(&(last_lines(result, suite, case, console, rerun) + "\n"))?;
        }
    }
    Ok(())
}

/// Prints what goes under the heading of a case.
pub fn print_case(suite: &Suite, case: &CaseResult, console: &Console) -> Result<(), Diagnostic> {
    console.print(&failure::explain_verdict(
        case,
        suite,
        console.width,
        Some(console),
    ))?;
    console.print(&failure::usage_field(case))?;
    print_file("input", &case.case.input, suite.reading(), console)?;
    let Some(streams) = &case.streams else {
        return Ok(());
    };
    match (&streams.dialogue, &streams.output) {
        (Some(dialogue), _) => print_saved("talk", dialogue, console)?,
        (None, Some(output)) => print_saved("output", output, console)?,
        (None, None) => console.print(&field("output", "(none)"))?,
    }
    let stderr = streams.stderr.as_ref();
    stderr.map_or(Ok(()), |stderr| print_saved("stderr", stderr, console))
}

fn last_lines(
    result: &SolutionResult,
    suite: &Suite,
    case: &CaseResult,
    console: &Console,
    rerun: Option<&Rerun>,
) -> String {
    if !case.verdict.is_failure() {
        return String::new();
    }
    failure::judges_side(case, console) + &commands(result, suite, case, rerun)
}

fn print_saved(name: &str, file: &SavedFile, console: &Console) -> Result<(), Diagnostic> {
    match file {
        Ok(path) => print_file(name, path, Reading::Raw, console),
        Err(_) => console.print(&field(name, &failure::saved_path(file, console))),
    }
}

/// A file that cannot be read does not change the result of the run.
fn print_file(
    name: &str,
    path: &Path,
    reading: Reading,
    console: &Console,
) -> Result<(), Diagnostic> {
    console.print(&field(name, &console.path(path)))?;
    let print = |piece: &str| {
        console
            .print(piece)
            .map_err(|error| io::Error::other(error.message))
    };
    let quote = |file: File| quote_stream(BufReader::new(Interruptible(file)), print);
    match judge::open_data(path, reading).and_then(quote) {
        Ok(()) => Ok(()),
        Err(cause) => {
            let reason = text::printable(text::reason(&cause));
            console.print(&format!("\n  the rest is not shown: {reason}\n"))
        }
    }
}
