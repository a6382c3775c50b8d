//! A list that a teacher keeps, or that GitHub Classroom exports: a student in each row, with or
//! without headings.

use super::table::{Table, number};
use super::{Layout, aliases, find_column};
use crate::model::{Diagnostic, GradeColumns, Person, names};

// The headings of each kind of column in several languages, as `names::key` spells them.
const NAME: &str = "name fullname student studentname firstname givenname lastname surname familyname \
    nombre nombrecompleto nombres apellido apellidos alumno alumna estudiante nom nomcomplet cognoms \
    prenom etudiant eleve nome nomecompleto sobrenome cognome aluno vorname nachname vollstandigername naam";
const ID: &str = "id studentid idnumber studentnumber number identifier identificador identifiant \
    matricula matricule matrikelnummer dni nia";
const LOGIN: &str = "email mail emailaddress correo courriel login user username usuario github githubusername netid";
const GRADE: &str = "grade mark score points nota calificacion qualificacio bewertung voto";
const MAX: &str = "max maximum maxgrade maximumgrade maxpoints outof notamaxima calificacionmaxima";
const COMMENT: &str = "comment comments feedback comentario comentarios commentaire kommentar";

/// A column of shorter numbers is not taken for ids, unless its heading says so.
const MIN_CODE: usize = 4;

pub fn read(table: &mut Table, column: Option<&str>) -> Layout {
    let is_known = |row| {
        [NAME, ID, LOGIN]
            .iter()
            .any(|kind| titled(table, row, kind).next().is_some())
    };
    match table.first_rows().find(|&row| is_known(row)) {
        Some(heading) => table.start_at(heading),
        None if lacks_digits_of_the_rest(table) => {}
        None => add_headings(table),
    }
    let columns = grade_columns(table, column);
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_for_grades = |column: usize| {
        let is_titled = |kind: &&str| titled(table, 0, kind).any(|own| own == column);
        [GRADE, MAX, COMMENT].iter().any(is_titled)
            || columns.as_ref().is_ok_and(|it| it.grade == column)
    };
    let personal = (0..width).filter(|&column| !is_for_grades(column) && table.varies(0, column));
    let personal = Vec::from_iter(personal);
    let is_marked = |&column: &usize| table.below(0, column).all(has_digit_or_at);
    let mut name = Vec::from_iter(titled(table, 0, NAME));
    if name.is_empty() {
        let is_text =
            |column: &usize| !is_marked(column) && titled(table, 0, LOGIN).all(|it| it != *column);
        name.extend(personal.iter().copied().filter(is_text).take(2));
    }
    let untitled = personal
        .iter()
        .copied()
        .filter(|&column| table.cell(0, column).is_empty());
    let id = titled(table, 0, ID)
        .chain(untitled.filter(is_marked))
        .next();
    // Any other column may name someone else, such as a partner or a tutor, or number the rows.
    let is_alias = |&column: &usize| {
        let is_code = |cell: &str| has_digit_or_at(cell) && cell.len() >= MIN_CODE;
        [ID, LOGIN]
            .iter()
            .any(|kind| titled(table, 0, kind).any(|it| it == column))
            || table.cell(0, column).is_empty() && !name.contains(&column)
            || table.below(0, column).all(is_code)
    };
    let others = Vec::from_iter(personal.iter().copied().filter(is_alias));
    let person = |row: usize| {
        let cells = |columns: &[usize]| {
            let cells = columns.iter().map(|&column| table.cell(row, column));
            Vec::from_iter(cells.filter(|cell| !cell.is_empty()))
        };
        let (name, others) = (cells(&name), cells(&others));
        Some(Person {
            row,
            name: Some(name.join(" "))
                .filter(|name| !name.is_empty())
                .or(others.first().map(|it| it.to_string()))?,
            id: id.map_or("", |id| table.cell(row, id)).to_owned(),
            aliases: others.into_iter().flat_map(aliases).collect(),
            groups: Vec::new(),
        })
    };
    Layout {
        site: None,
        people: (1..table.rows.len()).filter_map(person).collect(),
        columns,
    }
}

/// The columns whose heading in `row` is one of `kind`.
fn titled(table: &Table, row: usize, kind: &str) -> impl Iterator<Item = usize> {
    (0..table.width(row)).filter(move |&column| {
        let heading = names::key(table.cell(row, column));
        kind.split_whitespace().any(|known| known == heading)
    })
}

fn has_digit_or_at(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit() || c == '@')
}

/// Whether the first row has a word above a column of ids or addresses, and so holds headings.
fn lacks_digits_of_the_rest(table: &Table) -> bool {
    let differs = |column| {
        let top = table.cell(0, column);
        !top.is_empty() && !has_digit_or_at(top) && table.below(0, column).all(has_digit_or_at)
    };
    table.rows.len() > 1 && table.width(0) > 1 && (0..table.width(0)).any(differs)
}

fn add_headings(table: &mut Table) {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    table.rows.insert(0, vec![String::new(); width]);
    table.lines.insert(0, 0);
}

/// If the list has no column for grades, they go in a new one.
fn grade_columns(table: &mut Table, wanted: Option<&str>) -> Result<GradeColumns, Diagnostic> {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut candidates = Vec::from_iter(titled(table, 0, GRADE));
    let grade = match (wanted, &candidates[..]) {
        (None, [only]) => *only,
        (None, []) => {
            table.rows[0].resize(width, String::new());
            table.rows[0].push("grade".to_owned());
            width
        }
        (None, _) => {
            let error = Diagnostic::new("the roster has several columns for grades");
            return Err(error.help("give `--column` the heading of one"));
        }
        (Some(wanted), _) => {
            candidates = Vec::from_iter(0..table.width(0));
            find_column(table, &candidates, wanted)?
        }
    };
    let max = titled(table, 0, MAX).next();
    Ok(GradeColumns {
        grade,
        comment: titled(table, 0, COMMENT).next(),
        max: max.map(|column| one_number(table, column)).transpose()?,
    })
}

fn one_number(table: &Table, column: usize) -> Result<f64, Diagnostic> {
    let mut numbers = table
        .below(0, column)
        .filter(|cell| !cell.is_empty())
        .map(number);
    let first = numbers.next().flatten().filter(|max| *max > 0.0);
    first
        .filter(|_| numbers.all(|max| max == first))
        .ok_or_else(|| {
            let message = format!(
                "the column `{}` does not give one maximum",
                table.cell(0, column)
            );
            Diagnostic::new(message).help("put the same number in every row, or remove the column")
        })
}
