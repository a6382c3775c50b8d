//! One page that needs no network: the data as JSON, and a script that shows it as text.

mod data;
mod evidence;

use std::io;

use self::data::{Page, Reader};
use super::students::{file_names, short_names};
use super::{GradedRun, headline, inert_json};
use crate::model::text::{clipped, printable};
use crate::model::{Report, SolutionResult};

const MAX_REMARKS: usize = 100;

pub fn render(subject: GradedRun) -> io::Result<String> {
    let report = subject.report;
    let results: Vec<&SolutionResult> = report.results.iter().collect();
    let remarks = subject.remarks().into_iter().take(MAX_REMARKS);
    document(&Page {
        title: "grader".to_owned(),
        headline: headline(report),
        remarks: remarks
            .map(|remark| (remark.kind, clipped(&remark.words, 1000)))
            .collect(),
        ..Page::of(&results, report, Reader::Owner)
    })
}

/// Each student's page, with a name for its file. A page is made of that student's results alone.
pub fn feedback<'r>(report: &'r Report) -> impl Iterator<Item = (String, io::Result<String>)> + 'r {
    let students = report.by_solution();
    let names: Vec<&str> = students
        .iter()
        .map(|results| &*results[0].solution.name)
        .collect();
    let files = file_names(&short_names(&names));
    students.into_iter().zip(files).map(|(results, file)| {
        let headline = match super::marks::Mark::total(report, &results) {
            Some(total) if total.most > 0.0 => format!("{} of {}", total.score, total.most),
            Some(total) => total.score.to_string(),
            None => "The grader could not finish, so there is no grade".to_owned(),
        };
        let title = printable(&results[0].solution.name);
        let page = Page {
            title,
            headline,
            ..Page::of(&results, report, Reader::Student)
        };
        (file + ".html", document(&page))
    })
}

fn document(page: &Page) -> io::Result<String> {
    let data = inert_json(&serde_json::to_string(page)?, &['<', '>', '&']);
    let scripts = [
        include_str!("dom.js"),
        include_str!("case.js"),
        include_str!("plot.js"),
        include_str!("matrix.js"),
    ];
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = scripts.concat(),
        data = data
    ))
}
