//! Holds a solution's results to its label. Pure.

use crate::model::expectation::describe_verdicts;
use crate::model::{CaseResult, CaseSet, Diagnostic, Goal, Requirement, SolutionResult, Verdict};

/// Sets the result's `mismatches`.
pub fn check(result: &mut SolutionResult, warnings: &mut Vec<Diagnostic>) {
    let Some(expectation) = &result.solution.expectation else {
        return;
    };
    let missed = |requirements: &[Requirement]| {
        requirements
            .iter()
            .filter_map(|requirement| mismatch(requirement, result))
            .collect::<Vec<_>>()
    };
    let (mut mismatches, by_other) = (
        missed(&expectation.requirements),
        missed(&expectation.alternative),
    );
    let expected = expectation.expected();
    if matches!(
        result.verdict,
        Verdict::Compile | Verdict::Judge | Verdict::Skipped
    ) && !expected.contains(&result.verdict)
    {
        let wanted = if expected.is_empty() {
            "it to run".to_owned()
        } else {
            describe_verdicts(&expected)
        };
        mismatches = vec![format!("expected {wanted}, got {}", result.verdict)];
    } else if !expectation.alternative.is_empty() && by_other.is_empty() {
        let mut others = expectation.requirements.clone();
        others.retain(|requirement| !matches!(requirement, Requirement::Overall(_)));
        mismatches = missed(&others);
    }
    let lesser = [by_other, missed(&expectation.soft_requirements)].concat();
    if let Some(other) = lesser.first().filter(|_| mismatches.is_empty()) {
        let warning = Diagnostic::new(format!(
            "{}: {} has its verdict, but by the letter of its label: {other}",
            result.problem.id, expectation.title
        ));
        warnings.push(Diagnostic {
            path: result.solution.source.path().map(Into::into),
            ..warning
        });
    }
    // The first says it best: the rest mostly follow from it.
    mismatches.dedup_by(|next, first| next.starts_with(first.as_str()));
    result.goal = Goal::Expectation { mismatches };
}

fn mismatch(requirement: &Requirement, result: &SolutionResult) -> Option<String> {
    let on = |scope: &CaseSet| {
        scope
            .0
            .as_ref()
            .map(|(name, _)| format!(" on {name}"))
            .unwrap_or_default()
    };
    match requirement {
        // The failure or the points may lie in the cases that were left out.
        Requirement::AnyCase(..)
        | Requirement::BestScore
        | Requirement::PartialScore
        | Requirement::Score(..)
        | Requirement::Message(..)
        | Requirement::Group(..)
            if result.problem.is_filtered =>
        {
            None
        }
        Requirement::Overall(_)
            if result.problem.is_filtered && result.verdict == Verdict::Accepted =>
        {
            None
        }
        Requirement::Overall(verdicts) => (!verdicts.contains(&result.verdict)).then(|| {
            let first = run_in(&CaseSet(None), result)
                .find(|(_, case)| case.verdict.is_failure() && case.verdict == result.verdict)
                .map(|(id, _)| format!(" on {id}"));
            format!(
                "expected {}, got {}{}",
                describe_verdicts(verdicts),
                result.verdict,
                first.unwrap_or_default()
            )
        }),
        Requirement::AnyCase(scope, verdicts) => {
            let got = || run_in(scope, result).map(|(_, case)| case.verdict);
            let is_met = got().any(|verdict| verdicts.contains(&verdict)) || got().next().is_none();
            (!is_met).then(|| {
                format!(
                    "expected {}{}, got {}",
                    describe_verdicts(verdicts),
                    on(scope),
                    Verdict::combine(got())
                )
            })
        }
        Requirement::EveryCase(scope, verdicts) => {
            let (id, case) =
                run_in(scope, result).find(|(_, case)| !verdicts.contains(&case.verdict))?;
            let failures: Vec<Verdict> = verdicts
                .iter()
                .copied()
                .filter(|verdict| *verdict != Verdict::Accepted)
                .collect();
            Some(format!(
                "expected {}{}, got {} on {id}",
                describe_verdicts(if failures.is_empty() {
                    verdicts
                } else {
                    &failures
                }),
                on(scope),
                case.verdict
            ))
        }
        Requirement::Group(name, verdicts) => {
            let (got, _) = result.group_scores.as_ref()?.groups.get(name)?;
            (!verdicts.contains(got)).then(|| {
                format!(
                    "expected {} on {name}, got {got}",
                    describe_verdicts(verdicts)
                )
            })
        }
        Requirement::BestScore => (result.is_best() == Some(false))
            .then(|| format!("expected the best score, got {}", result.score())),
        Requirement::PartialScore
            if result.verdict == Verdict::Accepted
                && !result.is_partial()
                && (result.is_best().is_some() || !result.problem.is_scored()) =>
        {
            Some("expected part of the points, got them all".to_owned())
        }
        Requirement::PartialScore => (result.verdict != Verdict::Accepted && result.score() == 0.0)
            .then(|| {
                format!(
                    "expected part of the points, got {} and none",
                    result.verdict
                )
            }),
        Requirement::Score(group, low, high) => {
            let score = match group {
                None => Some(result.score()),
                Some(name) => result
                    .group_scores
                    .as_ref()
                    .and_then(|group_scores| Some(group_scores.groups.get(name)?.1)),
            };
            let wanted = if low == high {
                low.to_string()
            } else {
                format!("{low} to {high}")
            };
            let place = group
                .as_ref()
                .map(|name| format!(" on {name}"))
                .unwrap_or_default();
            match score {
                Some(score) if (low - 1e-6..=high + 1e-6).contains(&score) => None,
                Some(score) => Some(format!("expected {wanted} points{place}, got {score}")),
                None => Some(format!(
                    "expected {wanted} points{place}, which is no group with a score"
                )),
            }
        }
        Requirement::Message(scope, text) => {
            let is_said = run_in(scope, result).any(|(_, case)| case.found_messages.contains(text));
            (!is_said).then(|| format!("expected the checker to say `{text}`{}", on(scope)))
        }
    }
}

/// The cases in `scope` that were run, each as `suite/name`.
fn run_in<'r>(
    scope: &'r CaseSet,
    result: &'r SolutionResult,
) -> impl Iterator<Item = (String, &'r CaseResult<'r>)> {
    let cases = result.suites.iter().flat_map(|suite| {
        suite
            .cases
            .iter()
            .map(move |case| (&suite.suite.name, case))
    });
    let run = cases.filter(|(suite, case)| {
        case.verdict != Verdict::Skipped && scope.contains(suite, &case.case.name)
    });
    run.map(|(suite, case)| (format!("{suite}/{}", case.case.name), case))
}
