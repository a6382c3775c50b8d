//! A CSV file as rows of cells, whether commas, semicolons or tabs separate them.

use std::collections::{HashMap, HashSet};

use csv::ReaderBuilder;

/// How many rows may stand above the headings, as a title does.
const MAX_ROWS_ABOVE: usize = 10;
/// If two of them fit equally well, the later one is the separator: names often hold commas.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// Blank rows are left out.
#[derive(Default)]
pub struct Table {
    pub rows: Vec<Vec<String>>,
    /// The line of the file at which each row starts.
    pub lines: Vec<u64>,
}

impl Table {
    pub fn parse(text: &str) -> Self {
        let tables = SEPARATORS.map(|separator| Self::split(text, separator));
        let best = tables.into_iter().max_by_key(Self::rows_of_one_width);
        let best = best.filter(|table| 2 * table.rows_of_one_width() > table.rows.len());
        best.unwrap_or_else(|| Self::split(text, b'\t'))
    }

    fn split(text: &str, separator: u8) -> Self {
        let mut reader = ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .delimiter(separator);
        let mut table = Self::default();
        for record in reader.from_reader(text.as_bytes()).records().flatten() {
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                table
                    .lines
                    .push(record.position().map_or(0, |at| at.line()));
                table.rows.push(record.iter().map(str::to_owned).collect());
            }
        }
        table
    }

    /// The most rows that have the same number of cells, if that is more than one cell.
    fn rows_of_one_width(&self) -> usize {
        let mut counts: HashMap<usize, usize> = HashMap::new();
        for row in self.rows.iter().filter(|row| row.len() > 1) {
            *counts.entry(row.len()).or_default() += 1;
        }
        counts.into_values().max().unwrap_or(0)
    }

    /// Empty if the row is too short.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let cell = self.rows.get(row).and_then(|cells| cells.get(column));
        cell.map_or("", |cell| cell.trim())
    }

    /// The cells of a column, below the row `heading`.
    pub fn below(&self, heading: usize, column: usize) -> impl Iterator<Item = &str> + Clone {
        (heading + 1..self.rows.len()).map(move |row| self.cell(row, column))
    }

    /// Whether most cells of a column differ, as names do.
    pub fn varies(&self, heading: usize, column: usize) -> bool {
        let cells = self.below(heading, column).filter(|cell| !cell.is_empty());
        2 * HashSet::<&str>::from_iter(cells.clone()).len() > cells.count()
    }

    /// The number of columns up to the last one that has a heading in `row`.
    pub fn width(&self, row: usize) -> usize {
        let cells = self.rows.get(row).map_or(&[][..], Vec::as_slice);
        let last = cells.iter().rposition(|cell| !cell.trim().is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The rows that may be the headings.
    pub fn first_rows(&self) -> impl Iterator<Item = usize> + use<> {
        0..self.rows.len().min(MAX_ROWS_ABOVE + 1)
    }

    pub fn only(&self, rows: impl Iterator<Item = usize>) -> Self {
        let (rows, lines) = rows
            .map(|row| (self.rows[row].clone(), self.lines[row]))
            .unzip();
        Self { rows, lines }
    }

    /// Drops the rows above `heading`, since importers want the headings first.
    pub fn start_at(&mut self, heading: usize) {
        self.rows.drain(..heading);
        self.lines.drain(..heading);
    }
}

/// A number as the sites write it in any language: its last point or comma starts the decimals.
pub fn number(cell: &str) -> Option<f64> {
    let is_mark = |c: char| c == '.' || c == ',';
    let (whole, decimals) = cell.rsplit_once(is_mark).unwrap_or((cell, "0"));
    let whole = whole.replace(|c: char| is_mark(c) || c.is_whitespace(), "");
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let is_number = is_digits(&whole) && is_digits(decimals);
    is_number.then(|| format!("{whole}.{decimals}").parse().ok())?
}
