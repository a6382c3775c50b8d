//! Works out the gradebook of a class from its results and its roster.

use std::collections::{BTreeSet, HashMap};
use std::ptr;

use super::{Grade, is_fully_judged};
use crate::model::{
    Answer, Class, Enrolment, Gradebook, Owner, Problem, Report, Roster, Sender, SolutionResult,
    Standing, StudentRow, Verdict, names, text,
};

const MAX_LISTED: usize = 5;

/// Returns the gradebook, and a note on each submission that was given to a student by a guess.
pub fn gradebook(report: &Report, problems: &[Problem], class: &Class) -> (Gradebook, Vec<String>) {
    let mut results: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, result) in report.results.iter().enumerate() {
        results
            .entry(&result.solution.name)
            .or_default()
            .push(index);
    }
    let width = match problems {
        [only] => only.suites.len(),
        all => all.len(),
    };
    let book = Book {
        report,
        problems,
        results,
        width,
    };
    let mut notes = Vec::new();
    let rows = match &class.roster {
        Some(roster) => book.rows_by_roster(class, roster, &mut notes),
        None => class
            .senders
            .iter()
            .map(|sender| book.row(sender))
            .collect(),
    };
    let max = Grade::max_of(problems);
    (Gradebook::new(problems, max, rows), notes)
}

struct Book<'a> {
    report: &'a Report<'a>,
    problems: &'a [Problem],
    /// The positions of each sender's results, by the sender's label.
    results: HashMap<&'a str, Vec<usize>>,
    /// The number of columns of points.
    width: usize,
}

