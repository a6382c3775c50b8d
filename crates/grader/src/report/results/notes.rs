//! The `note:` lines between the tables and the total.

use colored::Colorize;

use crate::model::text::count;
use crate::model::{Report, SolutionResult};
use crate::report::{Console, layout};

/// How many notes of each kind are shown without `-v`. The rest are only counted.
const MAX_RESULT_NOTES: usize = 3;
const MAX_GENERAL_NOTES: usize = 10;

const SCORED_IN_MERGE: &str =
    "a suite that is split between shards gets its points in `grader merge`";

pub fn render(report: &Report, console: &Console) -> String {
    let mut notes = result_notes(report, console.limit(MAX_RESULT_NOTES));
    for id in &report.diagnostics.skipped {
        notes.push(format!(
            "{id} is skipped: it has `skip = true` in grader.toml"
        ));
    }
    let (general, max) = (
        report.diagnostics.notes.clone(),
        console.limit(MAX_GENERAL_NOTES),
    );
    notes.extend(truncate(general, max, "more note", "; -v shows all"));
    let is_scored = |result: &SolutionResult| result.problem.is_scored();
    if report.shard.is_some() && report.results.iter().any(is_scored) {
        notes.push(SCORED_IN_MERGE.to_owned());
    }
    let label = format!("{} ", "note:".yellow());
    let line = |note: &String| layout::wrap_after(&label, note, 6, console.width);
    notes.iter().map(line).collect()
}

/// Notes on the cases that came near a limit or were run twice, and on the suites that lost their
/// points to `requires`. There are at most `max` of each kind.
fn result_notes(report: &Report, max: usize) -> Vec<String> {
    let (mut near_limit, mut rerun, mut unmet) = (Vec::new(), Vec::new(), Vec::new());
    for result in report.results.iter().filter(|result| !result.is_verified()) {
        let by = match result.problem.solutions.len() {
            1 => String::new(),
            _ => format!(" by {}", result.solution.name),
        };
        for (id, _, case) in result.named_cases() {
            if let Some(message) = &case.near_limit {
                near_limit.push(format!("{id}{by} {message}"));
            }
            if case.rerun {
                let reason = "since load on the machine could explain its TLE";
                let verdict = case.verdict;
                rerun.push(format!(
                    "{id}{by} was run again alone, {reason}, and got {verdict}"
                ));
            }
        }
        for suite in &result.suites {
            if let (Some(required), None) = (suite.unmet, report.shard) {
                let id = format!("{}/{}", result.problem.id, suite.suite.name);
                let reason = format!("it requires {required}, which did not pass in full");
                unmet.push(format!("{id}{by} earns nothing: {reason}"));
            }
        }
    }
    let mut notes = truncate(near_limit, max, "more case", " came near a limit");
    notes.extend(truncate(rerun, max, "more case", " ran again alone"));
    notes.extend(truncate(
        unmet,
        max,
        "more suite",
        " lost points to `requires`",
    ));
    notes
}

/// Keeps the first `max` notes, and adds one that counts the rest and ends with `suffix`.
fn truncate(mut notes: Vec<String>, max: usize, noun: &str, suffix: &str) -> Vec<String> {
    if notes.len() > max {
        let rest = notes.drain(max..).count();
        notes.push(count(rest, noun) + suffix);
    }
    notes
}

#[cfg(test)]
mod tests {
    #[test]
    fn notes_beyond_the_limit_are_counted() {
        for (max, kept) in [
            (3, &["a", "b", "c"][..]),
            (2, &["a", "b", "1 more note!"]),
            (1, &["a", "2 more notes!"]),
        ] {
            let notes = ["a", "b", "c"].map(str::to_owned).into();
            assert_eq!(super::truncate(notes, max, "more note", "!"), kept);
        }
    }
}
