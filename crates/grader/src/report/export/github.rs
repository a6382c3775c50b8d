//! Annotations for GitHub Actions, which mark failures in the files of a pull request.

use std::path::Path;

use super::GradedRun;
use crate::model::text::{clipped, first_error, printable, relative};
use crate::model::{Report, Status};
use crate::report::failure::{self, Failed, HIDDEN, Step};

/// GitHub shows no more annotations of one level for a step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_BYTES: usize = 300;

/// A file, and a line in it, either of which may be unknown.
type Location<'a> = (Option<&'a Path>, Option<usize>);

/// Files are named relative to `workspace`, the top of the checkout.
pub fn annotations(run: GradedRun, workspace: &Path) -> String {
    let report = run.report;
    let mut lines = Vec::new();
    let mut annotate = |level: &str, (file, line): Location, title: &str, message: &str| {
        let mut text = format!("::{level} ");
        if let Some(file) = file.filter(|file| file.starts_with(workspace)) {
            text += &format!("file={},", escape_property(&relative(file, workspace)));
            text.extend(line.map(|line| format!("line={line},")));
        }
        let (title, message) = (escape_property(title), escape_message(message));
        lines.push(format!("{text}title={title}::{message}\n"));
    };
    for (kind, diagnostic) in run.failing_diagnostics() {
        let line = diagnostic.place.as_ref().map(|place| place.line);
        let location = (diagnostic.path.as_deref(), line);
        let title = format!("grader {}", kind.name());
        annotate("error", location, &title, &run.one_line(diagnostic));
    }
    for result in &report.results {
        if !result.mismatches().is_empty() {
            let title = format!("{} misses its label", result.solution.name);
            let location = (result.solution.source.path(), None);
            annotate("error", location, &title, &result.mismatches().join("; "));
        }
    }
    // A run can pass with failed cases, under `--min-score`.
    let has_passed = report.status() == Status::Passed;
    let level = if has_passed { "warning" } else { "error" };
    for failed in failure::pick(&failure::unexpected_failures(report), MAX_ANNOTATIONS) {
        let (title, message) = (failed.heading(), message(failed, report));
        annotate(level, location(failed), &title, message);
    }
    lines.into_iter().take(MAX_ANNOTATIONS).collect()
}

fn message<'r>(failed: &Failed<'r>, report: &Report) -> &'r str {
    match failed.step {
        Step::Build => first_error(failed.result.build_failure.as_deref().unwrap_or_default()),
        Step::Case(suite, _) if report.hides(suite) => HIDDEN,
        Step::Case(_, case) => failure::case_message(case),
    }
}

/// The solution's file and the line at which it crashed, or the input if the solution is not one file.
fn location<'r>(failed: &Failed<'r>) -> Location<'r> {
    let source = failed.result.solution.source.path();
    match (source.filter(|source| source.is_file()), failed.step) {
        (file, Step::Build) => (file, None),
        (None, Step::Case(_, case)) => (Some(&case.case.input), None),
        (Some(file), Step::Case(_, case)) => {
            let mut lines = case.failure.iter().flat_map(|failure| &failure.source_line);
            let line = lines.find(|line| file.ends_with(&line.file));
            (Some(file), line.map(|line| line.number))
        }
    }
}

fn escape_message(text: &str) -> String {
    clipped(&printable(text), MAX_BYTES).replace('%', "%25")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
