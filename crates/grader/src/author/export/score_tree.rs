//! Turns a package's tree of groups into a plain list of subtasks that gives the same scores.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Rule, Subtask, Test};
use super::output_validator::gives_points;
use crate::model::{
    CaseScore, CheckerScore, Diagnostic, Group, Judging, Member, ScoreRule, ScoreTree, VerdictRule,
};

fn refusal(what: &str, group: &Group) -> Diagnostic {
    let place = match &*group.name {
        "" => String::new(),
        name => format!(", as the group `{name}` has"),
    };
    Diagnostic::new(format!("{what} cannot be converted{place}"))
        .help("with --pass-fail, a solution must pass every case, and gets no points")
}

/// Whether the group may be accepted although a case in it is not.
fn is_lenient(group: &Group) -> bool {
    let forgives = match group.verdict {
        VerdictRule::AlwaysAccepted => true,
        VerdictRule::FirstFailure | VerdictRule::Worst(_) => group.any_accepted || group.last_only,
    };
    let mut members = group.members.iter();
    forgives || members.any(|member| matches!(member, Member::Group(inner) if is_lenient(inner)))
}

/// For a problem without points: fails unless it accepts just the solutions that pass every case.
pub fn require_plain_verdicts(root: &Group) -> Result<(), Diagnostic> {
    if root.is_custom() {
        Err(refusal("`grading: custom`", root))
    } else if is_lenient(root) {
        Err(refusal("`grader_flags` that forgive a failed case", root))
    } else {
        Ok(())
    }
}

/// Also sets the full marks of `tests`, if the checker gives their scores.
pub fn subtasks(
    tree: &ScoreTree,
    judging: &Judging,
    tests: &mut [Test],
) -> Result<Vec<Subtask>, Diagnostic> {
    let ScoreTree {
        root,
        scored: _,
        minimize,
    } = tree;
    if *minimize {
        return Err(refusal("`objective: min`", root));
    }
    let names = tests.iter().map(|it| (&*it.suite.name, &*it.case.name));
    let mut walk = Walk {
        index_of: names.zip(0..).collect(),
        checker_scores: matches!(judging.checker_score, CheckerScore::Score { .. })
            && judging.helpers().next().is_some(),
        gives_points: gives_points(judging),
        needed: BTreeMap::new(),
        subtasks: Vec::new(),
        full_marks: Vec::new(),
    };
    walk.group(root, BTreeSet::new())?;
    let (subtasks, full_marks) = (walk.subtasks, walk.full_marks);
    if walk.checker_scores {
        for (index, points) in full_marks {
            tests[index].full_marks = points;
        }
    }
    Ok(subtasks)
}

struct Walk<'a> {
    index_of: BTreeMap<(&'a str, &'a str), usize>,
    /// The checker gives each case its score.
    checker_scores: bool,
    /// The checker may give a case a part of its score.
    gives_points: bool,
    /// For each group so far, the tests that a solution must pass for the group to be accepted.
    needed: BTreeMap<String, BTreeSet<usize>>,
    subtasks: Vec<Subtask>,
    /// The tests that have a score of their own, each with the highest.
    full_marks: Vec<(usize, f64)>,
}

