//! What `verify` prints under a problem's matrix: the unmet expectations and the proposed time limit.

use std::ptr;

use colored::Colorize;

use crate::model::{Report, SolutionResult, TimeLimit, TimingResult};
use crate::report::layout;

/// All of `results` are for one problem. The text is empty for commands other than `verify`.
pub fn render(results: &[SolutionResult], report: &Report, width: usize) -> String {
    let mut text = String::new();
    let fail = format!("{} ", "FAIL".red().bold());
    for result in results {
        let expectation = result.solution.expectation.as_ref();
        let title = expectation.map_or("", |expectation| &expectation.title);
        for mismatch in result.mismatches() {
            text += &layout::wrap_after(&fail, &format!("{title}: {mismatch}"), 5, width);
        }
    }
    for timing in &report.timings {
        if ptr::eq(timing.problem, results[0].problem) {
            text += &timing_fields(timing, width);
        }
    }
    text
}

fn timing_fields(timing: &TimingResult, width: usize) -> String {
    let field = |name: &str, value: String| {
        let label = format!("  {}", format!("{name:<18}").cyan());
        layout::wrap_after(label, &value, 20, width)
    };
    let mut text = String::new();
    for (name, run) in [
        ("slowest accepted", Some(&timing.slowest_accepted)),
        ("slowest wrong", timing.slowest_wrong.as_ref()),
        ("fastest too slow", timing.fastest_too_slow.as_ref()),
    ] {
        let Some(run) = run else { continue };
        let over = if run.stopped { "over " } else { "" };
        let value = format!("{over}{}, {} on {}", run.time, run.solution, run.case);
        text += &field(name, value);
    }
    let limits = timing.problem.suites.iter().map(|suite| suite.limits.cpu);
    let current = match (timing.problem.time_limit, limits.max()) {
        (Some(TimeLimit::FromSolutions), _) | (_, None) => {
            "the package sets no limit, so this one was used".to_owned()
        }
        (_, Some(limit)) => format!("it is {limit} now"),
    };
    text + &field("proposed limit", format!("{}; {current}", timing.proposed))
}
