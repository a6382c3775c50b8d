//! What follows the table: notes on single cases, and the one-line total.

use std::collections::BTreeMap;

use colored::{Color, Colorize};

use super::{Console, Detail, layout};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Report, SolutionResult, Status, Verdict};

/// Of each kind, the rest are only counted, unless `-v` asks for all.
const MAX_NOTES: usize = 3;
const MAX_GENERAL_NOTES: usize = 10;

pub fn notes(report: &Report, console: &Console) -> String {
    let most = if console.detail == Detail::Verbose {
        usize::MAX
    } else {
        MAX_NOTES
    };
    let about_cases = |note: fn(&CaseResult) -> Option<String>, others: &str| {
        let mut notes = Vec::new();
        for result in report.results.iter().filter(|result| !result.is_verified()) {
            let by = by(result);
            notes.extend(
                result
                    .named_cases()
                    .filter_map(|(id, _, case)| Some(format!("{id}{by} {}", note(case)?))),
            );
        }
        if notes.len() > most {
            let rest = notes.drain(most..).count();
            notes.push(format!("{} {others}", count(rest, "more case")));
        }
        notes
    };
    let near = about_cases(|case| case.near_limit.clone(), "came near a limit");
    let rerun = about_cases(
        |case| {
            case.rerun.then(|| {
                format!(
                    "was run again alone, since load could explain its TLE, and got {}",
                    case.verdict
                )
            })
        },
        "ran again alone",
    );
    let mut unmet: Vec<String> = report
        .results
        .iter()
        .filter(|result| !result.is_verified() && report.shard.is_none())
        .flat_map(|result| {
            result.suites.iter().filter_map(move |suite| {
                let (id, name) = (&result.problem.id, &suite.suite.name);
                Some(format!(
                    "{id}/{name}{} earns nothing: it requires {}, which did not pass in full",
                    by(result),
                    suite.unmet?
                ))
            })
        })
        .collect();
    if unmet.len() > most {
        let rest = unmet.drain(most..).count();
        unmet.push(format!(
            "{} lost points to `requires`",
            count(rest, "more suite")
        ));
    }
    let skipped = report
        .diagnostics
        .skipped
        .iter()
        .map(|id| format!("{id} is skipped: it has `skip = true` in grader.toml"));
    let is_scored = report
        .results
        .iter()
        .any(|result| result.problem.is_scored());
    let in_shard = report
        .shard
        .filter(|_| is_scored)
        .map(|_| "a suite that shards share earns its points in `grader merge`".to_owned());
    let mut general = report.diagnostics.notes.clone();
    if general.len() > most.max(MAX_GENERAL_NOTES) {
        let rest = general.drain(MAX_GENERAL_NOTES..).count();
        general.push(format!("{}; -v shows all", count(rest, "more note")));
    }
    let line = |note: String| {
        let wrapped = layout::wrap(&printable(note), "      ", console.width);
        format!("{} {}\n", "note:".yellow(), wrapped.trim_start())
    };
    near.into_iter()
        .chain(rerun)
        .chain(unmet)
        .chain(skipped)
        .chain(general)
        .chain(in_shard)
        .map(line)
        .collect()
}

fn by(result: &SolutionResult) -> String {
    match result.problem.solutions.len() {
        1 => String::new(),
        _ => format!(" by {}", result.solution.name),
    }
}

pub fn total(report: &Report, width: usize) -> String {
    let status = report.status();
    if report.results.is_empty() && status == Status::Error {
        return String::new();
    }
    let mut tally: BTreeMap<Verdict, usize> = BTreeMap::new();

    let is_verified = report.results.iter().any(|result| result.is_verified());
    let rivals = report.has_several_solutions();
    for result in &report.results {
        let (whole, cases) = (result.verdict, result.cases());
        let verdicts: Vec<Verdict> = match result.build_failure {
            _ if rivals => vec![whole],
            // Its cases were skipped only because it could not be built.
            Some(_) => cases.map(|_| whole).collect(),
            None => cases.map(|case| case.verdict).collect(),
        };
        verdicts
            .into_iter()
            .for_each(|verdict| *tally.entry(verdict).or_default() += 1);
    }
    let all = count(
        tally.values().sum(),
        if rivals { "solution" } else { "case" },
    );
    let mut passed = tally.remove(&Verdict::Accepted).unwrap_or(0);
    if rivals {
        passed = report
            .results
            .iter()
            .filter(|result| result.meets_goal())
            .count();
    }
    tally.retain(|_, _| !is_verified);
    let accepted = format!(
        "{passed}/{all} {}",
        if is_verified {
            "as labelled"
        } else {
            "accepted"
        }
    );
    let mut rest = String::new();
    let most: f64 = report.results.iter().map(|result| result.max_score()).sum();
    if !rivals
        && report.shard.is_none()
        && report
            .results
            .iter()
            .any(|result| result.problem.is_scored())
    {
        let score: f64 = report.results.iter().map(|result| result.score()).sum();
        rest += &format!(", {} points", layout::out_of(score, most));
    }
    if let Some(least) = report.min_score {
        rest += &match rivals {
            true => format!(", {} below {least} points", report.below_min_score()),
            false => format!(" ({least} needed)"),
        };
    }
    rest.extend(report.shard.map(|shard| format!(" in shard {shard}")));
    match report.cases().filter(|case| case.cached).count() {
        0 => {}
        reused => rest += &format!(", {reused} reused"),
    }
    if !report.faults.is_empty() {
        rest += &format!(", {}", count(report.faults.len(), "fault"));
    }
    if !report.diagnostics.unchecked.is_empty() {
        rest += &format!(", {} not checked", report.diagnostics.unchecked.len());
    }
    if !report.diagnostics.skipped.is_empty() {
        rest += &format!(
            ", {} skipped",
            count(report.diagnostics.skipped.len(), "problem")
        );
    }
    // Those about files may mean that cases were left out.
    match report
        .diagnostics
        .warnings
        .iter()
        .filter(|warning| is_verified || warning.path.is_some())
        .count()
    {
        0 => {}
        warnings => rest += &format!(", {}", count(warnings, "warning")),
    }
    if !report.diagnostics.errors.is_empty() {
        rest += &format!(", {}", count(report.diagnostics.errors.len(), "error"));
    }
    let word = status.label().color(match status {
        Status::Passed => Color::Green,
        Status::Failed => Color::Red,
        Status::Error => Color::Magenta,
        Status::Interrupted(_) => Color::Yellow,
    });
    let others = tally
        .iter()
        .map(|(verdict, number)| format!("{number} {verdict}"));
    let mut others = format!(" ({})", others.collect::<Vec<_>>().join(", "));
    if tally.is_empty() || word.len() + 2 + accepted.len() + others.len() + rest.len() > width {
        others.clear();
    }
    format!("{}  {accepted}{others}{rest}\n", word.bold())
}
