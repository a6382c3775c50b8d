//! The results that one of the jury's solutions is expected to get.

use std::collections::BTreeSet;

use super::Verdict::{self, *};

/// The kinds of failure that an expectation can name, each with the verdicts that it stands for.
pub const WRONG: &[Verdict] = &[WrongAnswer, Presentation];
pub const CRASHED: &[Verdict] = &[RunTime, Memory, Output];
pub const FAILED: &[Verdict] = &[WrongAnswer, Presentation, Time, Memory, Output, RunTime];

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The solution's name among the jury's solutions, such as `wrong_answer/greedy.cpp`.
    pub title: String,
    pub requirements: Vec<Requirement>,
    /// Another reading of the folder's rule. The usual reading is the `Overall` requirement.
    /// Meeting either is enough, but missing only this one gives a warning.
    pub alternative: Vec<Requirement>,
    /// Missing one of these gives only a warning.
    pub soft_requirements: Vec<Requirement>,
    /// The solution must be in time on these cases. They give a lower bound for the time limit.
    pub fast_on: Vec<CaseSet>,
    /// The solution must be too slow on some case of each set. They give an upper bound for the
    /// limit.
    pub slow_on: Vec<CaseSet>,
    /// The solution wrote the answers, and the problem's limits do not apply to it.
    pub is_reference: bool,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    /// Every case of the set gets one of these verdicts.
    EveryCase(CaseSet, Vec<Verdict>),
    /// At least one case of the set gets one of these verdicts.
    AnyCase(CaseSet, Vec<Verdict>),
    /// The solution as a whole gets one of these verdicts.
    Overall(Vec<Verdict>),
    /// The group with this name gets one of these verdicts.
    Group(String, Vec<Verdict>),
    /// The solution gets the best possible score.
    BestScore,
    /// The solution gets some points, but not the best possible score.
    PartialScore,
    /// The score of the named group, or else the total score, is between these two numbers.
    Score(Option<String>, f64, f64),
    /// The `judgemessage.txt` of some case of the set contains this text.
    Message(CaseSet, String),
}

/// A name to show in messages, and some cases as `suite/name`. `None` stands for all cases.
#[derive(Clone, Debug, Default)]
pub struct CaseSet(pub Option<(String, BTreeSet<String>)>);

impl CaseSet {
    pub fn contains(&self, suite: &str, case: &str) -> bool {
        let named = self.0.as_ref();
        named.is_none_or(|(_, cases)| cases.contains(&format!("{suite}/{case}")))
    }
}

impl Expectation {
    /// Some case must get one of `required`, and every case must be accepted or get one of
    /// `required` or `tolerated`. If `required` is empty, no case has to fail.
    pub fn from_verdicts(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let permitted = [&[Accepted], required, tolerated].concat();
        let all_cases_if = |applies: bool| Vec::from_iter(applies.then(CaseSet::default));
        let fast_on = all_cases_if(!permitted.contains(&Time));
        let mut requirements = vec![Requirement::EveryCase(CaseSet(None), permitted)];
        if !required.is_empty() {
            requirements.insert(0, Requirement::AnyCase(CaseSet(None), required.into()));
        }
        Self {
            requirements,
            fast_on,
            slow_on: all_cases_if(required == [Time]),
            ..Self::default()
        }
    }

    pub fn accepted() -> Self {
        Self::from_verdicts(&[], &[])
    }

    /// The verdicts that the solution as a whole may get. It is empty if the expectation does not say.
    pub fn expected(&self) -> Vec<Verdict> {
        // The kind of requirement decides first, and then the shortest list of verdicts.
        let requirements = self.requirements.iter();
        let ranked = requirements.filter_map(|requirement| match requirement {
            Requirement::Overall(verdicts) => Some((0, verdicts)),
            Requirement::AnyCase(CaseSet(None), verdicts) => Some((1, verdicts)),
            Requirement::EveryCase(CaseSet(None), verdicts) => Some((2, verdicts)),
            _ => None,
        });
        match ranked.min_by_key(|(rank, verdicts)| (*rank, verdicts.len())) {
            Some((_, verdicts)) => verdicts.clone(),
            None if self.slow_on.is_empty() => Vec::new(),
            None => vec![Time],
        }
    }