impl Walk<'_> {
    fn tests(&self, cases: &[&CaseScore]) -> Vec<usize> {
        let index = |case: &&CaseScore| self.index_of[&(&*case.suite, &*case.name)];
        cases.iter().map(index).collect()
    }

    /// Adds the subtasks of `group`, which earn points only if the tests in `required` pass.
    fn group(&mut self, group: &Group, mut required: BTreeSet<usize>) -> Result<(), Diagnostic> {
        let Group {
            name,
            members: _,
            score,
            custom,
            stops_at_failure,
            requires,
            range,
            last_only: _,
            // A group's verdict matters only to the groups that require it. See `is_lenient`.
            verdict: _,
            any_accepted: _,
        } = group;
        if custom.is_some() {
            return Err(refusal("`grading: custom`", group));
        }
        for other in requires {
            let unclear = || refusal("a requirement that a failed case can meet", group);
            required.extend(self.needed.get(other).ok_or_else(unclear)?);
        }
        let cases = group.cases();
        let tests = self.tests(&cases);
        if !is_lenient(group) {
            let needed = required.iter().chain(&tests).copied();
            self.needed.insert(name.clone(), needed.collect());
        }
        if cases.iter().any(|case| case.rejected != 0.0) {
            return Err(refusal("`reject_score`", group));
        }
        let is_leaf = (group.members.iter()).all(|it| matches!(it, Member::Case(_)));
        let is_plain = !group.last_only && (is_leaf || !is_lenient(group));
        // A legacy checker may give any score, so only the group's range tells the full marks.
        let is_free = self.checker_scores && cases.iter().any(|case| !case.capped);
        let each = match &cases[..] {
            _ if is_free => Some(range.1),
            [first, rest @ ..] if rest.iter().all(|it| it.accepted == first.accepted) => {
                Some(first.accepted)
            }
            _ => None,
        };
        let (rule, points) = match (*score, each.filter(|it| (0.0..f64::INFINITY).contains(it))) {
            (ScoreRule::AllOrNothing(points), _) if is_plain => (Rule::PassFail, points),
            (_, Some(0.0)) if is_leaf => (Rule::PassFail, 0.0),
            (ScoreRule::Min, Some(points)) if is_plain && takes_min(group) => (Rule::Min, points),
            (ScoreRule::Mean, Some(points)) if is_leaf && !stops_at_failure => (Rule::Sum, points),
            (ScoreRule::Product(points), Some(1.0)) if is_leaf && !self.gives_points => {
                (Rule::PassFail, points)
            }
            // Each judge rounds scores in its own way.
            (ScoreRule::Sum | ScoreRule::RoundedSum(_), _) => return self.sum(group, required),
            (ScoreRule::Product(_), _) => return Err(refusal("the score type `GroupMul`", group)),
            (ScoreRule::Min | ScoreRule::Mean | ScoreRule::Max | ScoreRule::AllOrNothing(_), _) => {
                return Err(refusal("this way to combine scores", group));
            }
        };
        if rule != Rule::PassFail {
            self.full_marks
                .extend(tests.iter().map(|&test| (test, points)));
        }
        self.subtasks.push(Subtask {
            name: name.clone(),
            points,
            rule,
            tests,
            requires: required,
        });
        Ok(())
    }

    /// Adds the subtasks of a group that scores the sum of its members.
    fn sum(&mut self, group: &Group, mut required: BTreeSet<usize>) -> Result<(), Diagnostic> {
        let mut own: Vec<&CaseScore> = Vec::new();
        let mut stops_unclearly = false;
        for (member, position) in group.members.iter().zip(1..) {
            match member {
                Member::Case(case) => own.push(case),
                Member::Group(inner) if group.last_only && position < group.members.len() => {
                    let tests = self.tests(&inner.cases());
                    (self.subtasks).push(Subtask::without_points(&inner.name, tests));
                }
                Member::Group(_) if stops_unclearly => {
                    return Err(refusal("`on_reject: break` with a sum", group));
                }
                Member::Group(inner) => self.group(inner, required.clone())?,
            }
            if let (true, Member::Group(inner)) = (group.stops_at_failure, member) {
                stops_unclearly = is_lenient(inner);
                required.extend(self.tests(&inner.cases()));
            }
        }
        if !own.is_empty() && group.stops_at_failure && group.members.len() > 1 {
            return Err(refusal("`on_reject: break` with a sum", group));
        }
        let is_free = |case: &&CaseScore| self.checker_scores && !case.capped;
        if (own.iter()).any(|it| is_free(it) || !(0.0..f64::INFINITY).contains(&it.accepted)) {
            return Err(refusal("a score with no upper bound", group));
        }
        // The format gives all the cases of a group the same points.
        while let Some(&CaseScore { accepted, .. }) = own.first().copied() {
            let alike = Vec::from_iter(own.extract_if(.., |case| case.accepted == accepted));
            let points = accepted * alike.len() as f64;
            let tests = self.tests(&alike);
            self.full_marks
                .extend(tests.iter().map(|&test| (test, accepted)));
            let is_whole = (points - points.round()).abs() < 1e-9;
            self.subtasks.push(Subtask {
                name: group.name.clone(),
                points: if is_whole { points.round() } else { points },
                rule: Rule::Sum,
                tests,
                requires: required.clone(),
            });
        }
        Ok(())
    }
}

/// Whether the group, and every group inside it, scores the lowest of its members.
fn takes_min(group: &Group) -> bool {
    let mut members = group.members.iter();
    group.score == ScoreRule::Min
        && group.custom.is_none()
        && members.all(|member| match member {
            Member::Case(_) => true,
            Member::Group(inner) => takes_min(inner),
        })
}
