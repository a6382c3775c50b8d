//! The HTML report and the students' feedback pages. Each page is one file that needs no network:
//! it holds the data as JSON, and a script that shows it.

mod details;
mod overview;
mod page_data;
mod students;

use std::{io, slice};

use self::page_data::{Audience, Page};
use super::grades::{Grade, file_names};
use super::{Format, GradedRun};
use crate::model::text::{clipped, printable};
use crate::model::{Report, Standing};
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
    include_str!("controls.js"),
    include_str!("case.js"),
    include_str!("plot.js"),
    include_str!("table.js"),
    include_str!("matrix.js"),
    include_str!("summary.js"),
    include_str!("page.js"),
);

fn render(run: GradedRun) -> io::Result<String> {
    let report = run.report;
    let mut students = Vec::new();
    if students::is_class(report) {
        students = students::of(report);
    }
    let results = Vec::from_iter(&report.results);
    let mut page = Page::new(&results, &students, report, Audience::Owner);
    // The page spells out how many solutions got each verdict, so the headline gets no room for that.
    (page.title, page.headline) = ("grader".to_owned(), run.headline_within(0));
    if report.gradebook.is_some() || students.len() > 1 && report.by_problem().count() > 1 {
        page.overview = overview::rows(report, &students);
    }
    for (kind, diagnostic) in run.diagnostics().take(MAX_DIAGNOSTICS) {
        let text = run.one_line(&students::named_diagnostic(diagnostic, &students));
        page.diagnostics.push((kind.name(), clipped(&text, 1000)));
    }
    document(&page)
}

/// The file name and the page of each student. A page holds only that student's results.
pub fn feedback<'r>(report: &'r Report) -> impl Iterator<Item = (String, io::Result<String>)> + 'r {
    let mut students = students::of(report);
    students.retain(|student| !student.is(Standing::Missing));
    let files = file_names(&Vec::from_iter(students.iter().map(|student| student.name)));
    students.into_iter().zip(files).map(|(student, file)| {
        let only = slice::from_ref(&student);
        let mut page = Page::new(&student.results, only, report, Audience::Student);
        page.title = printable(student.name);
        page.headline = match student.grade {
            Some(Grade { score, max }) if max > 0.0 => format!("{score} of {max}"),
            Some(Grade { score, .. }) => score.to_string(),
            None if student.is(Standing::Review) => {
                "There is no grade yet, because your teacher needs to look at this submission"
                    .to_owned()
            }
            None => "The grader could not finish, so there is no grade".to_owned(),
        };
        let left_out = student.row.iter().flat_map(|row| &row.left_out);
        let note = |id| {
            printable(format!(
                "No file or folder was found for {id}, so it earns 0"
            ))
        };
        page.notes = left_out.map(note).collect();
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
