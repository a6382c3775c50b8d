//! A package's rules for turning the results of cases into a verdict and a score, as a tree of
//! groups.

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
    /// The arguments for the problem's custom scorer, which then replaces `verdict` and `score`.
    pub custom: Option<Vec<String>>,
    /// The members after the first failed member do not count.
    #[serde(rename = "stops")]
    pub stops_at_failure: bool,
    /// Only the last member counts.
    pub last_only: bool,
    /// The group is accepted if any of its members is.
    pub any_accepted: bool,
    /// The group scores only if these groups, which come before it, are accepted.
    pub requires: Vec<String>,
    /// The lowest and the highest score that the group may have.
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
    /// The first verdict in this list that any member has.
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
    /// This many points if every member is accepted, and otherwise none.
    AllOrNothing(#[serde(with = "stored::unbounded")] f64),
    /// This many points, times the scores of all the members.
    Product(f64),
    /// The sum, rounded to this many decimals. A tie goes to the even digit.
    RoundedSum(u8),
}

/// One solution's total score, and its verdict and score in each group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroupScores {
    pub score: f64,
    pub groups: BTreeMap<String, (Verdict, f64)>,
}

impl ScoreRule {
    /// The score of a group whose members have these verdicts and scores.
    pub fn combine(self, members: &[(Verdict, f64)]) -> f64 {
        let scores = members.iter().map(|(_, score)| *score);
        let all_accepted = members.iter().all(|member| member.0 == Verdict::Accepted);
        match self {
            Self::Sum => scores.sum(),
            Self::Mean => scores.sum::<f64>() / members.len() as f64,
            Self::Min => scores.fold(f64::INFINITY, f64::min),
            Self::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            Self::AllOrNothing(points) if all_accepted => points,
            Self::AllOrNothing(_) => 0.0,
            Self::Product(points) => scores.product::<f64>() * points,
            Self::RoundedSum(decimals) => {
                let sum: f64 = scores.sum();
                let rounded = format!("{sum:.*}", usize::from(decimals));
                rounded.parse().unwrap_or(sum)
            }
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
    /// A group that takes the verdict of its first failed member, and the sum of the scores.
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

    /// Whether this group, or a group inside it, needs the problem's custom scorer.
    pub fn is_custom(&self) -> bool {
        self.custom.is_some() || self.subgroups().any(Self::is_custom)
    }

    /// Every case in this group and in the groups inside it.
    pub fn cases(&self) -> Vec<&CaseScore> {
        Vec::from_iter(self.members.iter().flat_map(|member| match member {
            Member::Case(case) => vec![case],
            Member::Group(group) => group.cases(),
        }))
    }

    fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// For each suite, the outermost group that holds its cases and no others. Where several groups
    /// share cases, the group with the suite's name is chosen.
    pub fn by_suite(&self) -> BTreeMap<&str, &Self> {
        let cases = self.cases();
        if self.subgroups().next().is_none() && cases.iter().any(|case| case.suite == self.name) {
            return [(self.name.as_str(), self)].into();
        }
        if let Some(first) = cases.first()
            && cases.iter().all(|case| case.suite == first.suite)
        {
            return [(first.suite.as_str(), self)].into();
        }
        let mut groups = Vec::from_iter(self.subgroups().flat_map(Self::by_suite));
        // When two entries have the same suite, the map keeps the later one.
        groups.sort_by_key(|(suite, group)| group.name == *suite);
        groups.into_iter().collect()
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

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, Skipped, WrongAnswer};
    use super::*;

    #[test]
    fn each_rule_combines_the_scores_of_the_members() {
        for (rule, last_verdict, score) in [
            (ScoreRule::Sum, WrongAnswer, 9.0),
            (ScoreRule::Mean, WrongAnswer, 3.0),
            (ScoreRule::Min, Accepted, 1.0),
            (ScoreRule::Max, WrongAnswer, 6.0),
            (ScoreRule::AllOrNothing(25.0), Accepted, 25.0),
            (ScoreRule::AllOrNothing(25.0), WrongAnswer, 0.0),
            (ScoreRule::AllOrNothing(25.0), Skipped, 0.0),
        ] {
            let members = [(Accepted, 6.0), (Accepted, 1.0), (last_verdict, 2.0)];
            assert_eq!(rule.combine(&members), score, "{rule:?} {last_verdict}");
        }
    }

    #[test]
    fn rules_keep_the_names_under_which_reports_store_them() {
        let stored = serde_json::to_string(&[ScoreRule::Min, ScoreRule::Max]).unwrap();
        assert_eq!(stored, r#"["Least","Greatest"]"#);
    }
}
