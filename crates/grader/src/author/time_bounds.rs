//! The runs of a jury solution that bound the time limit, from below and from above.

use crate::exec::CUTOFF_FACTOR;
use crate::model::{CaseSet, SlowestRun, SolutionResult, Time, Verdict};

/// The solution's slowest run among the cases that it must finish in time.
pub fn lower_bound(result: &SolutionResult) -> Option<SlowestRun> {
    let case_sets = result.solution.expectation.as_ref()?.fast_on.iter();
    let runs = case_sets.filter_map(|case_set| slowest_run(result, case_set));
    runs.max_by_key(|bound| bound.time)
}

/// The solution's slowest run in each set of cases where it must be too slow, and is.
pub fn upper_bounds(result: &SolutionResult) -> impl Iterator<Item = SlowestRun> {
    let expectation = result.solution.expectation.iter();
    let case_sets = expectation.flat_map(|expectation| &expectation.slow_on);
    let runs = case_sets.filter_map(|case_set| slowest_run(result, case_set));
    runs.filter(|bound| bound.is_late)
}

fn slowest_run(result: &SolutionResult, case_set: &CaseSet) -> Option<SlowestRun> {
    let title = &result.solution.expectation.as_ref()?.title;
    let mut runs = Vec::new();
    for suite in &result.suites {
        let (suite_name, limit) = (&suite.suite.name, suite.limits.cpu.0);
        // A runner lets every program go at least a quarter past its limit.
        let cutoff = limit.mul_f64(result.problem.timing.margin.max(CUTOFF_FACTOR));
        // Multiplying by this takes the language's allowance out of a time.
        let scale = suite.suite.limits.cpu.0.div_duration_f64(limit);
        for case in &suite.cases {
            let Some(usage) = case.usage else { continue };
            let (used, is_late) = (usage.time().0, case.verdict == Verdict::Time);
            // A run that timed out by sleeping or waiting says nothing about the limit.
            let was_idle = is_late && used <= limit;
            if !was_idle && case_set.contains(suite_name, &case.case.name) {
                runs.push(SlowestRun {
                    time: Time(used.min(cutoff).mul_f64(scale)),
                    is_late,
                    stopped: is_late && used >= cutoff,
                    solution: title.clone(),
                    case: format!("{suite_name}/{}", case.case.name),
                });
            }
        }
    }
    runs.into_iter().max_by_key(|run| (run.stopped, run.time))
}
