//! Works out a solution's verdict and score by its problem's own tree of groups.

use std::collections::HashMap;
use std::io::{self, Seek, Write};

use super::score::against_worth;
use super::verdict;
use crate::exec::{Head, Run, Runner};
use crate::model::{
    CaseResult, Diagnostic, Grades, Grading, Group, Limits, Marks, Member, Program, ScoreRule,
    SolutionResult, Verdict, VerdictRule, Worth, text,
};

/// The verdicts as a problem's grader spells them.
const CODES: [(&str, Verdict); 7] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::Time),
    ("RTE", Verdict::RunTime),
    ("MLE", Verdict::Memory),
    ("OLE", Verdict::Output),
    ("JE", Verdict::Judge),
];

type Grade = (Verdict, f64);

/// The problem's own program, if it has one, with the means to run it.
pub struct Grader<'a>(pub Option<(&'a Program, &'a mut dyn Runner)>);

struct Walk<'a> {
    grader: Grader<'a>,
    cases: HashMap<(&'a str, &'a str), &'a CaseResult<'a>>,
    grades: Grades,
    scored: bool,
    marks: Marks,
}

impl Grader<'_> {
    pub fn grade(self, grading: &Grading, result: &mut SolutionResult) -> Result<(), Diagnostic> {
        let suites = result.suites.iter();
        let cases = suites.flat_map(|suite| {
            suite
                .cases
                .iter()
                .map(|case| ((&*suite.suite.name, &*case.case.name), case))
        });
        let grader = Grader(
            self.0
                .map(|(program, runner)| (program, runner as &mut dyn Runner)),
        );
        let mut walk = Walk {
            grader,
            cases: cases.collect(),
            grades: Grades::default(),
            scored: grading.scored,
            marks: result.problem.judging.marks,
        };
        let whole = walk.group(&grading.root);
        let mut grades = walk.grades;
        let (verdict, score) = whole.clone().unwrap_or((Verdict::Judge, 0.0));
        // A run that was cut short keeps its first failure.
        if verdict != Verdict::Skipped {
            result.verdict = verdict;
        }
        grades.score = if grading.scored { score } else { 0.0 };
        set_grades(grading, grades, result);
        whole.map(|_| ()).map_err(|why| {
            Diagnostic::new(format!(
                "cannot grade {} on {}: {why}",
                result.solution.name, result.problem.id
            ))
        })
    }
}

/// Gives `result` its grades, and each of its suites the score of its group.
pub fn set_grades(grading: &Grading, grades: Grades, result: &mut SolutionResult) {
    let groups = grading.root.by_suite();
    for suite in &mut result.suites {
        let grade = groups
            .get(&*suite.suite.name)
            .and_then(|group| grades.groups.get(&group.name));
        suite.score = grade
            .filter(|_| grading.scored)
            .map_or(0.0, |(_, score)| *score);
    }
    result.grades = Some(grades);
}

impl Walk<'_> {
    fn group(&mut self, group: &Group) -> Result<Grade, String> {
        let mut members: Vec<Grade> = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case(worth) => self.case(worth),
                Member::Group(inner) => self.group(inner)?,
            };
            members.push(grade);
            if group.stops && grade.0 != Verdict::Accepted {
                break;
            }
        }
        let undecided = members
            .iter()
            .find(|(verdict, _)| matches!(verdict, Verdict::Judge | Verdict::Skipped));
        let (verdict, mut score) = match (undecided, &group.custom) {
            (Some(&(verdict, _)), _) => return Ok((verdict, 0.0)),
            _ if members.is_empty() => (Verdict::Accepted, 0.0),
            (None, Some(arguments)) => self.grader.ask(arguments, &members)?,
            (None, None) => by_rules(group, &members),
        };
        let (low, high) = group.range;
        if self.scored && !(low - 1e-6..=high + 1e-6).contains(&score) {
            return Err(format!(
                "`{}` scores {score}, outside its range from {low} to {high}",
                group.name
            ));
        }
        let has_passed = |name: &String| {
            self.grades
                .groups
                .get(name)
                .is_some_and(|(verdict, _)| *verdict == Verdict::Accepted)
        };
        let mut own = verdict;
        if !group.requires.iter().all(has_passed) {
            // So that what requires this one fails in turn.
            (own, score) = (
                if verdict == Verdict::Accepted {
                    Verdict::Skipped
                } else {
                    verdict
                },
                0.0,
            );
        }
        self.grades.groups.insert(group.name.clone(), (own, score));
        Ok((verdict, score))
    }

    fn case(&self, worth: &Worth) -> Grade {
        let Some(result) = self.cases.get(&(&*worth.suite, &*worth.name)) else {
            return (Verdict::Skipped, 0.0);
        };
        // Stored shards may hold results that were never held to their worth.
        let result = against_worth(result.of(result.case), worth, self.marks);
        let score = match result.points {
            Some(points) => points,
            None if result.verdict == Verdict::Accepted || result.share > 0.0 => {
                worth.accepted * result.share
            }
            None => worth.rejected,
        };
        (result.verdict, score)
    }
}

