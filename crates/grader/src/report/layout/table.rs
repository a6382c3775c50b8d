//! Lays out a table in columns, and shortens the names in its first column to fit the terminal.

use std::collections::HashSet;

use colored::{ColoredString, Colorize};
use unicode_width::UnicodeWidthStr;

use super::fit::shorten_middle;

/// The number of spaces between two columns.
const GAP: usize = 2;
/// The first column is never shortened to less than this.
const MIN_NAME_WIDTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub enum Row {
    /// Repeats the headings.
    Header,
    Cells(Vec<ColoredString>),
    /// A line that spans all the columns.
    Text(String),
}

pub struct Table<'a> {
    pub headings: Vec<(&'a str, Align)>,
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    pub fn new(headings: Vec<(&'a str, Align)>) -> Self {
        let rows = Vec::new();
        Self { headings, rows }
    }

    pub fn remove_column(&mut self, index: usize) {
        self.headings.remove(index);
        for row in &mut self.rows {
            if let Row::Cells(cells) = row {
                cells.remove(index);
            }
        }
    }

    /// The width of each column, and the total width of all but the first, gaps included.
    fn widths(&self) -> (Vec<usize>, usize) {
        let mut widths = Vec::from_iter(self.headings.iter().map(|(name, _)| name.width()));
        for row in &self.rows {
            if let Row::Cells(cells) = row {
                for (width, cell) in widths.iter_mut().zip(cells) {
                    *width = cell.width().max(*width);
                }
            }
        }
        let others = widths[1..].iter().map(|width| width + GAP).sum();
        (widths, others)
    }

    /// Whether the table fits once its names are shortened.
    pub fn fits(&self, width: usize) -> bool {
        let (widths, others) = self.widths();
        widths[0].min(MIN_NAME_WIDTH) + others <= width
    }

    pub fn fits_with_full_names(&self, width: usize) -> bool {
        let (widths, others) = self.widths();
        widths[0] + others <= width
    }

    pub fn render(mut self, width: usize) -> String {
        let (mut widths, others) = self.widths();
        let room = width.saturating_sub(others).max(MIN_NAME_WIDTH);
        if widths[0] > room {
            let names = self.rows.iter_mut().filter_map(|row| match row {
                Row::Cells(cells) => Some(&mut cells.first_mut()?.input),
                _ => None,
            });
            widths[0] = narrow_names(names.collect(), room);
        }
        let line = |cells: Vec<ColoredString>| {
            let cells = cells.into_iter().zip(&widths).zip(&self.headings);
            let cells = cells.map(|((cell, &width), &(_, align))| pad(cell, width, align));
            cells.collect::<Vec<_>>().join(&" ".repeat(GAP))
        };
        let mut text = String::new();
        for row in [Row::Header].into_iter().chain(self.rows) {
            let line = match row {
                Row::Header => line(self.headings.iter().map(|(name, _)| name.bold()).collect()),
                Row::Cells(cells) => line(cells),
                Row::Text(line) => line,
            };
            text = text + line.trim_end() + "\n";
        }
        text
    }
}

fn pad(mut cell: ColoredString, width: usize, align: Align) -> String {
    cell.input = shorten_middle(&cell.input, width);
    let padding = " ".repeat(width.saturating_sub(cell.width()));
    match align {
        Align::Left => format!("{cell}{padding}"),
        Align::Right => format!("{padding}{cell}"),
    }
}

/// Returns a width for the names that is as close to `room` as it can be while different names
/// still look different. If need be, the long names first lose the start and end that they share.
fn narrow_names(mut names: Vec<&mut String>, room: usize) -> usize {
    let count_distinct = |names: &[&mut String], width: usize| {
        let shortened = names.iter().map(|name| shorten_middle(name, width));
        shortened.collect::<HashSet<_>>().len()
    };
    let distinct = count_distinct(&names, usize::MAX);
    if count_distinct(&names, room) != distinct {
        let long = names.iter_mut().filter(|name| name.width() > room);
        remove_shared_ends(long.map(|name| &mut **name).collect());
    }
    let widest = names.iter().map(|name| name.width()).max().unwrap_or(0);
    (room..widest)
        .step_by(4)
        .find(|&width| count_distinct(&names, width) == distinct)
        .unwrap_or(widest.max(room))
}

/// Puts `…` in place of the start and the end that all the names have in common.
fn remove_shared_ends(names: Vec<&mut String>) {
    let all: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let shortest = all.iter().map(Vec::len).min().unwrap_or(0);
    let from_end = |chars: &[char], at: usize| chars[chars.len() - 1 - at];
    let same_start = |&at: &usize| all.windows(2).all(|pair| pair[0][at] == pair[1][at]);
    let same_end = |&at: &usize| {
        all.windows(2)
            .all(|pair| from_end(&pair[0], at) == from_end(&pair[1], at))
    };
    let start = (0..shortest).take_while(same_start).count();
    let end = (0..shortest - start).take_while(same_end).count();
    let dots = |removed: usize| if removed > 0 { "…" } else { "" };
    for (name, chars) in names.into_iter().zip(&all) {
        let middle = String::from_iter(&chars[start..chars.len() - end]);
        *name = format!("{}{middle}{}", dots(start), dots(end));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_names_stay_different() {
        for (names, shown) in [
            (["abcdefghi1", "abcdefghi2"], ["ab…i1", "ab…i2"]),
            (["abcd1fghij", "abcd2fghij"], ["…1…", "…2…"]),
            (["abcd1fghij", "ab"], ["ab…ij", "ab"]),
        ] {
            let mut names = names.map(str::to_owned);
            let width = narrow_names(names.iter_mut().collect(), 5);
            assert_eq!(names.map(|name| shorten_middle(&name, width)), shown);
        }
    }
}
