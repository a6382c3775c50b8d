//! Holds a solution's results to its label. Pure.

use crate::model::label::either;
use crate::model::{CaseResult, Demand, Diagnostic, Scope, SolutionResult, Verdict};

/// Sets the result's `surprises`.
pub fn check(result: &mut SolutionResult, warnings: &mut Vec<Diagnostic>) {
    let Some(label) = &result.solution.label else {
        return;
    };
    let missed = |demands: &[Demand]| {
        demands
            .iter()
            .filter_map(|demand| surprise(demand, result))
            .collect::<Vec<_>>()
    };
    let (mut surprises, by_other) = (missed(&label.demands), missed(&label.other_reading));
    let expected = label.expected();
    if matches!(
        result.verdict,
        Verdict::Compile | Verdict::Judge | Verdict::Skipped
    ) && !expected.contains(&result.verdict)
    {
        let wanted = if expected.is_empty() {
            "it to run".to_owned()
        } else {
            either(&expected)
        };
        surprises = vec![format!("expected {wanted}, got {}", result.verdict)];
    } else if !label.other_reading.is_empty() && by_other.is_empty() {
        let mut others = label.demands.clone();
        others.retain(|demand| !matches!(demand, Demand::Overall(_)));
        surprises = missed(&others);
    }
    let lesser = [by_other, missed(&label.hints)].concat();
    if let Some(other) = lesser.first().filter(|_| surprises.is_empty()) {
        let warning = Diagnostic::new(format!(
            "{}: {} has its verdict, but by the letter of its label: {other}",
            result.problem.id, label.title
        ));
        warnings.push(Diagnostic {
            path: result.solution.source.path().map(Into::into),
            ..warning
        });
    }
    // The first says it best: the rest mostly follow from it.
    surprises.dedup_by(|next, first| next.starts_with(first.as_str()));
    result.surprises = Some(surprises);
}

fn surprise(demand: &Demand, result: &SolutionResult) -> Option<String> {
    let on = |scope: &Scope| {
        scope
            .0
            .as_ref()
            .map(|(name, _)| format!(" on {name}"))
            .unwrap_or_default()
    };
    match demand {
        // The failure or the points may lie in the cases that were left out.
        Demand::Some(..)
        | Demand::Best(_)
        | Demand::Score(..)
        | Demand::Message(..)
        | Demand::Group(..)
            if result.problem.is_filtered =>
        {
            None
        }
        Demand::Overall(_) if result.problem.is_filtered && result.verdict == Verdict::Accepted => {
            None
        }
        Demand::Overall(verdicts) => (!verdicts.contains(&result.verdict)).then(|| {
            let first = run_in(&Scope(None), result)
                .find(|(_, case)| case.verdict.is_failure() && case.verdict == result.verdict)
                .map(|(id, _)| format!(" on {id}"));
            format!(
                "expected {}, got {}{}",
                either(verdicts),
                result.verdict,
                first.unwrap_or_default()
            )
        }),
        Demand::Some(scope, verdicts) => {
            let got = || run_in(scope, result).map(|(_, case)| case.verdict);
            let is_met = got().any(|verdict| verdicts.contains(&verdict)) || got().next().is_none();
            (!is_met).then(|| {
                format!(
                    "expected {}{}, got {}",
                    either(verdicts),
                    on(scope),
                    Verdict::of_parts(got())
                )
            })
        }
        Demand::Every(scope, verdicts) => {
            let (id, case) =
                run_in(scope, result).find(|(_, case)| !verdicts.contains(&case.verdict))?;
            let failures: Vec<Verdict> = verdicts
                .iter()
                .copied()
                .filter(|verdict| *verdict != Verdict::Accepted)
                .collect();
            Some(format!(
                "expected {}{}, got {} on {id}",
                either(if failures.is_empty() {
                    verdicts
                } else {
                    &failures
                }),
                on(scope),
                case.verdict
            ))
        }
        Demand::Group(name, verdicts) => {
            let (got, _) = result.grades.as_ref()?.groups.get(name)?;
            (!verdicts.contains(got))
                .then(|| format!("expected {} on {name}, got {got}", either(verdicts)))
        }
        Demand::Best(true) => (result.is_best() == Some(false))
            .then(|| format!("expected the best score, got {}", result.score())),
        Demand::Best(false)
            if result.verdict == Verdict::Accepted
                && !result.is_partial()
                && (result.is_best().is_some() || !result.problem.is_scored()) =>
        {
            Some("expected part of the points, got them all".to_owned())
        }
        Demand::Best(false) => {
            (result.verdict != Verdict::Accepted && result.score() == 0.0).then(|| {
                format!(
                    "expected part of the points, got {} and none",
                    result.verdict
                )
            })
        }
        Demand::Score(group, low, high) => {
            let score = match group {
                None => Some(result.score()),
                Some(name) => result
                    .grades
                    .as_ref()
                    .and_then(|grades| Some(grades.groups.get(name)?.1)),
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
        Demand::Message(scope, text) => {
            let is_said = run_in(scope, result).any(|(_, case)| case.found_messages.contains(text));
            (!is_said).then(|| format!("expected the checker to say `{text}`{}", on(scope)))
        }
    }
}

/// The cases in `scope` that were run, each as `suite/name`.
fn run_in<'r>(
    scope: &'r Scope,
    result: &'r SolutionResult,
) -> impl Iterator<Item = (String, &'r CaseResult<'r>)> {
    let cases = result.suites.iter().flat_map(|suite| {
        suite
            .cases
            .iter()
            .map(move |case| (&suite.suite.name, case))
    });
    let run = cases.filter(|(suite, case)| {
        case.verdict != Verdict::Skipped && scope.holds(suite, &case.case.name)
    });
    run.map(|(suite, case)| (format!("{suite}/{}", case.case.name), case))
}
