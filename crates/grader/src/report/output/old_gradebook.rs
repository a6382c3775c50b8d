//! Reads an existing CSV file, so that writing a new gradebook loses no table and no student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use csv::{ByteRecord, ReaderBuilder};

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
    back_up(file).map(Some)
}

/// If the upload file at `file` has a cell that `new` leaves empty, such as a grade that the
/// teacher typed in, or is another table, copies it to a free name beside it.
pub fn back_up_if_filled(file: &Path, new: &str) -> io::Result<Option<PathBuf>> {
    let cells = |table: &[u8]| {
        let mut reader = ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).from_reader(table);
        Vec::from_iter(reader.into_byte_records().flatten())
    };
    let (old, new) = (cells(&fs::read(file)?), cells(new.as_bytes()));
    let loses_a_cell = |(old, new): (&ByteRecord, &ByteRecord)| {
        old.iter()
            .zip(new)
            .any(|(old, new)| !old.is_empty() && new.is_empty())
    };
    let is_other = old.len() != new.len() || old.first() != new.first();
    if old.is_empty() || !is_other && !old.iter().zip(&new).any(loses_a_cell) {
        return Ok(None);
    }
    back_up(file).map(Some)
}

fn back_up(file: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| file.with_extension(format!("old-{number}.csv")));
    let copy = names.find(|name| name.symlink_metadata().is_err());
    let copy = copy.unwrap_or_default();
    fs::copy(file, &copy).map(|_| copy)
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
