//! Rules on a whole output by a `Matcher`. Both texts are in memory, within the output limit.

use std::io::{self, Read};

use super::result::CheckResult;
use crate::exec::interrupt;
use crate::model::text::printable;
use crate::model::{Matcher, Shape, Verdict};

/// How near an output is to its answer.
#[derive(Debug, PartialEq)]
enum Match {
    Exact,
    Loose,
    None(String),
}

/// For plain text it has no message, since a diff says more.
pub fn rule(
    matcher: &Matcher,
    answer: &mut impl Read,
    output: &mut impl Read,
) -> io::Result<CheckResult> {
    let (mut expected, mut got) = (Vec::new(), Vec::new());
    answer.read_to_end(&mut expected)?;
    output.read_to_end(&mut got)?;
    let matcher = matcher.clone();
    interrupt::unless_interrupted(move || rule_on_text(&matcher, decode(expected), decode(got)))?
}

fn rule_on_text(matcher: &Matcher, answer: String, output: String) -> io::Result<CheckResult> {
    let is_invalid = |letter: &char| !matches!(letter, ' '..='~' | '\n' | '\t');
    let found = match (&matcher.shape, output.chars().find(is_invalid)) {
        _ if answer == output => Match::Exact,
        (Shape::Numbers { absolute, relative }, _) => {
            numbers(&answer, &output, *absolute, *relative)?
        }
        (_, Some(invalid)) => Match::None(format!(
            "invalid character: the output has the byte {:#04x}, which is not printable ASCII",
            u32::from(invalid)
        )),
        (Shape::Text, _) if loose(&answer) == loose(&output) => {
            return Ok(CheckResult::new(matcher.loose_verdict, None));
        }
        (Shape::Text, _) => return Ok(CheckResult::new(Verdict::WrongAnswer, None)),
        (Shape::Pieces(separator), _) => pieces(
            answer.split(separator).collect(),
            output.split(separator).collect(),
        ),
        (
            Shape::Nested {
                outer,
                inner,
                start,
                end,
            },
            _,
        ) => nested(&answer, &output, [outer, inner, start, end])?,
    };
    Ok(match found {
        Match::Exact => CheckResult::accepted(),
        Match::Loose => CheckResult::new(
            matcher.loose_verdict,
            "right but for whitespace or letter case".to_owned(),
        ),
        Match::None(words) => CheckResult::new(Verdict::WrongAnswer, words),
    })
}

/// A letter for each byte, and LF for every line end.
fn decode(bytes: Vec<u8>) -> String {
    bytes
        .into_iter()
        .map(char::from)
        .collect::<String>()
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn loose(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_ascii_uppercase()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn shown(piece: &str) -> String {
    printable(piece.chars().take(60).collect::<String>())
}

fn miscount(expected: usize, got: usize) -> Match {
    Match::None(format!(
        "expected {expected} pieces in any order, got {got}; a last separator counts"
    ))
}

fn pieces(expected: Vec<&str>, got: Vec<&str>) -> Match {
    if expected.len() != got.len() {
        return miscount(expected.len(), got.len());
    }
    if sorted(&expected) == sorted(&got) {
        return Match::Exact;
    }
    let [expected, got] =
        [expected, got].map(|side| sorted(side.into_iter().map(|piece| (loose(piece), piece))));
    match expected
        .iter()
        .zip(&got)
        .find(|(expected, got)| expected.0 != got.0)
    {
        None => Match::Loose,
        Some((expected, got)) if expected.0 < got.0 => Match::None(format!(
            "this piece of the answer is missing: {}",
            shown(expected.1)
        )),
        Some((_, got)) => Match::None(format!("this piece is not in the answer: {}", shown(got.1))),
    }
}

fn nested(
    answer: &str,
    output: &str,
    [outer, inner, start, end]: [&String; 4],
) -> io::Result<Match> {
    let (expected, printed) = (answer.trim(), output.trim());
    if expected.is_empty() || printed.is_empty() {
        return Ok(if expected == printed {
            Match::Loose
        } else {
            miscount(
                usize::from(!expected.is_empty()),
                usize::from(!printed.is_empty()),
            )
        });
    }
    // Spaces around lines and surplus blank lines are forgiven, as faults of presentation.
    let blank_lines = usize::from(outer == "\n\n");
    let mut lines: Vec<&str> = Vec::new();
    for line in printed.split('\n').map(str::trim) {
        if !line.is_empty()
            || lines
                .iter()
                .rev()
                .take_while(|last| last.is_empty())
                .count()
                < blank_lines
        {
            lines.push(line);
        }
    }
    let tidy = lines.join("\n");
    let is_exact = answer.split_once(expected) == output.split_once(printed) && tidy == printed;
    let near = if is_exact { Match::Exact } else { Match::Loose };

    let [expected, got] = [expected, &tidy].map(|text| sorted(text.split(outer.as_str())));
    if expected.len() != got.len() {
        return Ok(miscount(expected.len(), got.len()));
    }
    if expected == got {
        return Ok(near);
    }
    let items = |side: &[&str], form: fn(&str) -> String| -> Option<Vec<Vec<String>>> {
        let of_piece = |piece: &&str| {
            Some(sorted(
                piece
                    .strip_prefix(start.as_str())?
                    .strip_suffix(end.as_str())?
                    .split(inner.as_str())
                    .map(form),
            ))
        };
        Some(sorted(
            side.iter().map(of_piece).collect::<Option<Vec<_>>>()?,
        ))
    };
    Ok(
        match (items(&expected, str::to_owned), items(&got, str::to_owned)) {
            (_, None) => Match::None(format!(
                "each piece must start with `{start}` and end with `{end}`"
            )),
            (None, _) => {
                return Err(io::Error::other(
                    "a piece of the answer lacks its `starting` or `ending`",
                ));
            }
            // Within an item, the judge does not count whitespace or letter case as a fault.
            _ if items(&expected, loose) == items(&got, loose) => near,
            _ => Match::None(
                "the pieces are not those of the answer, in any order of theirs or of their items"
                    .to_owned(),
            ),
        },
    )
}

fn numbers(answer: &str, output: &str, absolute: f64, relative: f64) -> io::Result<Match> {
    let [expected, got] = [answer, output].map(|text| text.lines().collect::<Vec<_>>());
    if expected.len() != got.len() {
        return Ok(Match::None(format!(
            "expected {} lines, got {}",
            expected.len(),
            got.len()
        )));
    }
    for (index, (expected, got)) in expected.into_iter().zip(got).enumerate() {
        let wanted: f64 = expected.trim().parse().map_err(|_| {
            io::Error::other(format!("line {} of the answer is no number", index + 1))
        })?;
        let is_near = |number: f64| {
            number == wanted || (wanted - number).abs() <= absolute + relative * wanted.abs()
        };
        if !got.trim().parse().is_ok_and(is_near) {
            return Ok(Match::None(format!(
                "line {}: expected {}, got {}",
                index + 1,
                shown(expected),
                shown(got)
            )));
        }
    }
    Ok(Match::Exact)
}
