//! A solution's verdict and score by a package's tree of groups.

use std::collections::HashMap;

use super::case::apply_case_score;
use super::custom;
use crate::judge::run::runners::Runners;
use crate::model::{
    CaseResult, CaseScore, CheckerScore, Diagnostic, Group, GroupScores, Member, Program,
    ScoreTree, SolutionResult, Verdict, VerdictRule,
};

/// The verdict and the score of a case or a group.
type Grade = (Verdict, f64);

/// Replaces the verdict and the scores of `result` with those of its problem's score tree, if it has one.
pub fn apply(
    result: &mut SolutionResult,
    custom_scorer: Option<(&Program, &mut Runners)>,
) -> Result<(), Diagnostic> {
    let Some(tree) = &result.problem.score_tree else {
        return Ok(());
    };
    let cases = result.suites.iter().flat_map(|suite| {
        let cases = suite.cases.iter();
        cases.map(|case| ((&*suite.suite.name, &*case.case.name), case))
    });
    let mut walk = Walk {
        custom_scorer,
        cases: cases.collect(),
        scores: GroupScores::default(),
        is_scored: tree.scored,
        checker_score: result.problem.judging.checker_score,
    };
    let root = walk.grade_group(&tree.root);
    let mut scores = walk.scores;
    let (verdict, score) = root.clone().unwrap_or((Verdict::Judge, 0.0));
    // A run that was cut short keeps the verdict of its first failure.
    if verdict != Verdict::Skipped {
        result.verdict = verdict;
    }
    scores.score = if tree.scored { score } else { 0.0 };
    set_scores(tree, scores, result);
    root.map(drop).map_err(|reason| {
        let (solution, problem) = (&result.solution.name, &result.problem.id);
        Diagnostic::new(format!("cannot grade {solution} on {problem}: {reason}"))
    })
}

/// Stores `scores` in `result`, and gives each suite the score of its group.
pub fn set_scores(tree: &ScoreTree, scores: GroupScores, result: &mut SolutionResult) {
    let groups = tree.root.by_suite();
    for suite in &mut result.suites {
        let group = groups.get(&*suite.suite.name);
        suite.score = match group.and_then(|group| scores.groups.get(&group.name)) {
            Some((_, score)) if tree.scored => *score,
            _ => 0.0,
        };
    }
    result.group_scores = Some(scores);
}

struct Walk<'a, 's, 'r> {
    custom_scorer: Option<(&'s Program, &'s mut Runners<'r>)>,
    /// By the names of the suite and the case.
    cases: HashMap<(&'a str, &'a str), &'a CaseResult<'a>>,
    /// The groups that have been graded so far.
    scores: GroupScores,
    is_scored: bool,
    checker_score: CheckerScore,
}

impl Walk<'_, '_, '_> {
    fn grade_group(&mut self, group: &Group) -> Result<Grade, String> {
        let mut members = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case(case_score) => self.grade_case(case_score),
                Member::Group(inner) => self.grade_group(inner)?,
            };
            members.push(grade);
            if group.stops_at_failure && grade.0 != Verdict::Accepted {
                break;
            }
        }
        let is_undecided = |grade: &&Grade| matches!(grade.0, Verdict::Judge | Verdict::Skipped);
        if let Some(&(verdict, _)) = members.iter().find(is_undecided) {
            return Ok((verdict, 0.0));
        }
        let (verdict, score) = match (&group.custom, &mut self.custom_scorer) {
            _ if members.is_empty() => (Verdict::Accepted, 0.0),
            (None, _) => grade_by_rules(group, &members),
            (Some(arguments), Some((program, runners))) => {
                custom::ask(program, arguments, &members, runners)?
            }
            (Some(_), None) => return Err("a group needs a grader, and there is none".to_owned()),
        };
        let (name, (low, high)) = (&group.name, group.range);
        if self.is_scored && !(low - 1e-6..=high + 1e-6).contains(&score) {
            let range = format!("its range from {low} to {high}");
            return Err(format!("`{name}` scores {score}, outside {range}"));
        }
        let has_passed =
            |name| matches!(self.scores.groups.get(name), Some((Verdict::Accepted, _)));
        let recorded = match verdict {
            _ if group.requires.iter().all(has_passed) => (verdict, score),
            // It is not recorded as accepted, so that the groups that require it score nothing either.
            Verdict::Accepted => (Verdict::Skipped, 0.0),
            _ => (verdict, 0.0),
        };
        self.scores.groups.insert(name.clone(), recorded);
        Ok((verdict, recorded.1))
    }

    fn grade_case(&self, case_score: &CaseScore) -> Grade {
        let Some(&result) = self.cases.get(&(&*case_score.suite, &*case_score.name)) else {
            return (Verdict::Skipped, 0.0);
        };
        // The results in a stored shard report may not have had their case's score applied.
        let result = apply_case_score(result.clone(), case_score, self.checker_score);
        let score = match result.points {
            Some(points) => points,
            None if result.verdict == Verdict::Accepted || result.share > 0.0 => {
                case_score.accepted * result.share
            }
            None => case_score.rejected,
        };
        (result.verdict, score)
    }
}