    /// The texts that the checker is expected to write.
    pub fn messages(&self) -> impl Iterator<Item = &String> {
        self.requirements
            .iter()
            .filter_map(|requirement| match requirement {
                Requirement::Message(_, text) => Some(text),
                _ => None,
            })
    }

    pub fn is_partial(&self) -> bool {
        self.requirements
            .iter()
            .any(|requirement| matches!(requirement, Requirement::PartialScore))
    }
}

/// A list of verdicts in words, such as `WA` or `TLE or RE`. A whole kind of failure, such as
/// `WRONG`, is shown by its first verdict alone.
pub fn describe_verdicts(verdicts: &[Verdict]) -> String {
    let has_all = |kind: &[Verdict]| kind.iter().all(|verdict| verdicts.contains(verdict));
    if has_all(FAILED) {
        return if has_all(&[Accepted]) {
            "any"
        } else {
            "a failure"
        }
        .to_owned();
    }
    let mut shown = BTreeSet::from_iter(verdicts);
    for kind in [WRONG, CRASHED].into_iter().filter(|kind| has_all(kind)) {
        shown.retain(|verdict| !kind[1..].contains(verdict));
    }
    Vec::from_iter(shown.iter().map(|verdict| verdict.code())).join(" or ")
}

#[cfg(test)]
mod tests {
    use super::Requirement::{AnyCase, BestScore, EveryCase, Overall};
    use super::*;

    #[test]
    fn the_most_direct_requirement_gives_the_expected_verdicts() {
        let all = CaseSet::default;
        let some = || CaseSet(Some(("large".to_owned(), BTreeSet::new())));
        let table: [(Vec<Requirement>, &[Verdict]); 6] = [
            (vec![BestScore], &[]),
            (vec![EveryCase(all(), vec![Accepted])], &[Accepted]),
            (
                vec![EveryCase(all(), vec![Time]), AnyCase(all(), WRONG.into())],
                WRONG,
            ),
            (
                vec![AnyCase(all(), vec![Time]), Overall(CRASHED.into())],
                CRASHED,
            ),
            (
                vec![AnyCase(all(), FAILED.into()), AnyCase(all(), WRONG.into())],
                WRONG,
            ),
            (
                vec![AnyCase(some(), vec![Time]), EveryCase(some(), vec![Time])],
                &[],
            ),
        ];
        for (requirements, verdicts) in table {
            let mut expectation = Expectation {
                requirements,
                ..Expectation::default()
            };
            assert_eq!(expectation.expected(), verdicts, "{expectation:?}");
            expectation.slow_on.push(some());
            let verdicts = if verdicts.is_empty() {
                &[Time]
            } else {
                verdicts
            };
            assert_eq!(expectation.expected(), verdicts, "{expectation:?}");
        }
    }

    #[test]
    fn only_a_clear_expectation_bounds_the_time_limit() {
        let table: [(&[Verdict], &[Verdict], [usize; 2]); 5] = [
            (&[], &[], [1, 0]),
            (WRONG, &[], [1, 0]),
            (&[Time], WRONG, [0, 1]),
            (&[], &[Time], [0, 0]),
            (&[Time, Memory], &[], [0, 0]),
        ];
        for (required, tolerated, bounds) in table {
            let made = Expectation::from_verdicts(required, tolerated);
            assert_eq!([made.fast_on.len(), made.slow_on.len()], bounds, "{made:?}");
        }
    }

    #[test]
    fn a_kind_of_failure_is_described_by_its_first_verdict() {
        for (verdicts, words) in [
            (WRONG.to_vec(), "WA"),
            (vec![Presentation], "PE"),
            ([CRASHED, &[Time]].concat(), "TLE or RE"),
            (vec![Memory, RunTime], "MLE or RE"),
            (FAILED.to_vec(), "a failure"),
            ([FAILED, &[Accepted]].concat(), "any"),
        ] {
            assert_eq!(describe_verdicts(&verdicts), words);
        }
    }
}
