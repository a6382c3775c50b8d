//! Moodle's grading worksheet. Its headings are in the teacher's language, so the columns are
//! found by their order and by what they hold:
//!
//! identifier, name, email and the like, status, group, grade, maximum grade, whether the grade can
//! be changed, the time of the submission, online text, the time of the grade, comments.

use super::table::{Table, number};
use super::{Layout, aliases};
use crate::model::{Diagnostic, GradeColumns, Person, Site, names};

/// With anonymous marking there are no names, and the status comes second.
const STATUS_HEADINGS: [&str; 6] = ["status", "estado", "estat", "statut", "stato", "egoera"];

pub fn read(table: &mut Table) -> Option<Layout> {
    let heading = table
        .first_rows()
        .find(|&row| lists_participants(table, row))?;
    let max = max_column(table, heading);
    // The time of the grade is a dash until there is a grade.
    let has_dash = (3..table.width(heading)).any(|at| table.below(heading, at).any(|it| it == "-"));
    if max.is_none() && !has_dash {
        return None;
    }
    table.start_at(heading);
    let is_status = STATUS_HEADINGS.contains(&names::key(table.cell(0, 1)).as_str());
    let name = usize::from(!is_status && table.varies(0, 1));
    let about_person = name + 1..max.map_or(table.width(0), |(column, _)| column - 1);
    let (personal, shared): (Vec<_>, Vec<_>) = about_person.partition(|&at| table.varies(0, at));
    let person = |row: usize| {
        let cells = |columns: &[usize]| {
            Vec::from_iter(columns.iter().map(|&column| table.cell(row, column)))
        };
        let own = cells(&personal).into_iter().chain([table.cell(row, 0)]);
        let groups = cells(&personal).into_iter().chain(cells(&shared));
        Person {
            row,
            name: table.cell(row, name).to_owned(),
            id: participant(table.cell(row, 0))
                .map_or("", |(_, id)| id)
                .to_owned(),
            aliases: own.flat_map(aliases).collect(),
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
            Diagnostic::new("this worksheet has no maximum grade, so the grades cannot be scaled")
                .help("in the assignment's settings, choose points as the type of grade, and download the worksheet again")
        }),
    })
}

/// Whether each row below `heading` starts with one word and a number, as in "Participant 101".
fn lists_participants(table: &Table, heading: usize) -> bool {
    let word = |cell| participant(cell).map(|(word, _)| word);
    let mut words = table.below(heading, 0).map(word);
    let first = words.next().flatten();
    table.width(heading) >= 4 && first.is_some() && words.all(|word| word == first)
}

fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let (word, id) = cell.split_at(word.len());
    (word.chars().count() > 1 && !id.is_empty()).then_some((word.trim(), id))
}

/// The last column with one number in every row, and that number. The grades stand before it.
fn max_column(table: &Table, heading: usize) -> Option<(usize, f64)> {
    (3..table.width(heading)).rev().find_map(|column| {
        let max = number(table.cell(heading + 1, column)).filter(|max| *max > 0.0)?;
        let is_max = |cell: &str| number(cell) == Some(max);
        let is_grade = |cell: &str| ["", "-"].contains(&cell) || number(cell).is_some();
        let fits = table.below(heading, column).all(is_max)
            && table.below(heading, column - 1).all(is_grade);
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
