//! Several solutions to one problem: a row for each.

use colored::{ColoredString, Colorize};

use super::layout::{self, Align, Row};
use super::{Console, table};
use crate::model::expectation::describe_verdicts;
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
    let mut names: Vec<String> = problem
        .suites
        .iter()
        .map(|suite| printable(suite.name.trim_start_matches("secret/")))
        .collect();
    // As `group1/group1`.
    for name in &mut names {
        if let Some((outer, _)) = name.split_once('/').filter(|(outer, inner)| outer == inner) {
            name.truncate(outer.len());
        }
    }
    let title = printable(&problem.id);
    let lay_out = |parts: Parts| {
        let (mut headings, mut rows) = (
            headings(&title, &names, results, parts),
            rows(results, parts),
        );
        // Under `verify` the times that matter follow the matrix, so that column gives way to names.
        if results[0].is_verified() && !layout::fits_whole(&headings, &rows, console.width) {
            let at = headings.len() - 1 - usize::from(problem.is_scored());
            headings.remove(at);
            rows.iter_mut().for_each(|row| {
                if let Row::Cells(cells) = row {
                    cells.remove(at);
                }
            });
        }
        (headings, rows)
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
    let is_verified = results[0].is_verified();
    let verdicts = if is_verified {
        &["Check", "Label", "Got"][..]
    } else {
        &["Verdict"]
    };
    let mut headings: Vec<_> = [title]
        .iter()
        .chain(verdicts)
        .map(|name| (*name, Align::Left))
        .collect();
    match parts {
        Parts::SuiteColumns => {
            headings.extend(suites.iter().map(|name| (name.as_str(), Align::Left)))
        }
        Parts::CaseStrip => headings.push(("By case", Align::Left)),
        Parts::SuiteStrip => headings.push(("By suite", Align::Left)),
        Parts::Nothing => {}
    }
    let figures = if is_verified {
        &["Time"][..]
    } else {
        &["Cases", "Time", "Memory"]
    };
    headings.extend(figures.iter().map(|name| (*name, Align::Right)));
    headings.extend(
        results[0]
            .problem
            .is_scored()
            .then_some(("Points", Align::Right)),
    );
    headings
}

fn rows(results: &[SolutionResult], parts: Parts) -> Vec<Row> {
    let (mut rows, mut folder) = (Vec::new(), None);
    for (index, result) in results.iter().enumerate() {
        if index > 0 && index % PAGE == 0 {
            rows.extend([Row::Text(String::new()), Row::Header]);
        }
        let expectation = result
            .solution
            .expectation
            .as_ref()
            .filter(|_| result.is_verified());
        let mut name = expectation
            .map_or(&result.solution.name, |expectation| &expectation.title)
            .clone();
        if let Some((own, inner)) =
            expectation.and_then(|expectation| expectation.title.split_once('/'))
        {
            if folder.replace(own) != Some(own) {
                rows.push(Row::Text(printable(format!("{own}/")).dimmed().to_string()));
            }
            name = format!("  {inner}");
        }
        let mut cells = vec![printable(name).normal()];
        if let Some(expectation) = expectation {
            cells.push(if result.meets_goal() {
                "ok".green()
            } else {
                "FAIL".red().bold()
            });
            cells.push(
                if expectation.is_partial() {
                    "partial".to_owned()
                } else {
                    describe_verdicts(&expectation.expected())
                }
                .normal(),
            );
        }
        cells.push(if result.is_partial() {
            "partial".yellow().bold()
        } else {
            layout::verdict(result.verdict)
        });
        let suites = result
            .all_suites()
            .map(|suite| suite.map_or(Verdict::Skipped, |suite| suite.verdict));
        match parts {
            Parts::SuiteColumns => cells.extend(suites.map(layout::verdict)),
            Parts::CaseStrip => cells.push(strip(result.cases().map(|case| case.verdict))),
            Parts::SuiteStrip => cells.push(strip(suites)),
            Parts::Nothing => {}
        }
        let passed = result.passed();
        cells.extend(
            expectation
                .is_none()
                .then(|| format!("{passed}/{}", result.cases().count()).normal()),
        );
        for peak in [table::time, table::memory]
            .into_iter()
            .take(if expectation.is_some() { 1 } else { 2 })
        {
            cells.push(table::peak_of(result, peak).alone(None));
        }
        cells.extend(result.problem.is_scored().then(|| match result.verdict {
            Verdict::Judge => "-".normal(),
            _ => layout::out_of(result.score(), result.max_score()).normal(),
        }));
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
