//! The comparison rules written out literally, for the property test and the fuzzer.

use std::io::{self, Read};

use super::{Kind, compare};
use crate::model::{Comparison, Mode, is_space};

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Same,
    LayoutOnly,
    Wrong,
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
        .collect()
}

fn tokens_per_line(text: &[u8]) -> Vec<usize> {
    let mut counts: Vec<usize> = text
        .split(|&byte| byte == b'\n')
        .map(|line| tokens(line).len())
        .collect();
    while counts.pop_if(|count| *count == 0).is_some() {}
    counts
}

/// The text with CRLF as LF, and each token as one `x`.
fn skeleton(text: &[u8]) -> Vec<u8> {
    let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
    let mut bytes: Vec<u8> = kept
        .map(|at| if is_space(text[at]) { text[at] } else { b'x' })
        .collect();
    bytes.dedup_by(|a, b| *a == b'x' && *b == b'x');
    bytes
}

fn literal(answer: &[u8], output: &[u8], rules: &Comparison) -> Outcome {
    let (expected, got) = (tokens(answer), tokens(output));
    if expected.len() != got.len() || !expected.iter().zip(got).all(|(e, g)| rules.accepts(e, g)) {
        return Outcome::Wrong;
    }
    let same_layout = match rules.mode {
        Mode::Tokens => true,
        Mode::Lines => tokens_per_line(answer) == tokens_per_line(output),
        Mode::Exact => skeleton(answer) == skeleton(output),
        Mode::Unordered => unreachable!("another comparer has this mode"),
    };
    if same_layout {
        Outcome::Same
    } else {
        Outcome::LayoutOnly
    }
}

/// Yields its bytes in reads of at most the given size, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let max_bytes = self.1.min(buffer.len());
        self.0.read(&mut buffer[..max_bytes])
    }
}

/// Panics unless the comparer agrees with the literal rules, both on whole
/// texts and when they arrive in reads of the sizes in `pieces`.
pub fn check(answer: &[u8], output: &[u8], rules: &Comparison, pieces: [usize; 2]) -> Outcome {
    let case = (
        answer.escape_ascii().to_string(),
        output.escape_ascii().to_string(),
        rules,
    );
    let whole = compare(answer, output, rules).unwrap();
    let trickled = compare(
        Trickle(answer, pieces[0]),
        Trickle(output, pieces[1]),
        rules,
    );
    assert_eq!(whole, trickled.unwrap(), "{case:?} {pieces:?}");
    let outcome = match whole.map(|difference| difference.kind) {
        None => Outcome::Same,
        Some(Kind::Layout { alone: true }) => Outcome::LayoutOnly,
        Some(_) => Outcome::Wrong,
    };
    assert_eq!(outcome, literal(answer, output, rules), "{case:?}");
    outcome
}
