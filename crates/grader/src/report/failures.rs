//! Explains the first few failures, each in a few lines, and counts the rest.

use colored::Colorize;

use super::explanation::{explain, field, lines, quote};
use super::{Console, Detail, Rerun, layout};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Report, Requirement, SolutionResult, Suite, Verdict};

const MAX_SHOWN: usize = 3;
const COMPILER_LINES: usize = 20;
pub(super) const HIDDEN: &str = "the suite is hidden";

/// A case that failed, or else a build.
pub(super) struct Failed<'r> {
    pub result: &'r SolutionResult<'r>,
    pub case: Option<(&'r Suite, &'r CaseResult<'r>)>,
    /// Among those of its solution.
    rank: usize,
}

/// The failures that no label foresees, in order.
pub(super) fn all<'r>(report: &'r Report) -> Vec<Failed<'r>> {
    let mut failures = Vec::new();
    let mut said = std::collections::BTreeSet::new();
    let is_mismatch = |result: &&SolutionResult| !result.is_verified() || !result.meets_goal();
    for result in report.results.iter().filter(is_mismatch) {
        // A broken checker or toolchain fails every solution with the same words.
        if result
            .build_failure
            .as_ref()
            .is_some_and(|log| result.verdict != Verdict::Judge || said.insert(log))
        {
            failures.push(Failed {
                result,
                case: None,
                rank: 0,
            });
        }
        let cases = result
            .suites
            .iter()
            .flat_map(|suite| suite.cases.iter().map(|case| (suite.suite, case)));
        let cases = cases
            .filter(|(suite, case)| case.verdict.is_failure() && !is_foreseen(result, suite, case));
        failures.extend(cases.enumerate().map(|(rank, case)| Failed {
            result,
            case: Some(case),
            rank,
        }));
    }
    failures
}

/// At `most` so many of `failures`, in order. Every solution gets a turn.
pub(super) fn choose<'f, 'r>(failures: &'f [Failed<'r>], most: usize) -> Vec<&'f Failed<'r>> {
    let mut chosen: Vec<usize> = (0..failures.len()).collect();
    chosen.sort_by_key(|&index| failures[index].rank);
    chosen.truncate(most);
    chosen.sort_unstable();
    chosen.into_iter().map(|index| &failures[index]).collect()
}

impl Failed<'_> {
    pub fn verdict(&self) -> Verdict {
        self.case
            .map_or(self.result.verdict, |(_, case)| case.verdict)
    }

    pub fn heading(&self) -> String {
        let Self { result, case, .. } = self;
        let problem = result.problem;
        let id = case.map_or(problem.id.clone(), |(suite, case)| {
            problem.case_id(suite, case.case)
        });
        let by = match problem.has_several_solutions() || case.is_none() {
            true => format!(" by {}", printable(&result.solution.name)),
            false => String::new(),
        };
        let verdict = self.verdict();
        format!(
            "{} {}{by}: {}",
            layout::verdict(verdict),
            printable(id).bold(),
            verdict.full_name()
        )
    }

    /// The lines under the heading, with no paths of this machine.
    pub fn details(&self, report: &Report, width: usize) -> String {
        match self.case {
            None => compiler_log(self.result, COMPILER_LINES, ""),
            Some((suite, _)) if report.hides(suite) => format!("  {HIDDEN}\n"),
            Some((suite, case)) => explain(case, suite, width, None),
        }
    }
}

pub fn blocks(report: &Report, console: &Console, rerun: Option<&Rerun>) -> Vec<String> {
    let (failures, is_verbose) = (all(report), console.detail == Detail::Verbose);
    // With `-v`, every solution has its first.
    let firsts = failures
        .iter()
        .filter(|failed| failed.rank == 0 && is_verbose);
    let shown = choose(&failures, firsts.count().max(MAX_SHOWN));
    let details = |Failed { result, case, .. }: &Failed| match *case {
        None if is_verbose => compiler_log(result, usize::MAX, ""),
        None => compiler_log(result, COMPILER_LINES, "; -v shows all"),
        Some((suite, _)) if report.hides(suite) => format!("  {HIDDEN}; --show-hidden shows why\n"),
        Some((suite, case)) => {
            let mut text = explain(case, suite, console.width, Some(console));
            if let Some(rerun) = rerun {
                text += &field("rerun", &rerun.command(result, suite, case.case));
                text.extend(
                    rerun
                        .shrink(result, case)
                        .map(|command| field("shrink", &command)),
                );
            }
            text
        }
    };
    let mut blocks: Vec<String> = shown
        .iter()
        .map(|failed| format!("{}\n{}", failed.heading(), details(failed)))
        .collect();
    if failures.len() > shown.len() {
        let rest = count(failures.len() - shown.len(), "more failure");
        let how = if is_verbose {
            ""
        } else {
            "; -v lists every case"
        };
        blocks.push(format!("… and {rest}{how}\n"));
    }
    blocks
}

/// Whether a label, that was missed in some other way, allows this failure.
fn is_foreseen(result: &SolutionResult, suite: &Suite, case: &CaseResult) -> bool {
    let expectation = result
        .solution
        .expectation
        .as_ref()
        .filter(|_| result.is_verified());
    expectation.is_some_and(|expectation| {
        case.verdict != Verdict::Judge
            && expectation
                .requirements
                .iter()
                .all(|requirement| match requirement {
                    Requirement::EveryCase(scope, verdicts) => {
                        !scope.contains(&suite.name, &case.case.name)
                            || verdicts.contains(&case.verdict)
                    }
                    Requirement::Overall(verdicts) => verdicts.contains(&case.verdict),
                    _ => true,
                })
    })
}

/// At `most` so many lines; `how` says how to see the rest.
pub(super) fn compiler_log(result: &SolutionResult, most: usize, how: &str) -> String {
    let log = lines(
        result
            .build_failure
            .as_deref()
            .unwrap_or_default()
            .as_bytes(),
    );
    let most = log.len().min(most);
    // Cutting a compiler's lines to the terminal would lose the point of many.
    let mut text = quote(&log[..most], 400);
    if most < log.len() {
        text += &format!("  … and {}{how}\n", count(log.len() - most, "more line"));
    }
    text
}
