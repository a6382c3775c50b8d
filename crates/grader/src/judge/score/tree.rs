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
            (Some(_), None) => return Err("a group wants a grader, and there is none".to_owned()),
        };
        let (name, (low, high)) = (&group.name, group.range);
        if self.is_scored && !(low - 1e-6..=high + 1e-6).contains(&score) {
            return Err(format!(
                "`{name}` scores {score}, outside its range from {low} to {high}"
            ));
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
        let Some(result) = self.cases.get(&(&*case_score.suite, &*case_score.name)) else {
            return (Verdict::Skipped, 0.0);
        };
        // The results in a stored shard report may not have had their case's score applied.
        let result = apply_case_score(
            result.with_case(result.case),
            case_score,
            self.checker_score,
        );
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
    let first_counted = if group.last_only {
        members.len() - 1
    } else {
        0
    };
    let members = &members[first_counted..];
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
