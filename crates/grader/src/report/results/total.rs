//! The last line of the results, such as `PASSED  2/2 cases accepted`. Scripts read this line, so
//! its words must not change.

use std::collections::BTreeMap;

use colored::{Color, Colorize};

use super::class_table;
use crate::model::text::count;
use crate::model::{Report, SolutionResult, Status, Verdict};
use crate::report::layout;

/// The count of each failing verdict is left out if it would make the line wider than `width`.
pub fn render(report: &Report, width: usize) -> String {
    let status = report.status();
    if report.results.is_empty() && report.gradebook.is_none() && status == Status::Error {
        return String::new();
    }
    let word = status.label().color(match status {
        Status::Passed => Color::Green,
        Status::Failed => Color::Red,
        Status::Error => Color::Magenta,
        Status::Interrupted(_) => Color::Yellow,
    });
    let is_verified = report.results.iter().any(SolutionResult::is_verified);
    let goal = if is_verified {
        "as labelled"
    } else {
        "accepted"
    };

    let rest = score(report) + &other_counts(report, is_verified);
    if let Some(book) = &report.gradebook {
        return format!("{}  {}{rest}\n", word.bold(), class_table::totals(book));
    }

    let mut tally = tally_verdicts(report);
    let (total, accepted) = (tally.values().sum(), tally.remove(&Verdict::Accepted));
    let passed = if report.has_several_solutions() {
        let good = report.results.iter().filter(|result| result.meets_goal());
        format!("{}/{} {goal}", good.count(), count(total, "solution"))
    } else {
        format!("{}/{} {goal}", accepted.unwrap_or(0), count(total, "case"))
    };

    let failed = tally.iter().map(|(verdict, n)| format!("{n} {verdict}"));
    let mut failed = format!(" ({})", failed.collect::<Vec<_>>().join(", "));
    let length = word.len() + 2 + passed.len() + failed.len() + rest.len();
    if tally.is_empty() || is_verified || length > width {
        failed.clear();
    }
    format!("{}  {passed}{failed}{rest}\n", word.bold())
}

/// Counts the solutions with each verdict if a problem has several, and otherwise the cases.
fn tally_verdicts(report: &Report) -> BTreeMap<Verdict, usize> {
    let mut tally = BTreeMap::new();
    let mut add = |verdict| *tally.entry(verdict).or_default() += 1;
    let counts_solutions = report.has_several_solutions();
    for result in &report.results {
        if counts_solutions {
            add(result.verdict);
        } else if result.was_built() {
            result.cases().for_each(|case| add(case.verdict));
        } else {
            // The cases were skipped only because the build failed, so they count as its verdict.
            result.cases().for_each(|_| add(result.verdict));
        }
    }
    tally
}

/// The points, how they compare with `--min-score`, and the shard.
fn score(report: &Report) -> String {
    let mut text = String::new();
    let (results, has_several) = (&report.results, report.has_several_solutions());
    let is_scored = results.iter().any(|result| result.problem.is_scored());
    if is_scored && !has_several && report.shard.is_none() {
        let score = results.iter().map(SolutionResult::score).sum();
        let max = results.iter().map(SolutionResult::max_score).sum();
        text += &format!(", {} points", layout::out_of(score, max));
    }
    match report.min_score {
        Some(min) if has_several => {
            text += &format!(", {} below {min} points", report.below_min_score());
        }
        Some(min) => text += &format!(" ({min} needed)"),
        None => {}
    }
    text.extend(report.shard.map(|shard| format!(" in shard {shard}")));
    text
}

/// The numbers of reused results and of each kind of diagnostic, where they are not zero.
fn other_counts(report: &Report, is_verified: bool) -> String {
    let diagnostics = &report.diagnostics;
    let reused = report.cases().filter(|case| case.cached).count();
    let (faults, unchecked) = (report.faults.len(), diagnostics.unchecked.len());
    let (skipped, errors) = (diagnostics.skipped.len(), diagnostics.errors.len());
    // Outside `verify`, only warnings about files count, since they may mean that cases were left out.
    let warnings = diagnostics.warnings.iter();
    let warnings = warnings.filter(|warning| is_verified || warning.path.is_some());
    let warnings = warnings.count();
    let counts = [
        (reused, format!("{reused} reused")),
        (faults, count(faults, "fault")),
        (unchecked, format!("{unchecked} not checked")),
        (skipped, count(skipped, "problem") + " skipped"),
        (warnings, count(warnings, "warning")),
        (errors, count(errors, "error")),
    ];
    let nonzero = counts.iter().filter(|(number, _)| *number > 0);
    nonzero.map(|(_, text)| format!(", {text}")).collect()
}
