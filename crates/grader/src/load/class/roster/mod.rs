//! Reads the list of a class, as Moodle or Canvas exports it or as a teacher keeps it.

mod canvas;
mod moodle;
mod plain;
mod table;

use std::collections::HashMap;
use std::path::Path;

use self::table::Table;
use crate::load::SmallTextFile;
use crate::load::discover::archive;
use crate::model::{Diagnostic, GradeColumns, Person, Roster, Site, Size, names, text};

const MAX_SIZE: Size = Size::mib(16);
const SAVE_AS_CSV: &str = "in your spreadsheet, save it in the format \"CSV UTF-8\"";

/// What `--roster` and `--column` ask for.
#[derive(Clone, Copy)]
pub struct RosterRequest<'a> {
    pub path: &'a Path,
    pub column: Option<&'a str>,
}

/// What one kind of roster makes of a table.
struct Layout {
    site: Option<Site>,
    people: Vec<Person>,
    columns: Result<GradeColumns, Diagnostic>,
}

impl RosterRequest<'_> {
    /// `problems` are the ids of the problems that are graded.
    pub fn read(self, problems: &[String]) -> Result<Roster, Diagnostic> {
        if archive::is_zip(self.path) {
            let error = Diagnostic::new("the roster is a workbook or a zip, and not text");
            return Err(error.path(self.path).help(SAVE_AS_CSV));
        }
        let file = SmallTextFile::read_within(self.path, MAX_SIZE, SAVE_AS_CSV)?;
        let mut table = Table::parse(&file.source);
        let mut layout = moodle::read(&mut table)
            .or_else(|| canvas::read(&mut table, self.column, problems))
            .unwrap_or_else(|| plain::read(&mut table, self.column));
        check(&layout, &table).map_err(|error| error.path(self.path))?;
        for Person { name, .. } in &mut layout.people {
            *name = Vec::from_iter(name.split_whitespace()).join(" ");
        }
        Ok(Roster {
            path: self.path.to_owned(),
            site: layout.site,
            rows: table.rows,
            people: layout.people,
            columns: layout.columns.map_err(|error| error.path(self.path)),
        })
    }
}

fn check(layout: &Layout, table: &Table) -> Result<(), Diagnostic> {
    if layout.people.is_empty() {
        let help = "give `--roster` Moodle's grading worksheet, Canvas's gradebook, or a list with a name on each line";
        return Err(Diagnostic::new("the roster lists no students").help(help));
    }
    let mut lines = HashMap::new();
    for person in &layout.people {
        let line = table.lines[person.row];
        if person.name.contains('\n') {
            let error = Diagnostic::new(format!("the name on line {line} runs over several lines"));
            return Err(error.help("close its quotation mark"));
        }
        // A gradebook would give one of the two rows a zero.
        if let Some(first) = lines.insert((&person.name, &person.id), line) {
            let message = format!("lines {first} and {line} both list {}", person.name);
            let help = "remove one of them; if they are two people, add a column `id`";
            return Err(Diagnostic::new(message).help(help));
        }
    }
    Ok(())
}

/// The one of the columns `candidates` whose heading is `wanted`, or else holds it.
fn find_column(table: &Table, candidates: &[usize], wanted: &str) -> Result<usize, Diagnostic> {
    let heading = |&column: &usize| table.cell(0, column);
    let with = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter(candidates.iter().filter(|column| fits(heading(column))))
    };
    let is_wanted = |title: &str| names::key(title) == names::key(wanted);
    let mut found = with(&|title| is_wanted(title) || canvas::title(title).is_some_and(is_wanted));
    if found.is_empty() {
        found = with(&|title| names::holds(title, wanted));
    }
    let (count, listed) = match found[..] {
        [only] => return Ok(*only),
        [] => ("no column", Vec::from_iter(candidates)),
        _ => ("several columns", found),
    };
    let listed = text::list(listed.into_iter().map(heading), usize::MAX);
    let error = Diagnostic::new(format!("the roster has {count} for `{wanted}`"));
    Err(error.help(format!("give `--column` one of these: {listed}")))
}

/// An email address and the login in it, or else just `cell`. Several words are no login.
fn aliases(cell: &str) -> impl Iterator<Item = String> {
    let login = cell.split_once('@').map(|(login, _)| login);
    let aliases = [cell].into_iter().chain(login);
    aliases
        .filter(|alias| !alias.is_empty() && !alias.contains(' '))
        .map(str::to_owned)
}

#[cfg(test)]
mod tests;
