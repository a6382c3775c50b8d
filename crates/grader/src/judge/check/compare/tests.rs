//! Tests the streaming comparison against the literal rules.

use super::{Difference, Kind, PIECE_SIZE, compare, oracle};
use crate::model::{Comparison, Mode, Tolerance};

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
        let answer: Vec<&[u8]> = (0..rng.usize(..30))
            .map(|_| parts[rng.usize(..14)])
            .collect();
        let mut output = answer.clone();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..=output.len());
            let end = (at + rng.usize(..2)).min(output.len());
            output.splice(at..end, rng.bool().then(|| parts[rng.usize(..14)]));
        }
        let (answer, output) = (answer.concat(), output.concat());
        let rules = Comparison {
            mode: [Mode::Tokens, Mode::Lines, Mode::Exact][rng.usize(..3)],
            tolerance: Tolerance(rng.bool().then_some(1e-3)),
            ignore_case: rng.bool(),
            kattis: None,
        };
        let outcome = oracle::check(
            &answer,
            &output,
            &rules,
            [rng.usize(1..20), rng.usize(1..20)].map(|size| size << (seed % 3)),
        );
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
    for length in [PIECE_SIZE, PIECE_SIZE + 1, 2 * PIECE_SIZE, 200_000] {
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
