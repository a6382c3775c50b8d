//! The rows of the CSV gradebook of `grader class`.

use super::csv_gradebook::text_cell;
use crate::model::Gradebook;

pub fn rows(book: &Gradebook) -> Vec<Vec<String>> {
    let number = |points: Option<f64>| points.map_or(String::new(), |points| points.to_string());
    let mut headings = Vec::from(["student", "id"].map(str::to_owned));
    headings.extend(book.columns.iter().map(|column| text_cell(column)));
    headings.extend(["total", "max", "status", "note"].map(str::to_owned));
    let mut rows = vec![headings];
    for student in &book.rows {
        let mut row = vec![text_cell(&student.name), text_cell(&student.id)];
        row.extend(student.cells.iter().copied().map(number));
        row.extend([
            number(student.total),
            number(Some(book.max).filter(|max| *max > 0.0)),
            student.standing.name().to_owned(),
            text_cell(&student.note()),
        ]);
        rows.push(row);
    }
    rows
}
