//! What `grader list` prints: each problem, and each of its suites with the limits that apply.

use colored::Colorize;

use super::layout::{self, Align, BLANK, Row, Table};
use super::{Console, Detail};
use crate::model::text::{count, printable};
use crate::model::{Encoding, Judging, Problem, Scoring, Suite};

const HEADINGS: &[(&str, Align)] = &[
    ("Suite", Align::Left),
    ("Cases", Align::Right),
    ("Time", Align::Right),
    ("Wall", Align::Right),
    ("Memory", Align::Right),
    ("Output", Align::Right),
    ("Compare", Align::Left),
    ("Points", Align::Right),
];

/// `skipped` holds the ids of the problems that have `skip = true`.
pub fn render(problems: &[Problem], skipped: &[String], console: &Console) -> String {
    let suites = || problems.iter().flat_map(|problem| &problem.suites);
    let total = format!(
        "{}, {}, {}\n",
        count(problems.len(), "problem"),
        count(suites().count(), "suite"),
        count(suites().map(|suite| suite.cases.len()).sum(), "case")
    );
    if console.detail == Detail::Quiet && !problems.is_empty() {
        return total;
    }
    let mut table = Table::new(HEADINGS.to_vec());
    for problem in problems {
        table.rows.extend(problem_rows(problem, console));
    }
    for id in skipped {
        let line = format!("{}: skipped, by `skip = true`", printable(id).bold());
        table.rows.push(Row::Text(line));
    }
    if table.rows.is_empty() {
        return String::new();
    }
    table.render(console.width) + "\n" + &total
}

fn problem_rows(problem: &Problem, console: &Console) -> Vec<Row> {
    let mut rows = vec![Row::Text(problem_heading(problem))];
    for setting in judging_settings(&problem.judging) {
        rows.push(Row::Text(format!("  {}", printable(setting).dimmed())));
    }
    for suite in &problem.suites {
        let cells = suite_cells(suite, &problem.judging);
        rows.push(Row::Cells(cells.map(|cell| cell.normal()).into()));
        let settings = unusual_settings(suite).join(", ");
        if !settings.is_empty() {
            rows.push(Row::Text(format!("    {}", printable(settings).dimmed())));
        }
        if console.is_verbose() {
            let ids = suite.cases.iter().map(|case| problem.case_id(suite, case));
            rows.extend(ids.map(|id| Row::Text(format!("    {}", printable(id)))));
        }
    }
    rows
}

/// The problem's id, its title and its solutions.
fn problem_heading(problem: &Problem) -> String {
    let title = String::from_iter(problem.title.iter().map(|title| format!(" ({title})")));
    let mut names = Vec::from_iter(problem.solutions.iter().map(|solution| &*solution.name));
    if names.is_empty() {
        names.push("no solution");
    }
    let rest = printable(format!("{title}: {}", names.join(", ")));
    format!("{}{rest}", printable(&problem.id).bold())
}

fn suite_cells(suite: &Suite, judging: &Judging) -> [String; HEADINGS.len()] {
    // A checker or an interactor takes the place of the comparison.
    let comparison = match judging.helpers().next() {
        Some(_) => BLANK,
        None => suite.comparison.mode.name(),
    };
    [
        format!("  {}", printable(&suite.name)),
        suite.cases.len().to_string(),
        suite.limits.cpu.to_string(),
        suite.limits.wall.to_string(),
        suite.limits.memory.to_string(),
        suite.limits.output.to_string(),
        comparison.to_owned(),
        if suite.points > 0.0 {
            layout::points(suite.points)
        } else {
            BLANK.to_owned()
        },
    ]
}

/// A line for the checker, the interactor and each named file that the problem has.
fn judging_settings(judging: &Judging) -> Vec<String> {
    let (protocol, files) = (judging.protocol.name(), judging.named_files());
    let (checker, interactor) = (judging.checkers().first(), judging.interactor());
    let (role, copies) = (judging.interactor_role(), judging.copies());
    let settings = [
        checker.map(|checker| format!("checker: {} ({protocol})", checker.name)),
        interactor.map(|interactor| format!("{role}: {} ({protocol})", interactor.name)),
        (copies > 1).then(|| format!("copies = {copies}")),
        judging
            .is_output_only()
            .then(|| "output_only = true".to_owned()),
        files.input.map(|name| format!("input_file: {name}")),
        files.output.map(|name| format!("output_file: {name}")),
    ];
    settings.into_iter().flatten().collect()
}

/// The settings that have no column, where they differ from the default.
fn unusual_settings(suite: &Suite) -> Vec<String> {
    let (tolerance, encoding) = (suite.comparison.tolerance, suite.encoding);
    let requires = suite.requires.join(" and ");
    let encoding_setting = format!("encoding = \"{}\"", encoding.name());
    let settings = [
        (tolerance.0.is_some(), format!("tolerance = {tolerance}")),
        (suite.comparison.ignore_case, "ignore_case = true".into()),
        (!suite.requires.is_empty(), format!("requires {requires}")),
        (suite.raw, "raw = true".into()),
        (encoding != Encoding::Utf8, encoding_setting),
        (suite.hidden, "hidden = true".into()),
        (suite.scoring == Scoring::Sum, r#"scoring = "sum""#.into()),
    ];
    let unusual = settings.into_iter().filter(|(is_set, _)| *is_set);
    unusual.map(|(_, setting)| setting).collect()
}
