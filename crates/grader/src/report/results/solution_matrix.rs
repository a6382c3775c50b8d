//! The table for a problem with several solutions, which has a row for each solution.

use colored::{ColoredString, Colorize};

use crate::model::expectation::describe_verdicts;
use crate::model::text::printable;
use crate::model::{SolutionResult, Suite, Verdict};
use crate::report::failure::verified_expectation;
use crate::report::layout::{self, Align, BLANK, Peak, Row, Table};

/// The headings are repeated after this many solutions.
const ROWS_PER_PAGE: usize = 40;
const MAX_STRIP_WIDTH: usize = 40;

/// How the verdicts of a solution's suites or cases are shown. A strip is one column with one
/// character for each verdict.
#[derive(Clone, Copy)]
enum Breakdown {
    SuiteColumns,
    CaseStrip,
    SuiteStrip,
    None,
}

/// `results` is not empty, and all of them are for one problem.
pub fn render(results: &[SolutionResult], width: usize) -> String {
    let problem = results[0].problem;
    let title = printable(&problem.id);
    let suites: Vec<String> = problem.suites.iter().map(suite_heading).collect();
    let build = |breakdown: Breakdown| {
        let mut table = Table {
            headings: headings(&title, &suites, &results[0], breakdown),
            rows: rows(results, breakdown),
        };
        // `verify` prints the times that matter below, so its time column makes room for the names.
        if results[0].is_verified() && !table.fits_with_full_names(width) {
            table.remove_column(table.headings.len() - 1 - usize::from(problem.is_scored()));
        }
        table
    };
    // The first breakdown that applies and fits is used.
    let (cases, has_suites) = (problem.cases().count(), suites.len() > 1);
    let choices = [
        (Breakdown::SuiteColumns, has_suites),
        (Breakdown::CaseStrip, cases <= MAX_STRIP_WIDTH),
        (
            Breakdown::SuiteStrip,
            has_suites && suites.len() <= MAX_STRIP_WIDTH,
        ),
    ];
    (choices.into_iter().filter(|(_, applies)| *applies))
        .map(|(breakdown, _)| build(breakdown))
        .find(|table| table.fits(width))
        .unwrap_or_else(|| build(Breakdown::None))
        .render(width)
}

/// A suite's name without `secret/`. A doubled name, such as `group1/group1`, is given once.
fn suite_heading(suite: &Suite) -> String {
    let name = suite.name.trim_start_matches("secret/");
    match name.split_once('/') {
        Some((outer, inner)) if outer == inner => printable(outer),
        _ => printable(name),
    }
}

fn headings<'a>(
    title: &'a str,
    suites: &'a [String],
    first: &SolutionResult,
    breakdown: Breakdown,
) -> Vec<(&'a str, Align)> {
    let (mut left, mut right) = if first.is_verified() {
        (vec![title, "Check", "Label", "Got"], vec!["Time"])
    } else {
        (vec![title, "Verdict"], vec!["Cases", "Time", "Memory"])
    };
    match breakdown {
        Breakdown::SuiteColumns => left.extend(suites.iter().map(String::as_str)),
        Breakdown::CaseStrip => left.push("By case"),
        Breakdown::SuiteStrip => left.push("By suite"),
        Breakdown::None => {}
    }
    if first.problem.is_scored() {
        right.push("Points");
    }
    let right = right.into_iter().map(|name| (name, Align::Right));
    let left = left.into_iter().map(|name| (name, Align::Left));
    left.chain(right).collect()
}

fn rows(results: &[SolutionResult], breakdown: Breakdown) -> Vec<Row> {
    let (mut rows, mut last_folder) = (Vec::new(), None);
    for (index, result) in results.iter().enumerate() {
        if index > 0 && index % ROWS_PER_PAGE == 0 {
            rows.extend([Row::Text(String::new()), Row::Header]);
        }
        let title = verified_expectation(result).map(|expectation| &expectation.title);
        let mut name = printable(title.unwrap_or(&result.solution.name));
        // Under `verify`, solutions are listed under their folder, such as `accepted/`.
        if let Some((folder, file)) = title.and_then(|title| title.split_once('/')) {
            if last_folder.replace(folder) != Some(folder) {
                let heading = (printable(folder) + "/").dimmed();
                rows.push(Row::Text(heading.to_string()));
            }
            name = format!("  {}", printable(file));
        }
        rows.push(Row::Cells(cells(&name, result, breakdown)));
    }
    rows
}

fn cells(name: &str, result: &SolutionResult, breakdown: Breakdown) -> Vec<ColoredString> {
    let mut cells = vec![name.normal()];
    let expectation = verified_expectation(result);
    if let Some(expectation) = expectation {
        cells.push(if result.meets_goal() {
            "ok".green()
        } else {
            "FAIL".red().bold()
        });
        cells.push(if expectation.is_partial() {
            "partial".normal()
        } else {
            describe_verdicts(&expectation.expected()).normal()
        });
    }
    cells.push(if result.is_partial() {
        "partial".yellow().bold()
    } else {
        layout::verdict(result.verdict)
    });
    let suites = result.all_suites();
    let suites = suites.map(|suite| suite.map_or(Verdict::Skipped, |suite| suite.verdict));
    match breakdown {
        Breakdown::SuiteColumns => cells.extend(suites.map(layout::verdict)),
        Breakdown::CaseStrip => cells.push(strip(result.cases().map(|case| case.verdict))),
        Breakdown::SuiteStrip => cells.push(strip(suites)),
        Breakdown::None => {}
    }
    let time = Peak::of_solution(result, Peak::time).cell("");
    if expectation.is_some() {
        cells.push(time);
    } else {
        let passed = format!("{}/{}", result.passed(), result.cases().count());
        let memory = Peak::of_solution(result, Peak::memory).cell("");
        cells.extend([passed.normal(), time, memory]);
    }
    match layout::solution_points(result) {
        Some(_) if result.verdict == Verdict::Judge => cells.push(BLANK.normal()),
        Some(points) => cells.push(points.normal()),
        None => {}
    }
    cells
}

/// A dot for each accepted verdict, a dash for each skipped one, and the first letter of each failure.
fn strip(verdicts: impl Iterator<Item = Verdict>) -> ColoredString {
    let symbol = |verdict: Verdict| match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        failure => &failure.code()[..1],
    };
    verdicts.map(symbol).collect::<String>().normal()
}
