//! The table of each student's points on every problem, which opens the report of a class.

use std::ptr;

use serde::Serialize;

use super::students::Student;
use crate::model::text::printable;
use crate::model::{Problem, Report, Standing, StudentRow};
use crate::report::export::grades::Grade;

#[derive(Serialize)]
pub struct OverviewRow {
    pub name: String,
    /// The points on each problem of the report. `None` where there is no result, or no grade.
    pub cells: Vec<Option<f64>>,
    /// A student with no total is listed last, and is left out of the mean and the spread.
    pub total: Option<f64>,
    /// 0 if the total has no maximum.
    pub max: f64,
    pub note: Option<String>,
}

/// A row for each student, in any order.
pub fn rows(report: &Report, students: &[Student]) -> Vec<OverviewRow> {
    let problems = Vec::from_iter(report.by_problem().map(|results| results[0].problem));
    let row = |student: &Student| {
        let cell = |&problem: &&Problem| {
            if let (Some(row), Some(book)) = (student.row, &report.gradebook) {
                return book
                    .points(row, &problem.id)
                    .filter(|_| !student.is(Standing::Missing));
            }
            let mut results = student.results.iter();
            let result = results.find(|result| ptr::eq(result.problem, problem))?;
            Some(Grade::total(report, &[result])?.score)
        };
        let total = student.grade;
        OverviewRow {
            name: printable(student.name),
            cells: problems.iter().map(cell).collect(),
            total: total.map(|grade| grade.score),
            max: total.map_or(0.0, |grade| grade.max),
            note: student.row.and_then(note),
        }
    };
    students.iter().map(row).collect()
}

fn note(row: &StudentRow) -> Option<String> {
    let standing = (row.standing != Standing::Graded).then(|| row.standing.name().to_owned());
    let parts = standing
        .into_iter()
        .chain(Some(row.note()).filter(|note| !note.is_empty()));
    parts
        .reduce(|standing, note| format!("{standing}: {note}"))
        .map(printable)
}
