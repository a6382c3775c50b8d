//! What a solution of the jury's is meant to get.

use std::collections::BTreeSet;

use super::Verdict::{self, *};

/// The verdicts that each kind of failure stands for in a label.
pub const WRONG: &[Verdict] = &[WrongAnswer, Presentation];
pub const CRASHED: &[Verdict] = &[RunTime, Memory, Output];
pub const FAILED: &[Verdict] = &[WrongAnswer, Presentation, Time, Memory, Output, RunTime];

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The solution's name among the jury's, such as `wrong_answer/greedy.cpp`.
    pub title: String,
    pub requirements: Vec<Requirement>,
    /// Another reading of its folder's rule, which is the `Overall` demand. To meet either is
    /// enough, and to miss only this one is a warning.
    pub alternative: Vec<Requirement>,
    /// To miss one of these is only a warning.
    pub soft_requirements: Vec<Requirement>,
    /// The cases that it must pass in time, which bound the time limit from below.
    pub fast_on: Vec<CaseSet>,
    /// Each must have a case on which it is too slow, which bounds the limit from above.
    pub slow_on: Vec<CaseSet>,
    /// It wrote the answers, and the problem's limits do not bind it.
    pub is_reference: bool,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    /// Every case has one of these.
    EveryCase(CaseSet, Vec<Verdict>),
    /// Some case has one of these.
    AnyCase(CaseSet, Vec<Verdict>),
    /// The solution as a whole has one of these.
    Overall(Vec<Verdict>),
    /// The group of this name has one of these.
    Group(String, Vec<Verdict>),
    /// The solution gets the best possible score.
    BestScore,
    /// The solution gets some points, but not the best possible score.
    PartialScore,
    /// The score of a group, or else of the whole, from the one to the other.
    Score(Option<String>, f64, f64),
    /// Part of the `judgemessage.txt` of some case.
    Message(CaseSet, String),
}

/// Some cases, as `suite/name`, and what to call them; by default, all.
#[derive(Clone, Debug, Default)]
pub struct CaseSet(pub Option<(String, BTreeSet<String>)>);

impl CaseSet {
    pub fn contains(&self, suite: &str, case: &str) -> bool {
        self.0
            .as_ref()
            .is_none_or(|(_, cases)| cases.contains(&format!("{suite}/{case}")))
    }
}

impl Expectation {
    /// Some case gets one of `required`, and every other is accepted or one of `tolerated`.
    /// With none required, it is simply accepted.
    pub fn from_verdicts(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let permitted = [&[Accepted], required, tolerated].concat();
        let all = |applies: bool| Vec::from_iter(applies.then(CaseSet::default));
        let some = (!required.is_empty())
            .then(|| Requirement::AnyCase(CaseSet::default(), required.into()));
        Self {
            fast_on: all(!permitted.contains(&Time)),
            slow_on: all(required == [Time]),
            requirements: some
                .into_iter()
                .chain([Requirement::EveryCase(CaseSet::default(), permitted)])
                .collect(),
            ..Self::default()
        }
    }

    pub fn accepted() -> Self {
        Self::from_verdicts(&[], &[])
    }

    /// The verdicts that the solution as a whole may have; none if the label does not say.
    pub fn expected(&self) -> Vec<Verdict> {
        let whole = |wanted: fn(&Requirement) -> Option<&Vec<Verdict>>| {
            self.requirements
                .iter()
                .filter_map(wanted)
                .min_by_key(|verdicts| verdicts.len())
        };
        let overall = whole(|requirement| {
            if let Requirement::Overall(verdicts) = requirement {
                Some(verdicts)
            } else {
                None
            }
        });
        let some = whole(|requirement| {
            if let Requirement::AnyCase(CaseSet(None), verdicts) = requirement {
                Some(verdicts)
            } else {
                None
            }
        });
        let every = whole(|requirement| {
            if let Requirement::EveryCase(CaseSet(None), verdicts) = requirement {
                Some(verdicts)
            } else {
                None
            }
        });
        let is_late = (!self.slow_on.is_empty()).then(|| vec![Time]);
        overall
            .or(some)
            .or(every)
            .cloned()
            .or(is_late)
            .unwrap_or_default()
    }

    /// The texts that the checker is to write.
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

/// `WA`, `TLE or RE`. A kind of failure goes by its first verdict.
pub fn describe_verdicts(verdicts: &[Verdict]) -> String {
    let has_all = |kind: &[Verdict]| kind.iter().all(|verdict| verdicts.contains(verdict));
    if has_all(FAILED) {
        return if verdicts.contains(&Accepted) {
            "any"
        } else {
            "a failure"
        }
        .to_owned();
    }
    let is_implied = |verdict: &Verdict| {
        [WRONG, CRASHED]
            .iter()
            .any(|kind| has_all(kind) && kind[1..].contains(verdict))
    };
    let shown: BTreeSet<&Verdict> = verdicts
        .iter()
        .filter(|verdict| !is_implied(verdict))
        .collect();
    shown
        .into_iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}
