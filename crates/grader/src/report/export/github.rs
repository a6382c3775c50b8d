//! Annotations for GitHub Actions.

use std::path::Path;

use super::GradedRun;
use crate::model::Status;
use crate::model::text::{clipped, first_error, printable, relative};
use crate::report::failures::{self, Failed, HIDDEN};

/// GitHub shows no more of one level for a step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_BYTES: usize = 300;

/// Files are named from `workspace`, the top of the checkout.
pub fn annotations(subject: GradedRun, workspace: &Path) -> String {
    let report = subject.report;
    let annotation =
        |is_error: bool, place: Option<(&Path, Option<usize>)>, title: &str, message: &str| {
            let mut properties = Vec::new();
            if let Some((file, line)) = place.filter(|(file, _)| file.starts_with(workspace)) {
                properties.push(format!("file={}", property(&relative(file, workspace))));
                properties.extend(line.map(|line| format!("line={line}")));
            }
            properties.push(format!("title={}", property(title)));
            let level = if is_error { "error" } else { "warning" };
            format!("::{level} {}::{}\n", properties.join(","), data(message))
        };
    let remarks = subject
        .remarks()
        .into_iter()
        .filter(|remark| remark.fails)
        .map(|remark| {
            let line = remark.diagnostic.place.as_ref().map(|place| place.line);
            let place = remark.diagnostic.path.as_deref().map(|file| (file, line));
            annotation(
                true,
                place,
                &format!("grader {}", remark.kind),
                &remark.words,
            )
        });
    let mismatches = report
        .results
        .iter()
        .filter(|result| result.is_verified() && !result.meets_goal())
        .map(|result| {
            let title = format!("{} misses its label", result.solution.name);
            let place = result.solution.source.path().map(|file| (file, None));
            annotation(true, place, &title, &result.mismatches().join("; "))
        });
    let (failures, report_fails) = (failures::all(report), report.status() != Status::Passed);
    let failures = failures::choose(&failures, MAX_ANNOTATIONS)
        .into_iter()
        .map(|failed| {
            let message = match failed.case {
                None => first_error(failed.result.build_failure.as_deref().unwrap_or_default()),
                Some((suite, _)) if report.hides(suite) => HIDDEN,
                Some((_, case)) => case.message.as_deref().unwrap_or(case.verdict.full_name()),
            };
            annotation(report_fails, place(failed), &failed.heading(), message)
        });
    remarks
        .chain(mismatches)
        .chain(failures)
        .take(MAX_ANNOTATIONS)
        .collect()
}

/// The solution's file, and the line at which it crashed; else the input.
fn place<'r>(failed: &Failed<'r>) -> Option<(&'r Path, Option<usize>)> {
    let case = failed.case.map(|(_, case)| case);
    let source = failed.result.solution.source.path();
    let Some(file) = source.filter(|file| file.is_file()) else {
        return Some((&case?.case.input, None));
    };
    let line = case.and_then(|case| case.failure.as_ref()?.source_line.as_ref());
    Some((
        file,
        line.filter(|line| file.ends_with(&line.file))
            .map(|line| line.number),
    ))
}

fn data(text: &str) -> String {
    clipped(&printable(text), MAX_BYTES).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
