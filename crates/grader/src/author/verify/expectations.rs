//! Compares the results of a jury solution with its expectation.

use crate::model::expectation::describe_verdicts;
use crate::model::{CaseResult, CaseSet, Diagnostic, Goal, Requirement, SolutionResult, Verdict};

/// How far a score may lie outside its expected range, to allow for rounding.
const SCORE_TOLERANCE: f64 = 1e-6;

/// Records in `result` each way in which the solution misses its expectation. If it misses only a
/// soft requirement or the alternative reading of its folder's rule, that is a warning.
pub fn check(result: &mut SolutionResult, warnings: &mut Vec<Diagnostic>) {
    let Some(expectation) = &result.solution.expectation else {
        return;
    };
    let missed = |requirements: &[Requirement]| {
        let all = requirements.iter();
        Vec::from_iter(all.filter_map(|requirement| mismatch(requirement, result)))
    };
    let missed_alternative = missed(&expectation.alternative);
    let mut requirements = expectation.requirements.clone();
    if !expectation.alternative.is_empty() && missed_alternative.is_empty() {
        requirements.retain(|requirement| !matches!(requirement, Requirement::Overall(_)));
    }
    let (expected, verdict) = (expectation.expected(), result.verdict);
    let has_run = !matches!(
        verdict,
        Verdict::Compile | Verdict::Judge | Verdict::Skipped
    );
    let mut mismatches = if has_run || expected.contains(&verdict) {
        missed(&requirements)
    } else if expected.is_empty() {
        vec![format!("expected it to run, got {verdict}")]
    } else {
        vec![format!(
            "expected {}, got {verdict}",
            describe_verdicts(&expected)
        )]
    };

    let minor = [missed_alternative, missed(&expectation.soft_requirements)].concat();
    if let ([], [detail, ..]) = (&mismatches[..], &minor[..]) {
        let (id, title) = (&result.problem.id, &expectation.title);
        let summary = "has the expected verdict, but does not meet a strict reading of its label";
        let warning = Diagnostic::new(format!("{id}: {title} {summary}: {detail}"));
        warnings.push(warning.maybe_path(result.solution.source.path()));
    }
    // Leave out a line that only repeats the line before it. This never empties the list.
    mismatches.dedup_by(|next, previous| next.starts_with(previous.as_str()));
    result.goal = Goal::Expectation { mismatches };
}

/// Describes how `result` misses `requirement`, if it does.
fn mismatch(requirement: &Requirement, result: &SolutionResult) -> Option<String> {
    let is_filtered = result.problem.is_filtered;
    let (expected, got) = match requirement {
        Requirement::EveryCase(case_set, verdicts) => every_case(case_set, verdicts, result)?,
        // Under a filter, the expected failure or the points may lie in the cases that were left
        // out.
        Requirement::Overall(_) if is_filtered && result.verdict == Verdict::Accepted => {
            return None;
        }
        Requirement::Overall(verdicts) => overall(verdicts, result)?,
        _ if is_filtered => return None,
        Requirement::AnyCase(case_set, verdicts) => any_case(case_set, verdicts, result)?,
        Requirement::Group(name, verdicts) => {
            let (got, _) = result.group_scores.as_ref()?.groups.get(name)?;
            if verdicts.contains(got) {
                return None;
            }
            (
                format!("{} on {name}", describe_verdicts(verdicts)),
                got.to_string(),
            )
        }
        Requirement::BestScore if result.is_best() != Some(false) => return None,
        Requirement::BestScore => ("the best score".to_owned(), result.score().to_string()),
        Requirement::PartialScore => ("part of the points".to_owned(), all_or_no_points(result)?),
        Requirement::Score(group, low, high) => return score(group.as_ref(), *low, *high, result),
        Requirement::Message(case_set, text) => {
            if cases_run(case_set, result).any(|(_, case)| case.found_messages.contains(text)) {
                return None;
            }
            return Some(format!(
                "expected the checker to say `{text}`{}",
                on(case_set)
            ));
        }
    };
    Some(format!("expected {expected}, got {got}"))
}

/// What was expected, and what the solution got instead.
type Difference = (String, String);

fn overall(verdicts: &[Verdict], result: &SolutionResult) -> Option<Difference> {
    let got = result.verdict;
    if verdicts.contains(&got) {
        return None;
    }
    let first_failure = cases_run(&CaseSet(None), result)
        .find(|(_, case)| got.is_failure() && case.verdict == got)
        .map_or(String::new(), |(id, _)| format!(" on {id}"));
    Some((describe_verdicts(verdicts), format!("{got}{first_failure}")))
}

fn every_case(
    case_set: &CaseSet,
    verdicts: &[Verdict],
    result: &SolutionResult,
) -> Option<Difference> {
    let (id, case) =
        cases_run(case_set, result).find(|(_, case)| !verdicts.contains(&case.verdict))?;
    // A solution that is meant to fail may also pass cases, which goes without saying.
    let mut shown = verdicts.to_vec();
    if shown.iter().any(|verdict| *verdict != Verdict::Accepted) {
        shown.retain(|verdict| *verdict != Verdict::Accepted);
    }
    let got = format!("{} on {id}", case.verdict);
    Some((describe_verdicts(&shown) + &on(case_set), got))
}

