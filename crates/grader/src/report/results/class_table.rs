//! The table of a class, with a row for each student, and its line of totals.

use colored::{ColoredString, Colorize};

use crate::model::text::{count, printable};
use crate::model::{Gradebook, Report, Standing, StudentRow, Verdict};
use crate::report::layout::{self, Align, BLANK, Row, Table};

/// The column of each problem or suite is left out if the table would not fit otherwise.
pub fn render(book: &Gradebook, report: &Report, width: usize) -> String {
    let columns = Vec::from_iter(book.columns.iter().map(printable));
    let build = |shown: usize| {
        let columns = &columns[..shown];
        let mut table = Table::new(vec![("Student", Align::Left)]);
        table
            .headings
            .extend(columns.iter().map(|name| (name.as_str(), Align::Right)));
        table
            .headings
            .extend([("Total", Align::Right), ("Result", Align::Left)]);
        for student in &book.rows {
            let mut cells = vec![printable(&student.label).normal()];
            let points = student.cells[..columns.len()].iter();
            cells.extend(points.map(|cell| cell.map_or(BLANK.to_owned(), layout::points).normal()));
            let total = student.total.map(|total| layout::out_of(total, book.max));
            cells.extend([
                total.unwrap_or(BLANK.to_owned()).normal(),
                result(student, report),
            ]);
            table.rows.push(Row::Cells(cells));
        }
        table
    };
    let table = Some(build(columns.len())).filter(|table| table.fits(width));
    table.unwrap_or_else(|| build(0)).render(width)
}

fn result(student: &StudentRow, report: &Report) -> ColoredString {
    let verdicts = student
        .results
        .iter()
        .map(|&index| report.results[index].verdict);
    match (student.standing, Verdict::combine(verdicts)) {
        (Standing::Review, _) => "review".magenta().bold(),
        (Standing::Missing, _) => "missing".dimmed(),
        (Standing::Graded, verdict) if student.has_full_marks || verdict.is_failure() => {
            layout::verdict(verdict)
        }
        (Standing::Graded, _) => "partial".yellow().bold(),
    }
}

/// Such as `38/40 students graded (25 with full marks), 1 missing, 1 to review`.
pub fn totals(book: &Gradebook) -> String {
    let graded = book.with(Standing::Graded).count();
    let full = book.rows.iter().filter(|row| row.has_full_marks).count();
    let students = count(book.rows.len(), "student");
    let mut text = format!("{graded}/{students} graded ({full} with full marks)");
    for (standing, words) in [
        (Standing::Missing, "missing"),
        (Standing::Review, "to review"),
    ] {
        match book.with(standing).count() {
            0 => {}
            number => text += &format!(", {number} {words}"),
        }
    }
    text
}
