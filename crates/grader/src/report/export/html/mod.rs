//! The HTML report and the students' feedback pages. Each page is one file that needs no network:
//! it holds the data as JSON, and a script that shows it.

mod details;
mod page_data;

use std::io;

use self::page_data::{Audience, Page};
use super::grades::{Grade, file_names, short_names};
use super::{Format, GradedRun};
use crate::model::Report;
use crate::model::text::{clipped, printable};
use crate::report::escape::escape_json;

pub const HTML: Format = Format {
    flag: "--html",
    help: "A web page with the results, diffs and a plot of times",
    has_grades: false,
    extensions: &["html", "htm"],
    is_own_report: |head| {
        head.starts_with("<!doctype html>") && head.contains("<title>grader</title>")
    },
    render,
};

const MAX_DIAGNOSTICS: usize = 100;
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("case.js"),
    include_str!("plot.js"),
    include_str!("matrix.js"),
);

fn render(run: GradedRun) -> io::Result<String> {
    let results = Vec::from_iter(&run.report.results);
    let mut page = Page::new(&results, run.report, Audience::Owner);
    (page.title, page.headline) = ("grader".to_owned(), run.headline());
    for (kind, diagnostic) in run.diagnostics().take(MAX_DIAGNOSTICS) {
        let text = clipped(&run.one_line(diagnostic), 1000);
        page.diagnostics.push((kind.name(), text));
    }
    document(&page)
}

/// The file name and the page of each student. A page holds only that student's results.
pub fn feedback<'r>(report: &'r Report) -> impl Iterator<Item = (String, io::Result<String>)> + 'r {
    let students = report.by_solution();
    let paths = Vec::from_iter(students.iter().map(|results| &*results[0].solution.name));
    let files = file_names(&short_names(&paths));
    students.into_iter().zip(files).map(|(results, file)| {
        let mut page = Page::new(&results, report, Audience::Student);
        page.title = printable(&results[0].solution.name);
        page.headline = match Grade::total(report, &results) {
            Some(Grade { score, max }) if max > 0.0 => format!("{score} of {max}"),
            Some(Grade { score, .. }) => score.to_string(),
            None => "The grader could not finish, so there is no grade".to_owned(),
        };
        (file + ".html", document(&page))
    })
}

fn document(page: &Page) -> io::Result<String> {
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = SCRIPT,
        data = escape_json(&serde_json::to_string(page)?, &['<', '>', '&'])
    ))
}
