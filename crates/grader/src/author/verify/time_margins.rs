//! Checks that the time limit leaves room on both sides: above the solutions that must be in time,
//! and below those that must be too slow.

use crate::author::time_bounds::{lower_bound, upper_bounds};
use crate::model::{Diagnostic, Problem, SlowestRun, SolutionResult, TimingResult, Verdict};

/// Sums up the times in `results`, which belong to one problem. Adds a warning for each margin
/// that is too narrow.
pub fn review<'a>(
    results: &[SolutionResult<'a>],
    warnings: &mut Vec<Diagnostic>,
) -> Option<TimingResult<'a>> {
    let problem = results.first()?.problem;
    let lower_bounds = results.iter().filter_map(lower_bound);
    let slowest = lower_bounds.max_by_key(|bound| bound.time)?;
    warnings.extend(too_close_below(problem, &slowest));

    let upper_bounds = results.iter().flat_map(upper_bounds);
    let fastest_too_slow = upper_bounds.min_by_key(|bound| (bound.stopped, bound.time));
    if let Some(bound) = fastest_too_slow.as_ref().filter(|bound| !bound.stopped) {
        let (id, margin) = (&problem.id, problem.timing.margin);
        let SlowestRun { solution, time, .. } = bound;
        let message = format!("{id}: {solution} is too slow only by a little, at {time}");
        let help = format!(
            "a solution that is meant to be too slow should need {margin} times the limit; add a harder case"
        );
        warnings.push(Diagnostic::new(message).help(help));
    }

    let correct = results.iter().filter(|result| is_correct(result));
    let slowest_accepted = correct.filter_map(lower_bound).max_by_key(|run| run.time)?;
    Some(TimingResult {
        problem,
        proposed: problem.timing.limit_for(slowest.time),
        slowest_wrong: (slowest.time > slowest_accepted.time).then_some(slowest),
        slowest_accepted,
        fastest_too_slow,
    })
}

/// A warning if the run `slowest` is in time, but with less room than the problem asks for.
fn too_close_below(problem: &Problem, slowest: &SlowestRun) -> Option<Diagnostic> {
    let (id, multiplier) = (&problem.id, problem.timing.multiplier);
    let SlowestRun { solution, time, .. } = slowest;
    let (suite_name, _) = slowest.case.rsplit_once('/')?;
    let mut suites = problem.suites.iter();
    let limit = suites.rfind(|suite| suite.name == suite_name)?.limits.cpu;
    if *time > limit || time.0.mul_f64(multiplier) <= limit.0 {
        return None;
    }
    let message = format!("{id}: {solution} takes {time}, which is close to the limit of {limit}");
    let help = format!(
        "the limit should be at least {multiplier} times the solution's time; raise the limit, or speed the solution up"
    );
    Some(Diagnostic::new(message).help(help))
}

/// Whether the solution is expected to be accepted and failed no case, except by being too slow
/// for the present limit.
fn is_correct(result: &SolutionResult) -> bool {
    let expectation = result.solution.expectation.as_ref();
    let mut verdicts = result.cases().map(|case| case.verdict);
    expectation.is_some_and(|expectation| expectation.expected() == [Verdict::Accepted])
        && verdicts.all(|verdict| !verdict.is_failure() || verdict == Verdict::Time)
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, Time as TooSlow, WrongAnswer};
    use super::*;
    use crate::author::verify::tests::{problem, result};
    use crate::model::{Expectation, Time};

    /// Its solutions are meant to be accepted, too slow, and wrong. The limit of 1 s should be at
    /// least twice the time of a solution that is in time, and a slow solution should need 1.5 s.
    fn three_solutions() -> Problem {
        let verdicts: [&[Verdict]; 3] = [&[], &[TooSlow], &[WrongAnswer]];
        problem(verdicts.map(|required| Expectation {
            title: "a.cpp".to_owned(),
            ..Expectation::from_verdicts(required, &[])
        }))
    }

    #[test]
    fn a_narrow_margin_on_either_side_gives_a_warning() {
        let problem = three_solutions();
        let (close, barely) = (
            "p: a.cpp takes 501 ms, which is close to the limit of 1 s",
            "p: a.cpp is too slow only by a little, at 1.4 s",
        );
        for (accepted, slow, expected) in [
            ((Accepted, 500), (TooSlow, 1500), vec![]),
            ((Accepted, 501), (TooSlow, 1500), vec![close]),
            ((Accepted, 500), (TooSlow, 1400), vec![barely]),
            ((Accepted, 501), (TooSlow, 1400), vec![close, barely]),
            // A run that only sleeps says nothing about the limit.
            ((Accepted, 500), (TooSlow, 3), vec![]),
            // A solution that misses its expectation is reported as a mismatch.
            ((TooSlow, 1200), (Accepted, 900), vec![]),
        ] {
            let results = [
                result(&problem, 0, [(Accepted, 1), accepted]),
                result(&problem, 1, [(Accepted, 1), slow]),
            ];
            let mut warnings = Vec::new();
            assert!(review(&results, &mut warnings).is_some());
            let messages = Vec::from_iter(warnings.iter().map(|warning| &warning.message));
            assert_eq!(messages, expected, "{accepted:?} {slow:?}");
        }
    }

    #[test]
    fn the_proposed_limit_follows_from_the_slowest_run_that_must_be_in_time() {
        let problem = three_solutions();
        // The accepted solution may have a multiple of the limit, for its language.
        for (accepted, allowance, wrong, proposed, is_wrong_slower) in [
            (100, 1, 50, 500, false),
            (300, 1, 50, 1000, false),
            (100, 1, 600, 1500, true),
            (800, 4, 50, 500, false),
        ] {
            let mut results = [
                result(&problem, 0, [(Accepted, accepted), (Accepted, 1)]),
                result(&problem, 2, [(Accepted, 1), (WrongAnswer, wrong)]),
            ];
            results[0].suites[0].limits.cpu = Time::from_millis(1000 * allowance);
            let timing = review(&results, &mut Vec::new()).unwrap();
            assert_eq!(timing.proposed, Time::from_millis(proposed));
            assert_eq!(
                timing.slowest_accepted.time,
                Time::from_millis(accepted / allowance)
            );
            assert_eq!(timing.slowest_wrong.is_some(), is_wrong_slower);
        }
    }

    #[test]
    fn no_limit_is_proposed_without_a_correct_solution() {
        let problem = three_solutions();
        let results = [result(&problem, 0, [(Accepted, 1), (WrongAnswer, 1)])];
        assert!(review(&results, &mut Vec::new()).is_none());
    }
}
