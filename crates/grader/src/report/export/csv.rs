//! A gradebook: a row for each student, a column for each suite.

use std::io;
use std::ptr;

use csv::{Terminator, WriterBuilder};

use super::marks::{Mark, is_settled};
use super::students::short_names;
use crate::model::text::printable;
use crate::model::{Report, SolutionResult, Verdict};
use crate::report::console::defused;

/// Without it, Excel misreads accents.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn render(report: &Report) -> io::Result<String> {
    let problems: Vec<_> = report
        .by_problem()
        .map(|results| results[0].problem)
        .collect();
    let mut headings = vec!["student".to_owned()];
    for problem in &problems {
        headings.extend(problem.suites.iter().map(|suite| match problems.len() {
            1 => cell(&suite.name),
            _ => cell(&format!("{}/{}", problem.id, suite.name)),
        }));
    }
    headings.extend(["total", "max", "verdict", "submission"].map(str::to_owned));
    let mut sheet = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    sheet.write_record(headings)?;

    let students = report.by_solution();
    let names: Vec<&str> = students
        .iter()
        .map(|results| &*results[0].solution.name)
        .collect();
    for ((results, name), short) in students.iter().zip(&names).zip(short_names(&names)) {
        let mut row = vec![cell(short)];
        for problem in &problems {
            match results
                .iter()
                .find(|result| ptr::eq(result.problem, *problem) && is_settled(report, result))
            {
                Some(result) => row.extend(
                    result
                        .suites
                        .iter()
                        .map(|suite| Mark::of_suite(result, suite).score.to_string()),
                ),
                None => row.extend(problem.suites.iter().map(|_| String::new())),
            }
        }
        let total = Mark::total(report, results);
        row.push(
            total
                .map(|total| total.score.to_string())
                .unwrap_or_default(),
        );
        row.push(
            total
                .filter(|total| total.most > 0.0)
                .map(|total| total.most.to_string())
                .unwrap_or_default(),
        );
        row.extend([verdict(results, total).to_owned(), cell(name)]);
        sheet.write_record(row)?;
    }
    Ok(
        String::from_utf8_lossy(&sheet.into_inner().map_err(|cause| cause.into_error())?)
            .into_owned(),
    )
}

/// Where there is no total, it says why.
fn verdict(results: &[&SolutionResult], total: Option<Mark>) -> &'static str {
    let is_stopped = |result: &&SolutionResult| result.was_built() && !result.is_finished();
    match (
        total,
        Verdict::combine(results.iter().map(|result| result.verdict)),
    ) {
        (Some(_), Verdict::Accepted) if results.iter().any(|result| result.is_partial()) => {
            "partial"
        }
        (Some(_), verdict) => verdict.code(),
        (None, _) if results.iter().any(is_stopped) => Verdict::Skipped.code(),
        (None, _) => Verdict::Judge.code(),
    }
}

/// Text that no spreadsheet takes for a formula, not even one that splits at semicolons.
fn cell(text: &str) -> String {
    let inert = |part: &str| match part
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    defused(&printable(text))
        .split_inclusive(';')
        .map(inert)
        .collect()
}