fn grade_by_rules(group: &Group, members: &[Grade]) -> Grade {
    let members = match members {
        [.., last] if group.last_only => &[*last],
        all => all,
    };
    let occurs = |verdict: &Verdict| members.iter().any(|member| member.0 == *verdict);
    let first_failure = Verdict::combine(members.iter().map(|member| member.0));
    let verdict = match &group.verdict {
        _ if group.any_accepted && occurs(&Verdict::Accepted) => Verdict::Accepted,
        VerdictRule::FirstFailure => first_failure,
        VerdictRule::Worst(order) => order.iter().copied().find(occurs).unwrap_or(first_failure),
        VerdictRule::AlwaysAccepted => Verdict::Accepted,
    };
    (verdict, group.score.combine(members))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::suite;
    use crate::model::ScoreRule;
    use crate::model::Verdict::{Accepted, Judge, RunTime, Skipped, Time, WrongAnswer};

    /// A group of the cases with these numbers, each worth 10 points.
    fn group(name: &str, cases: std::ops::Range<usize>) -> Group {
        let case = |number: usize| Member::Case(CaseScore::new("s", &number.to_string(), 10.0));
        Group::new(name, cases.map(case).collect())
    }

    fn grade(root: &Group, verdicts: &[Verdict]) -> Result<Grade, String> {
        let suite = suite("s", verdicts.len());
        let results = suite.cases.iter().zip(verdicts);
        let results = Vec::from_iter(
            results.map(|(case, verdict)| CaseResult::unmeasured(case, *verdict, None)),
        );
        let mut walk = Walk {
            custom_scorer: None,
            cases: results
                .iter()
                .map(|own| (("s", &*own.case.name), own))
                .collect(),
            scores: GroupScores::default(),
            is_scored: true,
            checker_score: CheckerScore::Score { required: false },
        };
        walk.grade_group(root)
    }

    #[test]
    fn a_group_combines_its_members_by_its_rules() {
        type SetRule = fn(&mut Group);
        let rows: [(SetRule, Grade); 10] = [
            (|_| {}, (WrongAnswer, 20.0)),
            (|group| group.stops_at_failure = true, (WrongAnswer, 10.0)),
            (|group| group.last_only = true, (Accepted, 10.0)),
            (|group| group.any_accepted = true, (Accepted, 20.0)),
            (
                |group| group.verdict = VerdictRule::AlwaysAccepted,
                (Accepted, 20.0),
            ),
            (
                |group| group.verdict = VerdictRule::Worst(vec![RunTime, Time, WrongAnswer].into()),
                (Time, 20.0),
            ),
            (|group| group.score = ScoreRule::Mean, (WrongAnswer, 5.0)),
            (|group| group.score = ScoreRule::Min, (WrongAnswer, 0.0)),
            (|group| group.score = ScoreRule::Max, (WrongAnswer, 10.0)),
            (
                |group| group.score = ScoreRule::AllOrNothing(7.0),
                (WrongAnswer, 0.0),
            ),
        ];
        for (set_rule, expected) in rows {
            let mut root = group("root", 0..4);
            set_rule(&mut root);
            let got = grade(&root, &[Accepted, WrongAnswer, Time, Accepted]);
            assert_eq!(got, Ok(expected), "{root:?}");
        }
    }

    #[test]
    fn a_case_that_was_not_judged_leaves_the_group_without_a_score() {
        let mut root = group("root", 0..2);
        root.verdict = VerdictRule::AlwaysAccepted;
        for (verdicts, expected) in [
            (&[Accepted, Judge][..], Judge),
            (&[Accepted, Skipped], Skipped),
            (&[Accepted], Skipped),
        ] {
            assert_eq!(grade(&root, verdicts), Ok((expected, 0.0)));
        }
    }

    #[test]
    fn a_group_scores_only_if_the_groups_that_it_requires_did() {
        let mut groups = [group("a", 0..1), group("b", 1..2), group("c", 2..3)];
        groups[1].requires = vec!["a".to_owned()];
        groups[2].requires = vec!["b".to_owned()];
        let root = Group::new("root", groups.map(Member::Group).into());
        for (verdicts, expected) in [
            ([Accepted, Accepted, Accepted], (Accepted, 30.0)),
            ([Accepted, Time, Accepted], (Time, 10.0)),
            ([Time, Accepted, Accepted], (Time, 0.0)),
        ] {
            assert_eq!(grade(&root, &verdicts), Ok(expected));
        }
    }

    #[test]
    fn a_score_outside_the_range_or_a_missing_scorer_is_an_error() {
        let mut root = group("root", 0..2);
        root.range = (0.0, 15.0);
        assert!(
            grade(&root, &[Accepted; 2])
                .unwrap_err()
                .contains("outside its range")
        );
        root.custom = Some(Vec::new());
        assert!(
            grade(&root, &[Time; 2])
                .unwrap_err()
                .contains("needs a grader")
        );
    }
}
