//! Several solutions to one problem: a row for each.

use colored::{ColoredString, Colorize};

use super::layout::{self, Align, Row};
use super::{Console, table};
use crate::model::text::printable;
use crate::model::{SolutionResult, Verdict};

/// The headings come again after so many rows.
const PAGE: usize = 40;
const WIDEST_STRIP: usize = 40;

/// What is shown of each solution's parts. The first that fits is used.
#[derive(Clone, Copy, PartialEq)]
enum Parts {
    SuiteColumns,
    CaseStrip,
    SuiteStrip,
    Nothing,
}

/// `results` are all for one problem, and there is at least one.
pub fn matrix(results: &[SolutionResult], console: &Console) -> String {
    let problem = results[0].problem;
    let choices = [
        (Parts::SuiteColumns, problem.suites.len() > 1),
        (Parts::CaseStrip, problem.cases().count() <= WIDEST_STRIP),
        (
            Parts::SuiteStrip,
            (2..=WIDEST_STRIP).contains(&problem.suites.len()),
        ),
    ];
    let names: Vec<String> = problem
        .suites
        .iter()
        .map(|suite| printable(&suite.name))
        .collect();
    let title = printable(&problem.id);
    let lay_out = |parts: Parts| {
        (
            headings(&title, &names, results, parts),
            rows(results, parts),
        )
    };
    let tables = choices
        .into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(parts, _)| lay_out(parts));
    let (headings, rows) = tables
        .into_iter()
        .find(|(headings, rows)| layout::fits(headings, rows, console.width))
        .unwrap_or_else(|| lay_out(Parts::Nothing));
    layout::columns(&headings, rows, console.width)
}

fn headings<'a>(
    title: &'a str,
    suites: &'a [String],
    results: &[SolutionResult],
    parts: Parts,
) -> Vec<(&'a str, Align)> {
    let mut headings = vec![(title, Align::Left), ("Verdict", Align::Left)];
    match parts {
        Parts::SuiteColumns => {
            headings.extend(suites.iter().map(|name| (name.as_str(), Align::Left)))
        }
        Parts::CaseStrip => headings.push(("By case", Align::Left)),
        Parts::SuiteStrip => headings.push(("By suite", Align::Left)),
        Parts::Nothing => {}
    }
    headings.extend(["Cases", "Time", "Memory"].map(|name| (name, Align::Right)));
    headings.extend((results[0].max_score() > 0.0).then_some(("Points", Align::Right)));
    headings
}

fn rows(results: &[SolutionResult], parts: Parts) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, result) in results.iter().enumerate() {
        if index > 0 && index % PAGE == 0 {
            rows.extend([Row::Text(String::new()), Row::Header]);
        }
        let mut cells = vec![
            printable(&result.solution.name).normal(),
            layout::verdict(result.verdict),
        ];
        let suites = result.suites.iter().map(|suite| suite.verdict);
        match parts {
            Parts::SuiteColumns => cells.extend(suites.map(layout::verdict)),
            Parts::CaseStrip => cells.push(strip(result.cases().map(|case| case.verdict))),
            Parts::SuiteStrip => cells.push(strip(suites)),
            Parts::Nothing => {}
        }
        let passed: usize = result.suites.iter().map(|suite| suite.passed()).sum();
        cells.push(format!("{passed}/{}", result.cases().count()).normal());
        for peak in [table::time, table::memory] {
            let peaks = result
                .suites
                .iter()
                .map(|suite| peak(&suite.cases, &suite.limits));
            cells.extend(
                peaks
                    .max_by(|a, b| a.share().total_cmp(&b.share()))
                    .map(|peak| peak.alone(None)),
            );
        }
        if result.max_score() > 0.0 {
            cells.push(
                format!(
                    "{}/{}",
                    layout::points(result.score()),
                    layout::points(result.max_score())
                )
                .normal(),
            );
        }
        rows.push(Row::Cells(cells));
    }
    rows
}

/// A dot for each part that passed, and the verdict's first letter for each that failed.
fn strip(verdicts: impl Iterator<Item = Verdict>) -> ColoredString {
    let mark = |verdict: Verdict| match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        failure => &failure.code()[..1],
    };
    verdicts.map(mark).collect::<String>().normal()
}
