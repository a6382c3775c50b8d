//! The table of verdicts, with a row for each suite, and with `-v` also a row for each case.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use crate::model::text::printable;
use crate::model::{CaseResult, Limits, SolutionResult};
use crate::report::Console;
use crate::report::layout::{self, Align, Peak, Row, Table};

/// The widths to which the time limits and the memory limits are padded, so that the slashes before
/// them line up. A limit whose width is `None` is not shown.
type LimitWidths = [Option<usize>; 2];

pub fn render(results: &[&SolutionResult], console: &Console) -> String {
    if results.is_empty() {
        return String::new();
    }
    let mut widths = [Some(0); 2];
    for suite in results.iter().flat_map(|result| &result.suites) {
        for (width, peak) in widths.iter_mut().zip(peaks(&suite.cases, &suite.limits)) {
            *width = peak.limit.as_deref().map(str::width).max(*width);
        }
    }
    let mut table = build(results, widths, console);
    // On a narrow terminal the limits are left out.
    if !table.fits(console.width) {
        table = build(results, [None; 2], console);
    }
    table.render(console.width)
}

fn peaks(cases: &[CaseResult], limits: &Limits) -> [Peak; 2] {
    [Peak::time(cases, limits), Peak::memory(cases, limits)]
}

fn build(results: &[&SolutionResult], widths: LimitWidths, console: &Console) -> Table<'static> {
    let mut table = Table::new(vec![
        ("Suite", Align::Left),
        ("Verdict", Align::Left),
        ("Cases", Align::Right),
        ("Time", Align::Right),
        ("Memory", Align::Right),
    ]);
    let is_scored = results.iter().any(|result| result.max_score() > 0.0);
    if is_scored {
        table.headings.push(("Points", Align::Right));
    }
    let mut problems = results.iter().map(|result| result.problem);
    let names_solutions = problems.any(|problem| problem.has_several_solutions());
    let rows = &mut table.rows;
    for result in results {
        if names_solutions {
            let name = printable(&result.solution.name).underline();
            rows.push(Row::Text(name.to_string()));
        }
        for suite in &result.suites {
            let mut cells = vec![
                printable(format!("{}/{}", result.problem.id, suite.suite.name)).normal(),
                layout::verdict(suite.verdict),
                format!("{}/{}", suite.passed(), suite.cases.len()).normal(),
            ];
            for (peak, width) in peaks(&suite.cases, &suite.limits).iter().zip(widths) {
                let limit = width.map(|width| match &peak.limit {
                    Some(limit) => format!(" / {limit:width$}"),
                    None => " ".repeat(width + 3),
                });
                cells.push(peak.cell(&limit.unwrap_or_default()));
            }
            if is_scored {
                cells.push(layout::suite_points(suite));
            }
            rows.push(Row::Cells(cells));
            if console.is_verbose() {
                for case in &suite.cases {
                    rows.extend(case_rows(case, &suite.limits, widths, console.width));
                }
            }
        }
    }
    table
}

/// The row of a case, and a row for each of its messages.
fn case_rows(case: &CaseResult, limits: &Limits, widths: LimitWidths, width: usize) -> Vec<Row> {
    let name = format!("  {}", printable(&case.case.name));
    let mut cells = vec![name.normal(), layout::verdict(case.verdict), "".normal()];
    for (peak, width) in peaks(std::slice::from_ref(case), limits).iter().zip(widths) {
        // Spaces take the place of the limit, so that the amount lines up with the suite's.
        cells.push(peak.cell(&" ".repeat(width.map_or(0, |width| width + 3))));
    }
    let mut rows = vec![Row::Cells(cells)];
    for message in case.message.iter().chain(&case.near_limit) {
        let message = layout::wrap(message, 4, width).dimmed();
        rows.push(Row::Text(message.to_string()));
    }
    rows
}
