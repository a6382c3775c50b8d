//! The CSV gradebook, with a row for each student and a column for each suite.

use std::{io, ptr};

use csv::{Terminator, WriterBuilder};

use super::grades::{Grade, is_fully_judged, short_names};
use super::{Format, GradedRun, class_gradebook};
use crate::model::text::printable;
use crate::model::{Problem, Report, SolutionResult, Verdict};
use crate::report::escape::escape_ci_commands;

pub const CSV: Format = Format {
    flag: "--csv",
    help: "A gradebook, with a row for each student",
    has_grades: true,
    extensions: &["csv"],
    is_own_report: |head| head.starts_with("\u{feff}student,"),
    render,
};

/// Without this mark, Excel misreads accents.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

fn render(GradedRun { report, .. }: GradedRun) -> io::Result<String> {
    if let Some(book) = &report.gradebook {
        return write_table(BYTE_ORDER_MARK, class_gradebook::rows(book));
    }
    let problems = Vec::from_iter(report.by_problem().map(|results| results[0].problem));
    let mut rows = vec![headings(&problems)];
    let students = report.by_solution();
    let paths = Vec::from_iter(students.iter().map(|results| &*results[0].solution.name));
    for (results, name) in students.iter().zip(short_names(&paths)) {
        rows.push(row(name, results, &problems, report));
    }
    write_table(BYTE_ORDER_MARK, rows)
}

pub(super) fn write_table(start: &str, rows: Vec<Vec<String>>) -> io::Result<String> {
    let mut sheet = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(start));
    for row in rows {
        sheet.write_record(row)?;
    }
    let bytes = sheet.into_inner().map_err(|cause| cause.into_error())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn headings(problems: &[&Problem]) -> Vec<String> {
    let mut headings = vec!["student".to_owned()];
    for problem in problems {
        headings.extend(problem.suites.iter().map(|suite| match problems.len() {
            1 => text_cell(&suite.name),
            _ => text_cell(&format!("{}/{}", problem.id, suite.name)),
        }));
    }
    headings.extend(["total", "max", "verdict", "submission"].map(str::to_owned));
    headings
}

/// One student's row. The cells of a problem that was not fully judged are empty.
fn row(
    name: &str,
    results: &[&SolutionResult],
    problems: &[&Problem],
    report: &Report,
) -> Vec<String> {
    let mut row = vec![text_cell(name)];
    for &problem in problems {
        let mut own = results.iter().filter(|own| ptr::eq(own.problem, problem));
        if let Some(result) = own.find(|result| is_fully_judged(report, result)) {
            let score = |suite| Grade::of_suite(result, suite).score.to_string();
            row.extend(result.suites.iter().map(score));
        } else {
            row.resize(row.len() + problem.suites.len(), String::new());
        }
    }
    let total = Grade::total(report, results);
    row.extend(match total {
        Some(Grade { score, max }) if max > 0.0 => [score.to_string(), max.to_string()],
        Some(Grade { score, .. }) => [score.to_string(), String::new()],
        None => [String::new(), String::new()],
    });
    row.push(verdict(results, total).to_owned());
    row.push(text_cell(&results[0].solution.name));
    row
}

/// If there is no total, the verdict says why: `SK` for a run that was stopped, and otherwise `JE`.
fn verdict(results: &[&SolutionResult], total: Option<Grade>) -> &'static str {
    let was_stopped = |result: &&SolutionResult| result.was_built() && !result.is_finished();
    let is_partial = results.iter().any(|result| result.is_partial());
    let verdict = Verdict::combine(results.iter().map(|result| result.verdict));
    match total {
        Some(_) if verdict == Verdict::Accepted && is_partial => "partial",
        Some(_) => verdict.code(),
        None if results.iter().any(was_stopped) => Verdict::Skipped.code(),
        None => Verdict::Judge.code(),
    }
}

/// Escapes text so that no spreadsheet takes it for a formula, not even one that splits at semicolons.
pub(super) fn text_cell(text: &str) -> String {
    let mut cell = String::new();
    for part in escape_ci_commands(&printable(text)).split_inclusive(';') {
        let start = part.trim_start_matches([' ', '"']);
        if start.starts_with(['=', '+', '-', '@']) {
            cell.push('\'');
        }
        cell += part;
    }
    cell
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_is_a_formula() {
        for (text, cell) in [
            ("ana-maria", "ana-maria"),
            ("=1+1", "'=1+1"),
            (" \"@a", "' \"@a"),
            ("a;-b;c", "a;'-b;c"),
            ("\t=1", r"\t=1"),
        ] {
            assert_eq!(super::text_cell(text), cell);
        }
    }
}
