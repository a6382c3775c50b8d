//! Divides an answer and an output into parts, and finds the first part in which they differ.

use std::hash::{DefaultHasher, Hasher};

use crate::model::{Comparison, Diff, Mode, WrongPart, is_space};

/// The words that stand before the number of a test, as in `Case #3:`.
const MARKERS: [&str; 6] = ["case", "test", "testcase", "scenario", "dataset", "caso"];

/// A text as parts: the sections that markers start, or else the lines that are not blank.
pub struct Parts<'a> {
    /// The number of each part's first line, from 1, and its text.
    parts: Vec<(u64, &'a [u8])>,
    pub is_marked: bool,
}

impl<'a> Parts<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let (mut lines, mut marked, mut offset) = (Vec::new(), Vec::new(), 0);
        let mut is_marked = true;
        for (number, line) in (1..).zip(text.split_inclusive(|&byte| byte == b'\n')) {
            if tokens(line).next().is_some() {
                match is_marked.then(|| marker(line)).flatten() {
                    Some(test) => {
                        marked.push((number, offset));
                        is_marked = test == marked.len();
                    }
                    None => is_marked &= !marked.is_empty(),
                }
                lines.push((number, line));
            }
            offset += line.len();
        }
        is_marked &= !marked.is_empty();
        let parts = if is_marked {
            let ends = marked[1..].iter().map(|&(_, end)| end).chain([text.len()]);
            let section = |(&(number, start), end)| (number, &text[start..end]);
            marked.iter().zip(ends).map(section).collect()
        } else {
            lines
        };
        Self { parts, is_marked }
    }

    pub fn count(&self) -> usize {
        self.parts.len()
    }

    /// The text of each part, without the whitespace at its end.
    pub fn texts(&self) -> Vec<&'a [u8]> {
        Vec::from_iter(self.parts.iter().map(|(_, text)| text.trim_ascii_end()))
    }

    /// The index of the part in which `line` lies.
    fn at(&self, line: u64) -> Option<usize> {
        (self.parts.partition_point(|&(first, _)| first <= line)).checked_sub(1)
    }
}

/// The first part that differs, if it is the one that `diff` shows. The output must have as many
/// parts as the answer, since a line too many or too few moves the difference into a later test.
pub fn wrong_part(
    answer: &[u8],
    output: &[u8],
    rules: &Comparison,
    diff: &Diff,
) -> Option<WrongPart> {
    if rules.mode == Mode::Unordered {
        return None;
    }
    let output_hash = hash(output);
    let (answer, output) = (Parts::of(answer), Parts::of(output));
    let (count, is_marked) = (answer.count(), answer.is_marked);
    if count < 2 || (output.count(), output.is_marked) != (count, is_marked) {
        return None;
    }
    let mut pairs = answer.parts.iter().zip(&output.parts);
    let index = pairs.position(|(&(_, expected), &(_, got))| !is_right(expected, got, rules))?;
    let shown = [answer.at(diff.expected.line), output.at(diff.got.line)];
    shown.contains(&Some(index)).then_some(WrongPart {
        index,
        count,
        is_marked,
        output_hash,
    })
}

/// Whether the tokens of one part of an output match those of the answer's part.
pub fn is_right(expected: &[u8], got: &[u8], rules: &Comparison) -> bool {
    let mut got = tokens(got);
    let is_next = |token| got.next().is_some_and(|got| rules.accepts(token, got));
    tokens(expected).all(is_next) && got.next().is_none()
}

pub fn hash(output: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(output);
    hasher.finish()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    (text.split(|&byte| is_space(byte))).filter(|token| !token.is_empty())
}

/// The number in a line that starts like `Case #3:`, `Test case 3` or `Data Set 3`.
fn marker(line: &[u8]) -> Option<usize> {
    let start = line.iter().take(20).position(u8::is_ascii_digit)?;
    let mut word = line[..start].to_ascii_lowercase();
    word.retain(|byte| !b" #".contains(byte));
    let digits = line[start..]
        .iter()
        .take_while(|byte| byte.is_ascii_digit());
    let number = str::from_utf8(&line[start..start + digits.count()]).ok()?;
    let is_marker = MARKERS.iter().any(|marker| marker.as_bytes() == word);
    is_marker.then(|| number.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Excerpt;

    #[test]
    fn the_wrong_part_is_named_only_if_both_texts_divide_alike() {
        let marked = "Case #1:\n1\nCase #2:\n2\n";
        for (answer, output, lines, expected) in [
            ("1\n2\n3\n", "1\n5\n6\n", [2, 2], Some((1, 3))),
            ("1\n\n2\n\n", "1\n5\n", [3, 2], Some((1, 2))),
            // A token too many is found on the answer's next line, and one too few on the output's.
            ("1\n2\n", "1 7\n2\n", [2, 1], Some((0, 2))),
            ("1 7\n2\n", "1\n2\n", [1, 2], Some((0, 2))),
            // The first test printed two lines, or none.
            ("NO\nNO\n", "NO\nYES\nNO\n", [2, 2], None),
            ("NO\nNO\n", "NO\n", [2, 0], None),
            // The difference that is shown is one of spacing, in an earlier line.
            ("1 1\n2\n", "1  1\n3\n", [1, 1], None),
            ("1\n", "2\n", [1, 1], None),
            (
                marked,
                "Case #1:\n1\n1\nCase #2:\n2\n",
                [3, 3],
                Some((0, 2)),
            ),
            (marked, "Case #1:\n1\nCase #2:\n", [4, 0], Some((1, 2))),
            (marked, "Case #0:\n1\nCase #1:\n2\n", [1, 1], None),
        ] {
            let [expected_side, got] = lines.map(|line| Excerpt {
                line,
                ..Excerpt::default()
            });
            let diff = Diff {
                expected: expected_side,
                got,
                layout: false,
            };
            let rules = Comparison::default();
            let part = wrong_part(answer.as_bytes(), output.as_bytes(), &rules, &diff);
            let found = part.map(|part| (part.index, part.count));
            assert_eq!(found, expected, "{answer:?} {output:?}");
        }
    }
}