fn any_case(
    case_set: &CaseSet,
    verdicts: &[Verdict],
    result: &SolutionResult,
) -> Option<Difference> {
    let got = Vec::from_iter(cases_run(case_set, result).map(|(_, case)| case.verdict));
    if got.is_empty() || got.iter().any(|verdict| verdicts.contains(verdict)) {
        return None;
    }
    let got = Verdict::combine(got).to_string();
    Some((describe_verdicts(verdicts) + &on(case_set), got))
}

/// Describes the points of a solution that has all of them, or none.
fn all_or_no_points(result: &SolutionResult) -> Option<String> {
    if result.verdict != Verdict::Accepted {
        return (result.score() == 0.0).then(|| format!("{} and none", result.verdict));
    }
    // With an unbounded score, no solution can be said to have all the points.
    let is_bounded = result.is_best().is_some() || !result.problem.is_scored();
    (is_bounded && !result.is_partial()).then(|| "them all".to_owned())
}

/// Checks the score of `group`, or the whole score, against the range from `low` to `high`.
fn score(group: Option<&String>, low: f64, high: f64, result: &SolutionResult) -> Option<String> {
    let mut expected = if low == high {
        format!("expected {low} points")
    } else {
        format!("expected {low} to {high} points")
    };
    let mut score = result.score();
    if let Some(name) = group {
        expected += &format!(" on {name}");
        let group_scores = result.group_scores.as_ref();
        match group_scores.and_then(|scores| scores.groups.get(name)) {
            Some((_, group_score)) => score = *group_score,
            None => return Some(format!("{expected}, but no group of that name has a score")),
        }
    }
    let is_met = (low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE).contains(&score);
    (!is_met).then(|| format!("{expected}, got {score}"))
}

/// Names a set of cases in a message, as in " on sample". The set of all cases needs no name.
fn on(case_set: &CaseSet) -> String {
    let named = case_set.0.as_ref();
    named.map_or(String::new(), |(name, _)| format!(" on {name}"))
}

/// The cases in `case_set` that were run, each with its id as `suite/name`.
fn cases_run<'r>(
    case_set: &'r CaseSet,
    result: &'r SolutionResult,
) -> impl Iterator<Item = (String, &'r CaseResult<'r>)> {
    result.suite_cases().filter_map(|(suite, case)| {
        let is_run =
            case.verdict != Verdict::Skipped && case_set.contains(&suite.name, &case.case.name);
        is_run.then(|| (format!("{}/{}", suite.name, case.case.name), case))
    })
}

#[cfg(test)]
mod tests {
    use super::Requirement::{
        AnyCase, BestScore, EveryCase, Group, Message, Overall, PartialScore, Score,
    };
    use super::*;
    use crate::author::verify::tests::{problem, result};
    use crate::model::{Expectation, GroupScores};

    const AC: Verdict = Verdict::Accepted;
    const WA: Verdict = Verdict::WrongAnswer;
    const TLE: Verdict = Verdict::Time;
    const CE: Verdict = Verdict::Compile;
    const JE: Verdict = Verdict::Judge;
    const SK: Verdict = Verdict::Skipped;

    /// The mismatches, joined by `; `, and the number of warnings. The checker says "hello" on case
    /// 1, and the suite is also a group.
    fn checked(
        expectation: Expectation,
        verdicts: [Verdict; 2],
        is_filtered: bool,
    ) -> (String, usize) {
        let mut problem = problem([expectation]);
        problem.is_filtered = is_filtered;
        let mut result = result(&problem, 0, verdicts.map(|verdict| (verdict, 1)));
        result.suites[0].cases[0].found_messages = vec!["hello".to_owned()];
        result.group_scores = Some(GroupScores {
            score: result.score(),
            groups: [("s".to_owned(), (result.verdict, result.score()))].into(),
        });
        let mut warnings = Vec::new();
        check(&mut result, &mut warnings);
        assert!(result.is_verified());
        (result.mismatches().join("; "), warnings.len())
    }

    fn requiring(requirements: &[Requirement]) -> Expectation {
        Expectation {
            requirements: requirements.to_vec(),
            ..Expectation::default()
        }
    }

    fn all() -> CaseSet {
        CaseSet::default()
    }

    fn second() -> CaseSet {
        CaseSet(Some(("two".to_owned(), ["s/2".to_owned()].into())))
    }

    fn group(name: &str) -> Option<String> {
        Some(name.to_owned())
    }