impl Book<'_> {
    /// The roster's people in its order, and then the submissions that belong to none of them.
    fn rows_by_roster(
        &self,
        class: &Class,
        roster: &Roster,
        notes: &mut Vec<String>,
    ) -> Vec<StudentRow> {
        let enrolment = Enrolment::new(roster);
        let mut claims = vec![Vec::new(); roster.people.len()];
        let (mut strays, mut unplaced) = (Vec::new(), Vec::new());
        for sender in &class.senders {
            let (owner, label) = (enrolment.owner(sender), &sender.label);
            let people = Vec::from_iter(
                enrolment
                    .people(&owner)
                    .map(|it| names::with_id(&it.name, &it.id)),
            );
            let people = text::list(people, MAX_LISTED);
            match &owner {
                Owner::Likely(_) => notes.push(format!(
                    "the submission {label} is taken to be from {people}"
                )),
                Owner::OneOf(_) => {
                    strays.push(self.stray(sender, &format!("fits several students: {people}")))
                }
                Owner::Namesake(_) => strays.push(self.stray(sender, &format!("has the name of {people} but another id; is the roster that of this assignment?"))),
                Owner::Stranger | Owner::Unknown => {
                    strays.push(self.stray(sender, "matches no one in the roster"))
                }
                Owner::Person(_) | Owner::Delegate(_) | Owner::Group(_) => {}
            }
            if matches!(owner, Owner::Unknown | Owner::Delegate(_)) {
                unplaced.push(label);
            }
            for &person in owner.positions() {
                claims[person].push((sender, owner.clone()));
            }
        }
        // With nothing in common, the roster may be another class's.
        if strays.len() == class.senders.len() {
            unplaced = class.senders.iter().map(|sender| &sender.label).collect();
        }
        let unplaced = text::list(unplaced, MAX_LISTED);
        let claimed = roster.people.iter().zip(claims);
        let listed = claimed.filter(|(_, claims)| class.is_whole || !claims.is_empty());
        let rows = listed.map(|(person, claims)| StudentRow {
            name: person.name.clone(),
            id: person.id.clone(),
            roster_row: Some(person.row),
            ..self.row_for_claims(claims, &unplaced)
        });
        rows.chain(strays).collect()
    }

    /// The row of a person, given the submissions that may be theirs. `unplaced` names those that
    /// may be anyone's.
    fn row_for_claims(&self, claims: Vec<(&Sender, Owner)>, unplaced: &str) -> StudentRow {
        let (doubtful, certain): (Vec<_>, Vec<_>) =
            claims.iter().partition(|(_, owner)| !owner.is_certain());
        let labels = |claims: &[&(&Sender, Owner)]| {
            text::list(claims.iter().map(|(sender, _)| &sender.label), MAX_LISTED)
        };
        let mut row = StudentRow {
            cells: vec![None; self.width],
            ..StudentRow::default()
        };
        match &certain[..] {
            [(sender, owner)] => {
                row = self.row(sender);
                if !matches!(owner, Owner::Person(_)) {
                    row.remarks.push(format!("sent as {}", sender.label));
                }
            }
            [] if !doubtful.is_empty() => {
                row.review(format!("{} may be theirs", labels(&doubtful)))
            }
            [] if !unplaced.is_empty() => {
                row.remarks.push(format!(
                    "no grade, since they may have a part in {unplaced}"
                ));
            }
            [] => (row.cells, row.total) = (vec![Some(0.0); self.width], Some(0.0)),
            several => row.review(format!(
                "there are several submissions: {}",
                labels(several)
            )),
        }
        row
    }

    /// The row of a submission that belongs to no one person of the roster.
    fn stray(&self, sender: &Sender, why: &str) -> StudentRow {
        let mut row = self.row(sender);
        row.remarks
            .extend(row.total.map(|total| format!("it earns {total}")));
        row.review(format!("this submission {why}"));
        row
    }

    fn row(&self, sender: &Sender) -> StudentRow {
        let mut row = StudentRow {
            name: sender.name.clone(),
            id: sender.id().to_owned(),
            standing: Standing::Graded,
            has_full_marks: true,
            remarks: sender.remarks.clone(),
            results: self
                .results
                .get(&*sender.label)
                .cloned()
                .unwrap_or_default(),
            ..StudentRow::default()
        };
        let results = Vec::from_iter(row.results.iter().map(|&index| &self.report.results[index]));
        // The problems that each reason holds for.
        let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
        let mut harmless = BTreeSet::new();
        for problem in self.problems {
            let result = results
                .iter()
                .find(|result| ptr::eq(result.problem, problem));
            let width = self.width / self.problems.len();
            let answer = sender.answers.get(&problem.id);
            match self.certain_result(answer, result.copied()) {
                Ok(Some(result)) => {
                    row.has_full_marks &= result.meets_goal();
                    row.cells.extend(self.cells(result));
                    if let Some(Answer::Program { doubt: Some(doubt) }) = answer {
                        harmless.insert(doubt.clone());
                    }
                }
                Ok(None) => {
                    row.has_full_marks = false;
                    row.left_out.push(problem.id.clone());
                    row.cells.extend(vec![Some(0.0); width]);
                }
                Err(reason) => {
                    match reasons.iter_mut().find(|(known, _)| *known == reason) {
                        Some((_, ids)) => ids.push(&problem.id),
                        None => reasons.push((reason, vec![&problem.id])),
                    }
                    row.cells.extend(vec![None; width]);
                }
            }
        }
        row.total = Grade::total(self.report, &results).map(|grade| grade.score);
        if reasons.is_empty() {
            row.remarks.extend(harmless);
        }
        for (reason, ids) in reasons {
            let is_for_all = ids.len() == self.problems.len();
            row.review(if is_for_all {
                reason
            } else {
                format!("{}: {reason}", ids.join(", "))
            });
        }
        row
    }

    /// The result that gives a problem's points, or `None` if the student left the problem out. The
    /// error is the reason why a person must look.
    fn certain_result<'r>(
        &self,
        answer: Option<&Answer>,
        result: Option<&'r SolutionResult<'r>>,
    ) -> Result<Option<&'r SolutionResult<'r>>, String> {
        let (doubt, result) = match (answer, result) {
            (None, _) => return Ok(None),
            (Some(Answer::Unclear(why)), _) => return Err(why.clone()),
            (Some(Answer::Program { doubt }), Some(result)) => (doubt, result),
            (Some(Answer::Program { .. }), None) => return Err("it was not run".to_owned()),
        };
        if !is_fully_judged(self.report, result) {
            return Err(why_not_judged(result));
        }
        match doubt {
            Some(doubt) if !result.meets_goal() => Err(doubt.clone()),
            _ => Ok(Some(result)),
        }
    }

    fn cells(&self, result: &SolutionResult) -> Vec<Option<f64>> {
        if self.problems.len() > 1 {
            return vec![Grade::total(self.report, &[result]).map(|grade| grade.score)];
        }
        let suites = result.suites.iter();
        suites
            .map(|suite| Some(Grade::of_suite(result, suite).score))
            .collect()
    }
}

fn why_not_judged(result: &SolutionResult) -> String {
    let failed = result.cases().find(|case| case.verdict == Verdict::Judge);
    match (&result.build_failure, failed) {
        (Some(log), _) => text::first_error(log).to_owned(),
        (None, Some(case)) => case
            .message
            .clone()
            .unwrap_or("a hidden case had a judge error".to_owned()),
        (None, None) if !result.is_finished() => "the run was stopped before the end".to_owned(),
        (None, None) => "a part of the problem could not be checked".to_owned(),
    }
}
