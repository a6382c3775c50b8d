//! Moodle's grading worksheet. Its headings are in the teacher's language, so the columns are
//! found by their order and by what they hold:
//!
//! identifier, name, email and the like, status, group, grade, maximum grade, whether the grade can
//! be changed, the time of the submission, online text, the time of the grade, comments.

use std::cmp::Reverse;

use super::table::{Table, number};
use super::{Layout, aliases};
use crate::model::{Diagnostic, GradeColumns, Person, Site, names};

/// With anonymous marking there are no names, and the status comes second.
const STATUS_HEADINGS: [&str; 6] = ["status", "estado", "estat", "statut", "stato", "egoera"];

pub fn read(whole: &mut Table) -> Option<Layout> {
    let table = participants(whole)?;
    let max = max_column(&table);
    // The time of the grade is a dash until there is a grade.
    let has_dash = (3..table.width(0)).any(|at| table.below(0, at).any(|it| it == "-"));
    if max.is_none() && !has_dash {
        return None;
    }
    *whole = table;
    let table = &*whole;
    let is_status = STATUS_HEADINGS.contains(&names::key(table.cell(0, 1)).as_str());
    let name = usize::from(!is_status && table.varies(0, 1));
    let about_person = name + 1..max.map_or(table.width(0), |(column, _)| column - 1);
    let (personal, shared): (Vec<_>, Vec<_>) = about_person.partition(|&at| table.varies(0, at));
    let person = |row: usize| {
        let cells = |columns: &[usize]| {
            Vec::from_iter(columns.iter().map(|&column| table.cell(row, column)))
        };
        let own = cells(&personal).into_iter().flat_map(aliases);
        let groups = cells(&personal).into_iter().chain(cells(&shared));
        Person {
            row,
            name: table.cell(row, name).to_owned(),
            id: participant(table.cell(row, 0))
                .map_or("", |(_, id)| id)
                .to_owned(),
            aliases: own.chain([table.cell(row, 0).to_owned()]).collect(),
            groups: groups.map(str::to_owned).collect(),
        }
    };
    let columns = max.map(|(column, max)| GradeColumns {
        grade: column - 1,
        comment: comment_column(table).filter(|&comment| comment > column),
        max: Some(max),
    });
    Some(Layout {
        site: Some(Site::Moodle),
        people: (1..table.rows.len()).map(person).collect(),
        columns: columns.ok_or_else(|| {
            Diagnostic::new("this worksheet does not give every student the same maximum grade")
                .help("in the assignment's settings, choose points as the type of grade, and download the worksheet again")
        }),
    })
}

/// The headings, and the rows that start with one word and a number, as in "Participant 101". Most
/// rows must do so. The others are a title or a total that someone added, which Moodle cannot import.
fn participants(table: &Table) -> Option<Table> {
    let word = |row: usize| participant(table.cell(row, 0)).map(|(word, _)| word);
    let common = word(table.rows.len() / 2).or(word(table.rows.len().checked_sub(1)?))?;
    let is_participant = |&row: &usize| word(row) == Some(common) && table.width(row) > 1;
    let rows = Vec::from_iter((0..table.rows.len()).filter(is_participant));
    let above = table.first_rows().take(*rows.first()?);
    let heading = above.min_by_key(|&row| Reverse(table.width(row)))?;
    let fits = table.width(heading) >= 4 && 2 * rows.len() >= table.rows.len() - heading - 1;
    fits.then(|| table.only([heading].into_iter().chain(rows)))
}

fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let (word, id) = cell.split_at(word.len());
    (word.chars().count() > 1 && !id.is_empty()).then_some((word.trim(), id))
}

/// The last column with one number in every row, and that number. The grades stand before it.
fn max_column(table: &Table) -> Option<(usize, f64)> {
    (3..table.width(0)).rev().find_map(|column| {
        let max = number(table.cell(1, column)).filter(|max| *max > 0.0)?;
        let is_max = |cell: &str| number(cell) == Some(max);
        let is_grade = |cell: &str| ["", "-"].contains(&cell) || number(cell).is_some();
        let fits = table.below(0, column).all(is_max) && table.below(0, column - 1).all(is_grade);
        fits.then_some((column, max))
    })
}

/// The last column, unless comments are turned off. Then it is "Last modified (grade)".
fn comment_column(table: &Table) -> Option<usize> {
    let last = table.width(0) - 1;
    let is_time =
        table.cell(0, last).ends_with([')', '）']) || table.below(0, last).any(|it| it == "-");
    (!is_time).then_some(last)
}
