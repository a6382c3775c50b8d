//! What `verify` says of one problem under its matrix: missed labels, and the time limit.

use std::ptr;

use colored::Colorize;

use super::{Console, layout};
use crate::model::text::printable;
use crate::model::{Report, SlowestRun, SolutionResult, TimeLimit};

pub fn after_matrix(results: &[SolutionResult], report: &Report, console: &Console) -> String {
    let wrapped = |words: String, indent: usize| {
        layout::wrap(&printable(words), &" ".repeat(indent), console.width)
            .trim_start()
            .to_owned()
    };
    let mut text = String::new();
    for result in results {
        let title = result
            .solution
            .expectation
            .as_ref()
            .map_or("", |expectation| &expectation.title);
        for mismatch in result.mismatches().iter() {
            text += &format!(
                "{} {}\n",
                "FAIL".red().bold(),
                wrapped(format!("{title}: {mismatch}"), 5)
            );
        }
    }
    for timing in report
        .timings
        .iter()
        .filter(|timing| ptr::eq(timing.problem, results[0].problem))
    {
        let field = |name: &str, words: String| {
            format!("  {}{}\n", format!("{name:<18}").cyan(), wrapped(words, 20))
        };
        let run = |bound: &SlowestRun| {
            format!(
                "{}{}, {} on {}",
                if bound.stopped { "over " } else { "" },
                bound.time,
                bound.solution,
                bound.case
            )
        };
        text += &field("slowest accepted", run(&timing.slowest_accepted));
        if let Some(bound) = &timing.slowest_wrong {
            text += &field("slowest wrong", run(bound));
        }
        text.extend(
            timing
                .fastest_too_slow
                .as_ref()
                .map(|bound| field("fastest too slow", run(bound))),
        );
        let limits = timing.problem.suites.iter().map(|suite| suite.limits.cpu);
        let present = match (timing.problem.time_limit, limits.max()) {
            (Some(TimeLimit::FromSolutions), _) | (_, None) => {
                "; the package gives none, so this was used".to_owned()
            }
            (_, Some(limit)) => format!("; it is {limit} now"),
        };
        text += &field("proposed limit", format!("{}{present}", timing.proposed));
    }
    if text.is_empty() {
        text
    } else {
        format!("\n{text}")
    }
}