fn by_rules(group: &Group, members: &[Grade]) -> Grade {
    let members = &members[if group.last_only {
        members.len() - 1
    } else {
        0
    }..];
    let verdicts = || members.iter().map(|(verdict, _)| *verdict);
    let first_failure = Verdict::of_parts(verdicts());
    let verdict = match &group.verdict {
        _ if group.any_accepted && verdicts().any(|verdict| verdict == Verdict::Accepted) => {
            Verdict::Accepted
        }
        VerdictRule::FirstFailure => first_failure,
        VerdictRule::Worst(order) => order
            .iter()
            .copied()
            .find(|worst| verdicts().any(|verdict| verdict == *worst))
            .unwrap_or(first_failure),
        VerdictRule::AlwaysAccepted => Verdict::Accepted,
    };
    let scores = members.iter().map(|(_, score)| *score);
    let score = match group.score {
        ScoreRule::Sum => scores.sum(),
        ScoreRule::Mean => scores.sum::<f64>() / members.len() as f64,
        ScoreRule::Least => scores.fold(f64::INFINITY, f64::min),
        ScoreRule::Greatest => scores.fold(f64::NEG_INFINITY, f64::max),
        ScoreRule::AllOrNothing(points) if first_failure == Verdict::Accepted => points,
        ScoreRule::AllOrNothing(_) => 0.0,
    };
    (verdict, score)
}

impl Grader<'_> {
    /// The problem's own program reads a grade on each line, and prints one.
    fn ask(&mut self, arguments: &[String], members: &[Grade]) -> Result<Grade, String> {
        let (program, runner) = self
            .0
            .as_mut()
            .ok_or("a group wants a grader, and there is none")?;
        let mut printed = Head::new(4096);
        let mut run = || -> io::Result<_> {
            let mut grades = tempfile::tempfile()?;
            for (verdict, score) in members {
                let code = CODES
                    .iter()
                    .find(|(_, known)| known == verdict)
                    .map_or("WA", |(code, _)| code);
                writeln!(grades, "{code} {score:?}")?;
            }
            grades.rewind()?;
            let folder = runner.folder()?;
            runner.run(Run {
                arguments: arguments.iter().map(Into::into).collect(),
                stdin: Some(grades),
                ..Run::generous(program, &folder, &mut printed)
            })
        };
        match verdict::of_run(
            &run().map_err(|cause| text::reason(&cause))?,
            &Limits::GENEROUS,
        ) {
            Some((Verdict::Skipped, _)) => return Ok((Verdict::Skipped, 0.0)),
            Some((_, words)) => return Err(format!("the grader failed: {words}")),
            None => {}
        }
        let printed = String::from_utf8_lossy(printed.bytes());
        let grade = printed
            .trim()
            .split_once(char::is_whitespace)
            .and_then(|(code, score)| {
                let (_, verdict) = CODES
                    .into_iter()
                    .find(|(known, verdict)| *known == code && *verdict != Verdict::Judge)?;
                Some((
                    verdict,
                    score
                        .trim()
                        .parse::<f64>()
                        .ok()
                        .filter(|score| score.is_finite())?,
                ))
            });
        grade.ok_or_else(|| {
            format!(
                "the grader printed `{}`, not a verdict and a score",
                printed.trim().chars().take(80).collect::<String>()
            )
        })
    }
}
