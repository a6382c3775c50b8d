//! Canvas's gradebook export. It has the name in one column or in two, then the id, and a column
//! such as `Homework 1 (4711)` for each assignment. A row without an id gives the possible points.

use super::table::{Table, number};
use super::{Layout, aliases, find_column};
use crate::model::{Diagnostic, GradeColumns, Person, Site, text};

pub fn read(table: &mut Table, column: Option<&str>, problems: &[String]) -> Option<Layout> {
    let with_id = |row| Some((row, id_column(table, row)?));
    let (heading, id) = table.first_rows().find_map(with_id)?;
    table.start_at(heading);
    let is_assignment = |&column: &usize| title(table.cell(0, column)).is_some();
    let assignments = Vec::from_iter((id + 1..table.width(0)).filter(is_assignment));
    let about_person = id + 1..assignments.first().copied().unwrap_or(table.width(0));
    let personal = Vec::from_iter(about_person.filter(|&column| table.varies(0, column)));
    let person = |row: usize| {
        let cell = |&column: &usize| table.cell(row, column);
        let names = (0..id).map(|column| cell(&column));
        Person {
            row,
            name: Vec::from_iter(names).join(", "),
            id: cell(&id).to_owned(),
            aliases: personal.iter().map(cell).flat_map(aliases).collect(),
            groups: Vec::new(),
        }
    };
    let students = (1..table.rows.len()).filter(|&row| !table.cell(row, id).is_empty());
    Some(Layout {
        site: Some(Site::Canvas),
        people: students.map(person).collect(),
        columns: grade_column(table, &assignments, column, problems)
            .and_then(|grade| with_max(table, grade, id)),
    })
}

/// The column of the ids, if the row `heading` has Canvas's headings.
fn id_column(table: &Table, heading: usize) -> Option<usize> {
    let mut headings = (0..table.width(heading)).map(|column| table.cell(heading, column));
    if !headings.any(|cell| title(cell).is_some() || cell == "SIS Login ID") {
        return None;
    }
    // The column after it may hold the numbers that the school gives its students.
    let mut columns = (1..=2).filter(|&column| !table.cell(heading, column).starts_with("SIS "));
    columns.find(|&column| {
        let mut cells = table.below(heading, column);
        let is_id = |cell: &str| cell.bytes().all(|c| c.is_ascii_digit());
        let has_points_row = cells.clone().take(3).any(str::is_empty);
        has_points_row && cells.clone().any(|cell| !cell.is_empty()) && cells.all(is_id)
    })
}

/// The title of the assignment in a heading such as `Homework 1 (4711)`.
pub fn title(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some(title)
}

/// The column that `--column` names, or the only assignment, or the one named after the problem.
fn grade_column(
    table: &Table,
    assignments: &[usize],
    column: Option<&str>,
    problems: &[String],
) -> Result<usize, Diagnostic> {
    let by_problem = || match problems {
        [only] => find_column(table, assignments, only).ok(),
        _ => None,
    };
    match (assignments, column) {
        ([], _) => Err(Diagnostic::new("this gradebook has no assignment")
            .help("publish the assignment in Canvas, and export the gradebook again")),
        (_, Some(wanted)) => find_column(table, assignments, wanted),
        ([only], None) => Ok(*only),
        (_, None) => by_problem().ok_or_else(|| {
            let headings = assignments.iter().map(|&column| table.cell(0, column));
            let headings = text::list(headings, usize::MAX);
            Diagnostic::new("this gradebook has several assignments")
                .help(format!("give `--column` one of these: {headings}"))
        }),
    }
}

fn with_max(table: &Table, grade: usize, id: usize) -> Result<GradeColumns, Diagnostic> {
    let others = (1..table.rows.len()).filter(|&row| table.cell(row, id).is_empty());
    let max = others
        .filter_map(|row| number(table.cell(row, grade)))
        .next();
    if max.is_none_or(|max| max == 0.0) {
        let message = format!("`{}` is worth no points", table.cell(0, grade));
        let help = "give the assignment points in Canvas, and export the gradebook again";
        return Err(Diagnostic::new(message).help(help));
    }
    let comment = None;
    Ok(GradeColumns {
        grade,
        comment,
        max,
    })
}
