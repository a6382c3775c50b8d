//! What `grader list` shows: each suite with the limits in force.

use colored::Colorize;

use super::layout::{self, Align, Row};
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
    let mut rows = Vec::new();
    for problem in problems {
        let title = problem
            .title
            .as_ref()
            .map(|title| format!(" ({title})"))
            .unwrap_or_default();
        let names: Vec<&str> = problem
            .solutions
            .iter()
            .map(|solution| solution.name.as_str())
            .collect();
        let solutions = if names.is_empty() {
            "no solution".to_owned()
        } else {
            names.join(", ")
        };
        let about = printable(format!("{title}: {solutions}"));
        rows.push(Row::Text(format!(
            "{}{about}",
            printable(&problem.id).bold()
        )));
        rows.extend(
            judging(&problem.judging)
                .map(|line| Row::Text(format!("  {}", printable(line).dimmed()))),
        );
        for suite in &problem.suites {
            rows.push(Row::Cells(
                cells(suite, &problem.judging)
                    .iter()
                    .map(|cell| cell.normal())
                    .collect(),
            ));
            rows.extend(
                options(suite)
                    .map(|options| Row::Text(format!("    {}", printable(options).dimmed()))),
            );
            if console.detail == Detail::Verbose {
                let ids = suite.cases.iter().map(|case| problem.case_id(suite, case));
                rows.extend(ids.map(|id| Row::Text(format!("    {}", printable(id)))));
            }
        }
    }
    let set_aside = |id: &String| {
        Row::Text(format!(
            "{}: skipped, by `skip = true`",
            printable(id).bold()
        ))
    };
    rows.extend(skipped.iter().map(set_aside));
    if rows.is_empty() {
        return String::new();
    }
    layout::columns(HEADINGS, rows, console.width) + "\n" + &total
}

fn cells(suite: &Suite, judging: &Judging) -> [String; HEADINGS.len()] {
    [
        format!("  {}", printable(&suite.name)),
        suite.cases.len().to_string(),
        suite.limits.cpu.to_string(),
        suite.limits.wall.to_string(),
        suite.limits.memory.to_string(),
        suite.limits.output.to_string(),
        judging
            .helpers()
            .next()
            .map_or(suite.comparison.mode.name(), |_| "-")
            .to_owned(),
        if suite.points > 0.0 {
            layout::points(suite.points)
        } else {
            "-".to_owned()
        },
    ]
}

fn judging(judging: &Judging) -> impl Iterator<Item = String> {
    let protocol = judging.protocol.name();
    let helpers = [
        ("checker", judging.checkers().first()),
        ("interactor", judging.interactor()),
    ];
    let helpers = helpers
        .into_iter()
        .filter_map(move |(what, helper)| Some(format!("{what}: {} ({protocol})", helper?.name)));
    let files = judging.named_files();
    let files = [("input_file", files.input), ("output_file", files.output)];
    helpers.chain(
        files
            .into_iter()
            .filter_map(|(key, name)| Some(format!("{key}: {}", name.as_ref()?))),
    )
}

/// The settings that most suites do not have.
fn options(suite: &Suite) -> Option<String> {
    let tolerance = suite.comparison.tolerance;
    let options = [
        tolerance.0.map(|_| format!("tolerance = {tolerance}")),
        suite
            .comparison
            .ignore_case
            .then(|| "ignore_case = true".to_owned()),
        (!suite.requires.is_empty()).then(|| format!("requires {}", suite.requires.join(" and "))),
        suite.raw.then(|| "raw = true".to_owned()),
        (suite.encoding != Encoding::Utf8)
            .then(|| format!("encoding = \"{}\"", suite.encoding.name())),
        suite.hidden.then(|| "hidden = true".to_owned()),
        (suite.scoring == Scoring::Sum).then(|| r#"scoring = "sum""#.to_owned()),
    ];
    options
        .into_iter()
        .flatten()
        .reduce(|list, option| format!("{list}, {option}"))
}
