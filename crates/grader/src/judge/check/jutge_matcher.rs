//! The comparisons that are built into Jutge.org. They hold the answer and the whole output in
//! memory, which the output limit bounds.

use std::io::{self, Read};

use crate::exec::interrupt;
use crate::model::Shape;
use crate::model::text::printable;

/// How close an output is to the answer.
#[derive(Debug, PartialEq)]
pub enum Match {
    Exact,
    /// Only whitespace or letter case differs.
    Loose,
    Wrong(String),
    /// As `Loose`, for plain text. The caller shows a diff, which says more than a message.
    LooseText,
    /// As `Wrong`, for plain text.
    WrongText,
}

pub fn compare(shape: &Shape, answer: &mut impl Read, output: &mut impl Read) -> io::Result<Match> {
    let (mut expected, mut got) = (Vec::new(), Vec::new());
    answer.read_to_end(&mut expected)?;
    output.read_to_end(&mut got)?;
    let shape = shape.clone();
    interrupt::unless_interrupted(move || compare_text(&shape, &decode(expected), &decode(got)))?
}

fn compare_text(shape: &Shape, answer: &str, output: &str) -> io::Result<Match> {
    let is_invalid = |char: &char| !matches!(char, ' '..='~' | '\n' | '\t');
    Ok(match (shape, output.chars().find(is_invalid)) {
        _ if answer == output => Match::Exact,
        (Shape::Numbers { absolute, relative }, _) => {
            compare_numbers(answer, output, *absolute, *relative)?
        }
        (_, Some(invalid)) => Match::Wrong(format!(
            "invalid character: the output has the byte {:#04x}, which is not printable ASCII",
            u32::from(invalid)
        )),
        (Shape::Text, _) if loose_form(answer) == loose_form(output) => Match::LooseText,
        (Shape::Text, _) => Match::WrongText,
        (Shape::Pieces(separator), _) => compare_pieces(answer, output, separator),
        (
            Shape::Nested {
                outer,
                inner,
                start,
                end,
            },
            _,
        ) => compare_nested(answer, output, [outer, inner, start, end])?,
    })
}

