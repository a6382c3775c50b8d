//! A package's own way from the results of cases to a verdict and a score: a tree of groups.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Verdict, stored};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreTree {
    pub root: Group,
    /// False for a problem that is only passed or failed.
    pub scored: bool,
    /// The lowest score is the best.
    pub minimize: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub verdict: VerdictRule,
    pub score: ScoreRule,
    /// The arguments for the problem's grader, which then stands for both rules.
    pub custom: Option<Vec<String>>,
    /// The members after the first that fails do not count.
    #[serde(rename = "stops")]
    pub stops_at_failure: bool,
    /// Only the last member counts.
    pub last_only: bool,
    pub any_accepted: bool,
    /// It scores only if these groups, which come before it, are accepted.
    pub requires: Vec<String>,
    /// The lowest and the highest score that it may have.
    #[serde(with = "stored::range")]
    pub range: (f64, f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Member {
    Case(CaseScore),
    Group(Group),
}

/// A case, and what it scores unless a checker says otherwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseScore {
    pub suite: String,
    pub name: String,
    #[serde(with = "stored::unbounded")]
    pub accepted: f64,
    #[serde(with = "stored::unbounded")]
    pub rejected: f64,
    /// A checker may give no more than `accepted`.
    pub capped: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum VerdictRule {
    FirstFailure,
    /// The first of these that any member has.
    Worst(Cow<'static, [Verdict]>),
    AlwaysAccepted,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScoreRule {
    Sum,
    Mean,
    #[serde(rename = "Least")]
    Min,
    #[serde(rename = "Greatest")]
    Max,
    /// So many points, if every member is accepted.
    AllOrNothing(#[serde(with = "stored::unbounded")] f64),
}

/// What one solution got.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroupScores {
    pub score: f64,
    pub groups: BTreeMap<String, (Verdict, f64)>,
}

impl ScoreRule {
    /// The score of a group whose members have these verdicts and scores.
    pub fn combine(self, members: &[(Verdict, f64)]) -> f64 {
        let scores = members.iter().map(|(_, score)| *score);
        let is_accepted = || {
            members
                .iter()
                .all(|(verdict, _)| *verdict == Verdict::Accepted)
        };
        match self {
            Self::Sum => scores.sum(),
            Self::Mean => scores.sum::<f64>() / members.len() as f64,
            Self::Min => scores.fold(f64::INFINITY, f64::min),
            Self::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            Self::AllOrNothing(points) if is_accepted() => points,
            Self::AllOrNothing(_) => 0.0,
        }
    }
}

impl ScoreTree {
    /// The best score, if there is a bound on it.
    pub fn best(&self) -> Option<f64> {
        let (low, high) = self.root.range;
        Some(if self.minimize { low } else { high }).filter(|best| self.scored && best.is_finite())
    }
}

impl Group {
    /// The first failure, and the sum.
    pub fn new(name: &str, members: Vec<Member>) -> Self {
        Self {
            name: name.to_owned(),
            members,
            verdict: VerdictRule::FirstFailure,
            score: ScoreRule::Sum,
            custom: None,
            stops_at_failure: false,
            last_only: false,
            any_accepted: false,
            requires: Vec::new(),
            range: (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// Whether it, or a group in it, needs the problem's grader.
    pub fn is_custom(&self) -> bool {
        let inner = |member: &Member| matches!(member, Member::Group(group) if group.is_custom());
        self.custom.is_some() || self.members.iter().any(inner)
    }

    pub fn cases(&self) -> Vec<&CaseScore> {
        let inner = self.members.iter().map(|member| match member {
            Member::Case(worth) => vec![worth],
            Member::Group(group) => group.cases(),
        });
        inner.flatten().collect()
    }

    /// For each suite, the outermost group that holds its cases and no others. Where groups
    /// share cases, it is the one that has the suite's name.
    pub fn by_suite(&self) -> BTreeMap<&str, &Self> {
        let cases = self.cases();
        let is_leaf = self
            .members
            .iter()
            .all(|member| matches!(member, Member::Case(_)));
        match cases.first() {
            _ if is_leaf && cases.iter().any(|case| case.suite == self.name) => {
                [(self.name.as_str(), self)].into()
            }
            Some(first) if cases.iter().all(|case| case.suite == first.suite) => {
                [(first.suite.as_str(), self)].into()
            }
            _ => {
                let inner = self.members.iter().filter_map(|member| match member {
                    Member::Group(group) => Some(group.by_suite()),
                    Member::Case(_) => None,
                });
                let mut all: Vec<_> = inner.flatten().collect();
                // Of two for one suite, the later stands.
                all.sort_by_key(|(suite, group)| group.name == *suite);
                all.into_iter().collect()
            }
        }
    }
}

impl CaseScore {
    pub fn new(suite: &str, name: &str, accepted: f64) -> Self {
        Self {
            suite: suite.to_owned(),
            name: name.to_owned(),
            accepted,
            rejected: 0.0,
            capped: true,
        }
    }
}
