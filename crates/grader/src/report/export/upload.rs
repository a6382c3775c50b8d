//! The roster with the grades filled in, as the course's site imports it: UTF-8 with commas, and
//! numbers with a decimal point, which Moodle and Canvas read in every language.

use std::io;

use quick_xml::escape::escape;

use super::csv_gradebook::{BYTE_ORDER_MARK, text_cell, write_table};
use super::{Format, GradedRun};
use crate::model::{GradeColumns, Gradebook, Roster, Site, Standing, StudentRow};

/// Only `class` and `merge` have this flag, so it is not among `FORMATS`.
pub const UPLOAD: Format = Format {
    flag: "--upload",
    help: "A copy of the roster with the grades filled in",
    has_grades: true,
    extensions: &["csv"],
    is_own_report: |_| false,
    render,
};

/// From these words on, a comment is the grader's, and a later run replaces it.
const COMMENT_START: &str = "Automatic tests: ";
/// What Canvas has in place of a grade for a student who is excused, or was not set the assignment.
const NOT_TO_BE_GRADED: [&str; 2] = ["EX", "N/A"];

fn render(GradedRun { report, .. }: GradedRun) -> io::Result<String> {
    let roster = report
        .class
        .as_ref()
        .and_then(|class| class.roster.as_ref());
    let (Some(roster), Some(book)) = (roster, &report.gradebook) else {
        return Err(io::Error::other("there is no roster"));
    };
    let columns = roster
        .columns
        .clone()
        .map_err(|error| io::Error::other(error.message))?;
    // Importers refuse rows of different lengths, and spreadsheets add and drop empty cells at the end.
    let used = |row: &Vec<String>| row.iter().rposition(|cell| !cell.is_empty());
    let width = roster.rows.iter().filter_map(used).max().unwrap_or(0) + 1;
    let mut rows = roster.rows.clone();
    for row in &mut rows {
        row.resize(width, String::new());
    }
    for student in &book.rows {
        if let Some(row) = student.roster_row {
            fill(&mut rows[row], student, book, roster, columns);
        }
    }
    // Canvas would take the mark for a part of the first heading.
    let mark = if roster.site == Some(Site::Canvas) {
        ""
    } else {
        BYTE_ORDER_MARK
    };
    write_table(mark, rows)
}

fn fill(
    row: &mut [String],
    student: &StudentRow,
    book: &Gradebook,
    roster: &Roster,
    columns: GradeColumns,
) {
    let old = row[columns.grade].trim().to_owned();
    let Some(total) = student.total.filter(|_| !keeps_grade(student, &old)) else {
        // A spreadsheet may have put a decimal comma there, at which a Moodle in English stops reading.
        if roster.site == Some(Site::Moodle) && roster.rows[0][columns.grade] == "Grade" {
            row[columns.grade] = old.replace(',', ".");
        }
        return;
    };
    row[columns.grade] = match columns.max {
        Some(max) => scaled(total, book.max, max),
        None => total.to_string(),
    };
    if let Some(column) = columns.comment {
        let own = text_cell(&comment(student, total, book));
        // Moodle shows a comment as HTML.
        let own = if roster.site == Some(Site::Moodle) {
            escape(&own).into_owned()
        } else {
            own
        };
        let teacher_s = row[column]
            .split(COMMENT_START)
            .next()
            .unwrap_or_default()
            .trim_end();
        row[column] = format!("{teacher_s} {own}").trim_start().to_owned();
    }
}

/// A student who sent nothing and has a grade was graded in some other way.
fn keeps_grade(student: &StudentRow, old: &str) -> bool {
    NOT_TO_BE_GRADED
        .iter()
        .any(|word| old.eq_ignore_ascii_case(word))
        || student.standing == Standing::Missing && !["", "-"].contains(&old)
}

/// `points` of `out_of`, as a grade with two decimals. Only full points round to the full grade.
fn scaled(points: f64, out_of: f64, max: f64) -> String {
    let grade = (points / out_of * max * 100.0).round() / 100.0;
    let highest = if points < out_of { max - 0.01 } else { max };
    format!("{:.2}", grade.min(highest).max(0.0))
}

fn comment(student: &StudentRow, total: f64, book: &Gradebook) -> String {
    if student.standing == Standing::Missing {
        return format!("{COMMENT_START}nothing was submitted.");
    }
    let mut text = format!("{COMMENT_START}{total} of {} points", book.max);
    if book.columns.len() > 1 {
        let cells = book.columns.iter().zip(student.cells.iter().flatten());
        let parts = Vec::from_iter(cells.map(|(column, points)| format!("{column}: {points}")));
        text += &format!(" ({})", parts.join(", "));
    }
    if !student.left_out.is_empty() {
        text += &format!(". Nothing was found for {}", student.left_out.join(", "));
    }
    text + "."
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_grade_is_scaled_and_stays_in_range() {
        for (points, out_of, max, grade) in [
            (100.0, 100.0, 10.0, "10.00"),
            (2.0, 3.0, 100.0, "66.67"),
            (9999.0, 10000.0, 10.0, "9.99"),
            (0.0, 40.0, 7.5, "0.00"),
            (-5.0, 40.0, 10.0, "0.00"),
        ] {
            assert_eq!(super::scaled(points, out_of, max), grade);
        }
    }
}
