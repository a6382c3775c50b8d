//! The streaming comparer against the contract's rules, written out literally.

use std::io::{self, Read};

use super::{Difference, Kind, PIECE, compare};
use crate::model::{Comparison, Mode, Tolerance, is_space};

#[derive(Debug, PartialEq)]
enum Outcome {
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
    };
    if same_layout {
        Outcome::Same
    } else {
        Outcome::LayoutOnly
    }
}

/// Gives at most so many bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn agrees_with_the_literal_rules_however_the_bytes_arrive() {
    let parts: [&[u8]; 14] = [
        b" ",
        b" ",
        b"\n",
        b"\n",
        b"\r\n",
        b"\r",
        b"\t",
        b"1",
        b"1.0",
        b"0",
        b"a",
        b"A",
        b"\xff",
        b"12345678901234567",
    ];
    let mut seen = [0; 3];
    for seed in 0..20_000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let answer: Vec<&[u8]> = (0..rng.usize(..14))
            .map(|_| parts[rng.usize(..14)])
            .collect();
        let mut output = answer.clone();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..=output.len());
            let end = (at + rng.usize(..2)).min(output.len());
            output.splice(at..end, rng.bool().then(|| parts[rng.usize(..14)]));
        }
        let (answer, output) = (answer.concat(), output.concat());
        let rules = Comparison {
            mode: [Mode::Tokens, Mode::Lines, Mode::Exact][rng.usize(..3)],
            tolerance: Tolerance(rng.bool().then_some(1e-3)),
            ignore_case: rng.bool(),
        };
        let whole = compare(&answer[..], &output[..], &rules).unwrap();
        let pieces = compare(
            Trickle(&answer, rng.usize(1..20)),
            Trickle(&output, rng.usize(1..20)),
            &rules,
        );
        assert_eq!(whole, pieces.unwrap(), "seed {seed}");
        let outcome = match whole.map(|difference| difference.kind) {
            None => Outcome::Same,
            Some(Kind::Layout { alone: true }) => Outcome::LayoutOnly,
            Some(_) => Outcome::Wrong,
        };
        assert_eq!(outcome, literal(&answer, &output, &rules), "seed {seed}");
        seen[outcome as usize] += 1;
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}

#[test]
fn a_token_longer_than_any_buffer_is_compared_to_its_last_byte() {
    let rules = Comparison {
        tolerance: Tolerance(Some(0.5)),
        ..Comparison::default()
    };
    for length in [PIECE, PIECE + 1, 2 * PIECE, 200_000] {
        let answer = vec![b'7'; length];
        let spaced = [b" ", &answer[..], b"\n"].concat();
        assert_eq!(compare(&answer[..], &spaced[..], &rules).unwrap(), None);
        let changed = [&answer[1..], b"8"].concat();
        let longer = [&answer[..], b"7"].concat();
        for (output, agreed) in [
            (&changed[..], length - 1),
            (&answer[1..], length - 1),
            (&longer[..], length),
        ] {
            let kind = Kind::Token {
                agreed: agreed as u64,
            };
            let expected = Difference {
                expected: Some(0),
                got: Some(0),
                kind,
            };
            assert_eq!(
                compare(&answer[..], output, &rules).unwrap(),
                Some(expected)
            );
        }
    }
}