/// One char for each byte, and LF for every line end.
fn decode(bytes: Vec<u8>) -> String {
    let text: String = bytes.into_iter().map(char::from).collect();
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text in upper case, with one space between its tokens.
fn loose_form(text: &str) -> String {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    tokens.join(" ").to_ascii_uppercase()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn preview(piece: &str) -> String {
    printable(piece.chars().take(60).collect::<String>())
}

fn wrong_count(expected: usize, got: usize) -> Match {
    Match::Wrong(format!(
        "expected {expected} pieces in any order, got {got}; a separator at the end starts another piece"
    ))
}

fn compare_pieces(answer: &str, output: &str, separator: &str) -> Match {
    let [expected, got] = [answer, output].map(|text| sorted(text.split(separator)));
    if expected.len() != got.len() {
        return wrong_count(expected.len(), got.len());
    }
    if expected == got {
        return Match::Exact;
    }
    let with_loose_form = |piece| (loose_form(piece), piece);
    let [expected, got] = [expected, got].map(|side| sorted(side.into_iter().map(with_loose_form)));
    let (fault, piece) = match expected.iter().zip(&got).find(|(a, b)| a.0 != b.0) {
        None => return Match::Loose,
        Some((expected, got)) if expected.0 < got.0 => ("of the answer is missing", expected.1),
        Some((_, got)) => ("is not in the answer", got.1),
    };
    Match::Wrong(format!("this piece {fault}: {}", preview(piece)))
}

/// `outer` separates the pieces. Each piece lies between `start` and `end`, and `inner` separates its items.
fn compare_nested(
    answer: &str,
    output: &str,
    [outer, inner, start, end]: [&str; 4],
) -> io::Result<Match> {
    let (expected, printed) = (answer.trim(), output.trim());
    match (expected, printed) {
        ("", "") => return Ok(Match::Loose),
        ("", _) => return Ok(wrong_count(0, 1)),
        (_, "") => return Ok(wrong_count(1, 0)),
        _ => {}
    }
    let tidy = tidy_lines(printed, outer == "\n\n");
    let is_exact = answer.split_once(expected) == output.split_once(printed) && tidy == printed;
    let if_right = if is_exact { Match::Exact } else { Match::Loose };

    let [expected, got] = [expected, &tidy].map(|text| sorted(text.split(outer)));
    if expected.len() != got.len() {
        return Ok(wrong_count(expected.len(), got.len()));
    }
    if expected == got {
        return Ok(if_right);
    }
    // Jutge.org does not count whitespace or letter case within an item as a fault.
    let items_of = |piece: &str| {
        let items = piece.strip_prefix(start)?.strip_suffix(end)?;
        Some(sorted(items.split(inner).map(loose_form)))
    };
    let all_items = |side: Vec<&str>| side.into_iter().map(items_of).collect::<Option<Vec<_>>>();
    let Some(got) = all_items(got) else {
        let message = format!("each piece must start with `{start}` and end with `{end}`");
        return Ok(Match::Wrong(message));
    };
    let malformed = || io::Error::other("a piece of the answer lacks its `starting` or `ending`");
    if sorted(all_items(expected).ok_or_else(malformed)?) == sorted(got) {
        return Ok(if_right);
    }
    let message = "the pieces differ from the answer's, however they and their items are ordered";
    Ok(Match::Wrong(message.to_owned()))
}

/// Removes the faults of presentation: spaces around lines, and surplus blank lines.
fn tidy_lines(text: &str, keeps_one_blank_line: bool) -> String {
    let mut lines: Vec<&str> = text.split('\n').map(str::trim).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.retain(|line| keeps_one_blank_line || !line.is_empty());
    lines.join("\n")
}

fn compare_numbers(answer: &str, output: &str, absolute: f64, relative: f64) -> io::Result<Match> {
    let [expected, got] = [answer, output].map(|text| text.lines().count());
    if expected != got {
        let message = format!("expected {expected} lines, got {got}");
        return Ok(Match::Wrong(message));
    }
    for ((expected, got), line) in answer.lines().zip(output.lines()).zip(1_u64..) {
        let malformed = |_| io::Error::other(format!("line {line} of the answer is not a number"));
        let wanted: f64 = expected.trim().parse().map_err(malformed)?;
        let max_error = absolute + relative * wanted.abs();
        let is_near = |number: f64| number == wanted || (wanted - number).abs() <= max_error;
        if !got.trim().parse().is_ok_and(is_near) {
            let (expected, got) = (preview(expected), preview(got));
            let message = format!("line {line}: expected {expected}, got {got}");
            return Ok(Match::Wrong(message));
        }
    }
    Ok(Match::Exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is an output, and `exact`, `loose`, or a part of the message for a wrong output.
    #[track_caller]
    fn check(shape: &Shape, answer: &str, rows: &[(&str, &str)]) {
        for (output, expected) in rows {
            let got =
                match compare_text(shape, answer, &decode(output.as_bytes().to_vec())).unwrap() {
                    Match::Exact => "exact".to_owned(),
                    Match::Loose | Match::LooseText => "loose".to_owned(),
                    Match::WrongText => "wrong".to_owned(),
                    Match::Wrong(message) => message,
                };
            assert!(got.contains(expected), "{output:?}: {got}");
        }
    }

    #[test]
    fn plain_text_is_loose_if_only_whitespace_or_letter_case_differs() {
        check(
            &Shape::Text,
            "a b\n",
            &[
                ("a b\n", "exact"),
                ("a b\r\n", "exact"),
                ("a b", "loose"),
                ("A\n\tB\n", "loose"),
                ("ab\n", "wrong"),
                ("", "wrong"),
                ("a b\n\0", "invalid character"),
                ("á b\n", "the byte 0xc3"),
            ],
        );
    }

    #[test]
    fn pieces_may_come_in_any_order() {
        check(
            &Shape::Pieces("\n".to_owned()),
            "a\nc\nc\n",
            &[
                ("c\na\nc\n", "exact"),
                ("C\na \nc\n", "loose"),
                ("c\na\nc", "expected 4 pieces in any order, got 3"),
                ("c\nc\nc\n", "of the answer is missing: a"),
                ("a\nb\nc\n", "is not in the answer: b"),
            ],
        );
    }

    #[test]
    fn nested_pieces_and_their_items_may_come_in_any_order() {
        let nested = |outer: &str| {
            let [outer, inner, start, end] = [outer, ",", "{", "}"].map(str::to_owned);
            Shape::Nested {
                outer,
                inner,
                start,
                end,
            }
        };
        check(
            &nested("\n"),
            "{a,b}\n{c}\n",
            &[
                ("{c}\n{b,a}\n", "exact"),
                ("{c}\n{B, a}\n", "exact"),
                ("{c}\n{b,a}", "loose"),
                (" {c} \n\n{b,a}\n", "loose"),
                ("{a,c}\n{b}\n", "the pieces differ"),
                ("{c}\na,b\n", "must start with `{`"),
                ("{a,b}\n", "expected 2 pieces"),
                ("\n", "got 0"),
            ],
        );
        check(
            &nested("\n\n"),
            "{a}\n\n{b}\n",
            &[
                ("{b}\n\n{a}\n", "exact"),
                ("{b}\n\n\n\n{a}\n", "loose"),
                ("{b}\n{a}\n", "expected 2 pieces"),
            ],
        );
        assert!(compare_text(&nested("\n"), "a\n", "{a}\n").is_err());
    }

    #[test]
    fn numbers_must_be_within_the_tolerance_line_by_line() {
        let numbers = |absolute, relative| Shape::Numbers { absolute, relative };
        check(
            &numbers(0.5, 0.0),
            "100\n1\n",
            &[
                ("100.5\n 0.75\n", "exact"),
                ("101\n1\n", "line 1: expected 100, got 101"),
                ("100\nnan\n", "line 2"),
                ("1_00\n1\n", "line 1"),
                ("100 1\n", "expected 2 lines, got 1"),
            ],
        );
        check(
            &numbers(0.0, 0.1),
            "100\n1\n",
            &[("109\n1\n", "exact"), ("100\n1.2\n", "line 2")],
        );
        assert!(compare_text(&numbers(0.5, 0.0), "one\n", "1\n").is_err());
    }
}
