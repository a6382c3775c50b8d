//! Reads an existing CSV file, so that writing a new gradebook loses no table and no student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Whether `file` is a table of several rows that is not one of the grader's gradebooks.
pub fn is_other_table(file: &Path) -> bool {
    let column = read_first_column(file);
    column.len() > 1 && !is_gradebook(&column)
}

/// If the gradebook at `file` has a student that `new` lacks, copies it to a free name beside it.
/// Returns the path of the copy.
pub fn back_up_if_fuller(file: &Path, new: &str) -> io::Result<Option<PathBuf>> {
    let (old, new) = (read_first_column(file), first_column(new));
    let new: HashSet<String> = new.into_iter().collect();
    if !is_gradebook(&old) || old.iter().all(|student| new.contains(student)) {
        return Ok(None);
    }
    let mut names = (1..).map(|number| file.with_extension(format!("old-{number}.csv")));
    let copy = names.find(|name| name.symlink_metadata().is_err());
    let copy = copy.unwrap_or_default();
    fs::copy(file, &copy).map(|_| Some(copy))
}

fn is_gradebook(column: &[String]) -> bool {
    column.first().is_some_and(|heading| heading == "student")
}

fn read_first_column(file: &Path) -> Vec<String> {
    let bytes = fs::read(file).unwrap_or_default();
    first_column(&String::from_utf8_lossy(&bytes))
}

/// A spreadsheet may have saved the table with semicolons, quotes or a byte-order mark.
fn first_column(table: &str) -> Vec<String> {
    let rows = table.lines().filter(|row| !row.trim().is_empty());
    let cells = rows.filter_map(|row| row.split([',', ';']).next());
    let unquote = |cell: &str| cell.trim_matches(['\u{feff}', '"']).to_owned();
    cells.map(unquote).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_column_survives_a_spreadsheet() {
        for table in [
            "student,total\nann,3\n",
            "student;total\r\n\r\nann;3,5\r\n",
            "\u{feff}\"student\",\"total\"\n\"ann\",3",
        ] {
            assert_eq!(first_column(table), ["student", "ann"], "{table}");
        }
    }
}
