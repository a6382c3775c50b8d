//! The verdict table: a row for each suite, and with `-v` for each case.

use colored::{ColoredString, Colorize};
use unicode_width::UnicodeWidthStr;

use super::layout::{self, Align, Row};
use super::{Console, Detail};
use crate::model::text::printable;
use crate::model::{CaseResult, Limits, SolutionResult, SuiteResult, Verdict};

/// Stands for what was not measured.
const NOTHING: &str = "-";

pub fn table(results: &[&SolutionResult], console: &Console) -> String {
    if results.is_empty() {
        return String::new();
    }
    let full = rows(results, console, true);
    match layout::fits(&full.0, &full.1, console.width) {
        true => layout::columns(&full.0, full.1, console.width),
        false => {
            let (headings, rows) = rows(results, console, false);
            layout::columns(&headings, rows, console.width)
        }
    }
}

/// The headings and the rows; the limits are what goes on a narrow screen.
fn rows(
    results: &[&SolutionResult],
    console: &Console,
    with_limits: bool,
) -> (Vec<(&'static str, Align)>, Vec<Row>) {
    let scored = results.iter().any(|result| result.max_score() > 0.0);
    let mut headings = vec![
        ("Suite", Align::Left),
        ("Verdict", Align::Left),
        ("Cases", Align::Right),
        ("Time", Align::Right),
        ("Memory", Align::Right),
    ];
    headings.extend(scored.then_some(("Points", Align::Right)));

    // Limits are padded to one width, so that the slashes line up.
    let suites = || results.iter().flat_map(|result| &result.suites);
    let widest = |limit: fn(&SuiteResult) -> String| {
        suites()
            .map(|suite| limit(suite).width())
            .max()
            .unwrap_or(0)
    };
    let widths = [
        widest(|suite| time(&suite.cases, &suite.limits).limit),
        widest(|suite| suite.limits.memory.to_string()),
    ]
    .map(|width| with_limits.then_some(width));

    let several = results
        .iter()
        .any(|result| result.problem.has_several_solutions());
    let mut rows = Vec::new();
    for result in results {
        if several {
            rows.push(Row::Text(
                printable(&result.solution.name).underline().to_string(),
            ));
        }
        for suite in &result.suites {
            let limits = &suite.limits;
            let mut cells = vec![
                printable(format!("{}/{}", result.problem.id, suite.suite.name)).normal(),
                layout::verdict(suite.verdict),
                format!("{}/{}", suite.passed(), suite.cases.len()).normal(),
                time(&suite.cases, limits).against_limit(widths[0]),
                memory(&suite.cases, limits).against_limit(widths[1]),
            ];
            cells.extend(scored.then(|| points(suite)));
            rows.push(Row::Cells(cells));
            if console.detail == Detail::Verbose {
                rows.extend(
                    suite
                        .cases
                        .iter()
                        .flat_map(|case| case_rows(case, limits, widths, console.width)),
                );
            }
        }
    }
    (headings, rows)
}

fn case_rows(
    case: &CaseResult,
    limits: &Limits,
    widths: [Option<usize>; 2],
    width: usize,
) -> Vec<Row> {
    let alone = std::slice::from_ref(case);
    let cells = vec![
        format!("  {}", printable(&case.case.name)).normal(),
        layout::verdict(case.verdict),
        "".normal(),
        time(alone, limits).alone(widths[0]),
        memory(alone, limits).alone(widths[1]),
    ];
    let message = case
        .message
        .iter()
        .chain(&case.near_limit)
        .map(|message| layout::wrap(&printable(message), "    ", width));
    [Row::Cells(cells)]
        .into_iter()
        .chain(message.map(|text| Row::Text(text.dimmed().to_string())))
        .collect()
}

/// The most that some cases used of one limit.
#[derive(Default)]
pub struct Peak {
    /// The amount, and its share of the limit.
    used: Option<(String, f64)>,
    limit: String,
}

impl Peak {
    fn against_limit(&self, width: Option<usize>) -> ColoredString {
        self.followed_by(&width.map_or(String::new(), |width| format!(" / {:width$}", self.limit)))
    }

    /// In line with the amounts above it.
    pub fn alone(&self, width: Option<usize>) -> ColoredString {
        self.followed_by(&" ".repeat(width.map_or(0, |width| width + 3)))
    }

    pub fn share(&self) -> f64 {
        self.used.as_ref().map_or(-1.0, |(_, share)| *share)
    }

    fn followed_by(&self, rest: &str) -> ColoredString {
        match &self.used {
            None => format!("{NOTHING}{rest}").dimmed(),
            Some((used, share)) if *share >= 1.0 => format!("{used}{rest}").red(),
            Some((used, share)) if *share > Limits::NEAR => format!("{used}{rest}").yellow(),
            Some((used, _)) => format!("{used}{rest}").normal(),
        }
    }
}

/// CPU time, unless it is unknown or it was the wall clock that ran out.
pub fn time(cases: &[CaseResult], limits: &Limits) -> Peak {
    let usages = || cases.iter().filter_map(|case| case.usage);
    let cpu = usages().filter_map(|usage| usage.cpu).max();
    let late = cases.iter().any(|case| case.verdict == Verdict::Time) && cpu <= Some(limits.cpu);
    let (expectation, used, limit) = match usages().map(|usage| usage.wall).max() {
        Some(wall) if late || cpu.is_none() => ("wall ", Some(wall), limits.wall),
        _ => ("", cpu, limits.cpu),
    };
    Peak {
        used: used.map(|used| {
            (
                format!("{expectation}{used}"),
                used.millis() / limit.millis(),
            )
        }),
        limit: limit.to_string(),
    }
}

pub fn memory(cases: &[CaseResult], limits: &Limits) -> Peak {
    let used = cases.iter().filter_map(|case| case.usage?.memory).max();
    Peak {
        used: used.map(|used| (used.to_string(), used.0 as f64 / limits.memory.0 as f64)),
        limit: limits.memory.to_string(),
    }
}

/// That of the suite which came nearest to its limit.
pub fn peak_of(result: &SolutionResult, peak: fn(&[CaseResult], &Limits) -> Peak) -> Peak {
    let peaks = result
        .suites
        .iter()
        .map(|suite| peak(&suite.cases, &suite.limits));
    peaks
        .max_by(|a, b| a.share().total_cmp(&b.share()))
        .unwrap_or_default()
}

pub fn points(suite: &SuiteResult) -> ColoredString {
    match suite.suite.points {
        0.0 => NOTHING.dimmed(),
        most => format!("{}/{}", layout::points(suite.score), layout::points(most)).normal(),
    }
}