    #[test]
    fn a_requirement_that_is_met_gives_no_mismatch() {
        for (requirement, verdicts) in [
            (EveryCase(all(), vec![AC]), [AC, AC]),
            (EveryCase(all(), vec![WA]), [WA, SK]),
            (EveryCase(second(), vec![AC]), [WA, AC]),
            (AnyCase(all(), vec![WA]), [TLE, WA]),
            (AnyCase(second(), vec![WA]), [TLE, SK]),
            (Overall(vec![WA, TLE]), [AC, TLE]),
            (Overall(vec![CE]), [CE, CE]),
            (Group("s".into(), vec![WA]), [AC, WA]),
            (BestScore, [AC, AC]),
            (PartialScore, [AC, WA]),
            (Score(None, 5.0000001, 6.0), [AC, WA]),
            (Score(group("s"), 10.0, 10.0), [AC, AC]),
            (Message(all(), "hello".into()), [AC, WA]),
        ] {
            for is_filtered in [false, true] {
                let found = checked(
                    requiring(std::slice::from_ref(&requirement)),
                    verdicts,
                    is_filtered,
                );
                assert_eq!(found, (String::new(), 0), "{requirement:?}");
            }
        }
    }

    #[test]
    fn a_filter_does_not_excuse_a_failure_that_was_seen() {
        for (requirement, verdicts, mismatch) in [
            (EveryCase(all(), vec![AC]), [AC, WA], "AC, got WA on s/2"),
            (
                EveryCase(all(), vec![AC, WA]),
                [WA, TLE],
                "WA, got TLE on s/2",
            ),
            (
                EveryCase(second(), vec![AC]),
                [WA, WA],
                "AC on two, got WA on s/2",
            ),
            (Overall(vec![WA]), [TLE, WA], "WA, got TLE on s/1"),
            (AnyCase(all(), vec![WA]), [CE, CE], "WA, got CE"),
            (AnyCase(all(), vec![WA]), [JE, WA], "WA, got JE"),
            (EveryCase(all(), vec![AC]), [AC, SK], "AC, got SK"),
            (PartialScore, [SK, SK], "it to run, got SK"),
        ] {
            for is_filtered in [false, true] {
                let found = checked(
                    requiring(std::slice::from_ref(&requirement)),
                    verdicts,
                    is_filtered,
                );
                assert_eq!(found, (format!("expected {mismatch}"), 0));
            }
        }
    }

    #[test]
    fn a_filter_excuses_what_may_lie_in_the_cases_left_out() {
        for (requirement, verdicts, mismatch) in [
            (Overall(vec![WA]), [AC, AC], "WA, got AC"),
            (AnyCase(all(), vec![WA]), [AC, TLE], "WA, got TLE"),
            (AnyCase(second(), vec![WA]), [WA, AC], "WA on two, got AC"),
            (Group("s".into(), vec![AC]), [AC, WA], "AC on s, got WA"),
            (BestScore, [AC, WA], "the best score, got 5"),
            (PartialScore, [AC, AC], "part of the points, got them all"),
            (
                PartialScore,
                [WA, WA],
                "part of the points, got WA and none",
            ),
            (Score(None, 6.0, 9.0), [AC, WA], "6 to 9 points, got 5"),
            (Score(None, 6.0, 9.0), [AC, AC], "6 to 9 points, got 10"),
            (
                Score(group("s"), 7.0, 7.0),
                [AC, WA],
                "7 points on s, got 5",
            ),
            (
                Score(group("x"), 5.0, 5.0),
                [AC, WA],
                "5 points on x, but no group of that name has a score",
            ),
            (
                Message(second(), "hello".into()),
                [AC, AC],
                "the checker to say `hello` on two",
            ),
        ] {
            let expectation = requiring(&[requirement]);
            let found = checked(expectation.clone(), verdicts, false);
            assert_eq!(found, (format!("expected {mismatch}"), 0));
            assert_eq!(checked(expectation, verdicts, true), (String::new(), 0));
        }
    }

    #[test]
    fn either_reading_of_a_rule_is_enough() {
        let expectation = Expectation {
            alternative: vec![AnyCase(all(), vec![WA]), EveryCase(second(), vec![AC, WA])],
            ..requiring(&[Overall(vec![WA]), Score(None, 0.0, 0.0)])
        };
        for (verdicts, mismatches, warnings) in [
            ([WA, WA], "", 0),
            ([TLE, WA], "", 0),
            ([WA, TLE], "", 1),
            ([TLE, TLE], "expected WA, got TLE on s/1", 0),
            ([WA, AC], "expected 0 points, got 5", 0),
        ] {
            let found = checked(expectation.clone(), verdicts, false);
            assert_eq!(found, (mismatches.to_owned(), warnings), "{verdicts:?}");
        }
    }

    #[test]
    fn a_soft_requirement_only_warns() {
        let expectation = Expectation {
            soft_requirements: vec![EveryCase(second(), vec![AC])],
            ..Expectation::from_verdicts(&[WA], &[])
        };
        for (verdicts, mismatches, warnings) in [
            ([WA, AC], "", 0),
            ([WA, WA], "", 1),
            ([AC, TLE], "expected WA, got TLE", 0),
        ] {
            let found = checked(expectation.clone(), verdicts, false);
            assert_eq!(found, (mismatches.to_owned(), warnings), "{verdicts:?}");
        }
    }
}
