//! Fits text into columns, by the width that it has on a terminal.

use std::collections::HashSet;

use colored::{Color, ColoredString, Colorize};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Verdict;

const GAP: usize = 2;
/// The first column is never squeezed below this.
const NARROWEST_NAME: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub enum Row {
    Header,
    Cells(Vec<ColoredString>),
    /// A line that spans the columns.
    Text(String),
}

/// The width of each column, and of all but the first with the gaps.
fn widths(headings: &[(&str, Align)], rows: &[Row]) -> (Vec<usize>, usize) {
    let mut widths: Vec<usize> = headings
        .iter()
        .map(|(heading, _)| heading.width())
        .collect();
    for row in rows {
        if let Row::Cells(cells) = row {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = cell.width().max(*width);
            }
        }
    }
    let others = widths[1..].iter().map(|width| width + GAP).sum();
    (widths, others)
}

pub fn fits(headings: &[(&str, Align)], rows: &[Row], width: usize) -> bool {
    let (widths, others) = widths(headings, rows);
    widths[0].min(NARROWEST_NAME) + others <= width
}

pub fn fits_whole(headings: &[(&str, Align)], rows: &[Row], width: usize) -> bool {
    let (widths, others) = widths(headings, rows);
    widths[0] + others <= width
}

/// Rows under `headings`. The first column gives way if they are wider than `width`.
pub fn columns(headings: &[(&str, Align)], mut rows: Vec<Row>, width: usize) -> String {
    let (mut widths, others) = widths(headings, &rows);
    let room = width.saturating_sub(others).max(NARROWEST_NAME);
    if widths[0] > room {
        widths[0] = squeeze_names(&mut rows, room);
    }
    let header = || headings.iter().map(|(heading, _)| heading.bold()).collect();

    let mut text = String::new();
    let lay_out = |cells: Vec<ColoredString>| {
        let cells = cells.into_iter().zip(&widths).zip(headings);
        let padded = cells.map(|((mut cell, &width), (_, align))| {
            cell.input = shorten_middle(&cell.input, width);
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            match align {
                Align::Left => format!("{cell}{padding}"),
                Align::Right => format!("{padding}{cell}"),
            }
        });
        padded.collect::<Vec<_>>().join(&" ".repeat(GAP))
    };
    for row in [Row::Header].into_iter().chain(rows) {
        let line = match row {
            Row::Header => lay_out(header()),
            Row::Cells(cells) => lay_out(cells),
            Row::Text(line) => line,
        };
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// Shortens the first cells to `room`, or as near to it as keeps different names
/// apart, and says how wide they are then.
fn squeeze_names(rows: &mut [Row], room: usize) -> usize {
    let names = rows.iter_mut().filter_map(|row| match row {
        Row::Cells(cells) => Some(&mut cells.first_mut()?.input),
        _ => None,
    });
    let mut names: Vec<&mut String> = names.collect();
    let distinct = |names: &mut dyn Iterator<Item = String>| names.collect::<HashSet<_>>().len();
    let wanted = distinct(&mut names.iter().map(|name| name.to_string()));
    let fit = |names: &[&mut String], width: usize| {
        distinct(&mut names.iter().map(|name| shorten_middle(name, width))) == wanted
    };
    if !fit(&names, room) {
        // What all the long names start and end with says nothing.
        let mut long: Vec<&mut &mut String> = names
            .iter_mut()
            .filter(|name| name.width() > room)
            .collect();
        let letters: Vec<Vec<char>> = long.iter().map(|name| name.chars().collect()).collect();
        let shortest = letters.iter().map(Vec::len).min().unwrap_or(0);
        let start = (0..shortest)
            .take_while(|&at| letters.iter().all(|name| name[at] == letters[0][at]))
            .count();
        let end = (1..=shortest - start)
            .take_while(|&back| {
                letters
                    .iter()
                    .all(|name| name[name.len() - back] == letters[0][letters[0].len() - back])
            })
            .count();
        let dots = |cut: usize| if cut > 0 { "…" } else { "" };
        for (name, letters) in long.iter_mut().zip(&letters) {
            ***name = format!(
                "{}{}{}",
                dots(start),
                String::from_iter(&letters[start..letters.len() - end]),
                dots(end)
            );
        }
    }
    let widest = names.iter().map(|name| name.width()).max().unwrap_or(0);
    (room..widest)
        .step_by(4)
        .find(|&width| fit(&names, width))
        .unwrap_or(widest.max(room))
}

/// Names mostly differ at their ends, so it is the middle that goes.
fn shorten_middle(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let start: String = within(text.chars(), (width - 1) / 2).collect();
    let end: Vec<char> = within(text.chars().rev(), width - 1 - start.width()).collect();
    format!("{start}…{}", end.iter().rev().collect::<String>())
}

pub fn shorten(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    within(text.chars(), width.saturating_sub(1))
        .chain(['…'])
        .collect()
}

fn within(letters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    letters.take_while(move |letter| {
        used += letter.width().unwrap_or(0);
        used <= width
    })
}

/// Breaks `text` at spaces into lines that fit `width`, each after `indent`.
pub fn wrap(text: &str, indent: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}

pub fn verdict(verdict: Verdict) -> ColoredString {
    let colour = match verdict {
        Verdict::Accepted => Color::Green,
        Verdict::Skipped => return verdict.code().dimmed(),
        Verdict::Time | Verdict::Memory | Verdict::Output | Verdict::Presentation => Color::Yellow,
        Verdict::WrongAnswer | Verdict::RunTime | Verdict::Compile => Color::Red,
        Verdict::Judge => Color::Magenta,
    };
    verdict.code().color(colour).bold()
}

/// A score, to two decimals, or to two significant digits if it is small. It rounds down, so as
/// never to look full when it is not.
pub fn points(points: f64) -> String {
    let scale = [1e2, 1e3, 1e4, 1e5]
        .into_iter()
        .find(|scale| points.abs() * scale >= 10.0)
        .unwrap_or(1e6);
    ((points * scale + 1e-6).floor() / scale).to_string()
}

/// `40/100`; only the score where there is no bound on it.
pub fn out_of(score: f64, most: f64) -> String {
    if most > 0.0 {
        format!("{}/{}", points(score), points(most))
    } else {
        points(score)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_are_rounded_down_and_small_ones_stay_visible() {
        for (points, shown) in [
            (0.0, "0"),
            (25.0, "25"),
            (99.999, "99.99"),
            (0.29, "0.29"),
            (1.0 / 3.0, "0.33"),
            (0.015, "0.015"),
            (0.005, "0.005"),
            (0.005 / 3.0, "0.0016"),
            (0.000_001, "0.000001"),
        ] {
            assert_eq!(super::points(points), shown);
        }
    }
}
