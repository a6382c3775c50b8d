//! Tests the whole search, with closures in place of a solution and a validator.

use std::collections::BTreeSet;

use super::passes::{self, CheckedBy, Guide, READABLE};
use super::search::Answer;
use crate::format::{Data, Format, infer};

fn shrink(input: &[u8], has_validator: bool, ask: &mut dyn FnMut(&[u8]) -> Answer) -> Vec<u8> {
    let guide = Guide {
        formats: str::from_utf8(input).map_or(Vec::new(), |input| infer(&[input], &[])),
        known: Vec::new(),
        checked_by: if has_validator {
            CheckedBy::Validator
        } else {
            CheckedBy::Nothing
        },
    };
    passes::shrink(input, &guide, ask)
}

fn shrunk(input: &str, has_validator: bool, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut ask = |candidate: &[u8]| match fails(str::from_utf8(candidate).unwrap()) {
        true => Answer::Fails,
        false => Answer::DoesNotFail,
    };
    String::from_utf8(shrink(input.as_bytes(), has_validator, &mut ask)).unwrap()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().flat_map(str::parse).collect()
}

#[test]
fn with_no_validator_counts_stay_true_and_values_above_their_floor() {
    let input = "6 4\r\n50 70 90 60 80 55\r\n3 2\r\n65 75 85\r\n0 0\r\n";
    let small = shrunk(input, false, |candidate| {
        let lines: Vec<_> = candidate.lines().map(numbers).collect();
        assert_eq!(lines.last().unwrap(), &[0, 0]);
        for case in lines.chunks_exact(2) {
            assert_eq!(case[0][0], case[1].len() as i64);
            assert!((1..=case[0][0]).contains(&case[0][1]));
            assert!(case[1].iter().all(|&value| value >= 50));
        }
        true
    });
    assert_eq!(small, "2 1\r\n50 51\r\n0 0\r\n");
}

#[test]
fn a_tree_stays_a_tree() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = (2..=60).map(|child| format!("{child} {}\n", rng.usize(1..child)));
    let input = format!("60\n{}", edges.collect::<String>());
    let small = shrunk(&input, false, |candidate| {
        let numbers = numbers(candidate);
        let mut groups: Vec<i64> = (1..=numbers[0]).collect();
        for edge in numbers[1..].chunks(2) {
            let [a, b] = [edge[0], edge[1]].map(|end| groups[end as usize - 1]);
            assert_ne!(a, b, "{candidate}");
            let joined = groups.iter_mut().filter(|group| **group == a);
            joined.for_each(|group| *group = b);
        }
        assert!(groups.iter().all(|&group| group == groups[0]));
        numbers[0] >= 3
    });
    assert_eq!(numbers(&small).len(), 5);
}

#[test]
fn each_structure_shrinks_with_no_validator() {
    for (input, mark, small) in [
        ("3 4\n....\n..#.\n....\n", "#", "1 1\n#\n"),
        ("8\nabcdefgh\n", "de", "2\nde\n"),
        ("abcdefgh", "de", "de\n"),
        ("5\n30 40 50 60 70\nx y z y x\n", "z", "1\n30\nz\n"),
        ("6\n1 1 2 2 5\n", "\n", "2\n1\n"),
        ("6\n2 0 2 3 3 5\n", "\n", "1\n0\n"),
        ("3\n2\n50 60\n1\n70\n2\n80 90\n", "80", "1\n1\n80\n"),
        ("5 3\na b c d e\n1 4\n2 5\n3 3\n", "d", "2 1\nd e\n1 1\n"),
    ] {
        assert_eq!(shrunk(input, false, |text| text.contains(mark)), small);
    }
}

/// The input is generated, and the format is inferred from it alone. Every candidate must follow the real format.
#[test]
fn every_candidate_is_valid_in_formats_that_contests_have() {
    for notation in [
        "n:1..60 / a:1..1e9*2n",
        "n:1..60 / a:1..1e9*n sorted distinct",
        "n:2..60 / a:1..n*n a!=i",
        "n:2..60 / p:1..i*n-1",
        "n:1..30 / (a:100..999*row)*n",
        "n:2..40 m:1..90 / (u:1..n v:1..n w:1..1e9)*m simple connected",
        "n:2..60 / (k:1..n a:1..n*k)*n mutual(row,a) tree(row,a)",
        "h:1..30 w:1..30 / (s:[.#S]{w})*h count(s,\"S\")==1",
        "n:1..60 q:1..70 / a:1..1e9*n / (1 x:1..n | 2 l:1..n r:l..n)*q",
        "t:1..20 / (n:1..20 / s:[ab]{n})*t",
    ] {
        let format = Format::parse(notation).unwrap();
        // An input whose every field has many values, as in a large random test.
        let variety = |data: &Data| {
            let sizes = format
                .fields()
                .map(|field| BTreeSet::from_iter(&data[field]).len());
            sizes.map(|size| size.min(15)).product::<usize>()
        };
        let inputs = (0..60).filter_map(|seed| format.generate(seed, 60));
        let input = format.write(&inputs.max_by_key(variety).unwrap());
        let small = shrunk(&input, false, |candidate| {
            assert_eq!(
                format.validate(candidate).err(),
                None,
                "{notation}\n{candidate}"
            );
            true
        });
        assert!(
            small.split_whitespace().count() <= 10,
            "{notation}\n{small}"
        );
    }
}

#[test]
fn with_no_validator_values_of_different_lists_stay_different() {
    let small = shrunk("4 3\n10 40 70 20\n30 50 9\n", false, |candidate| {
        let values = numbers(candidate).split_off(2);
        assert_eq!(
            BTreeSet::from_iter(&values).len(),
            values.len(),
            "{candidate}"
        );
        values.len() >= 4
    });
    assert_eq!(numbers(&small).len(), 6);
}

#[test]
fn a_bug_that_no_cut_keeps_is_found_by_chance() {
    // Only an exact sum fails, and the input has it only as a whole.
    let fails = |text: &str| {
        let numbers = numbers(text);
        let is_valid = numbers.len() > 1 && numbers[0] as usize == numbers.len() - 1;
        is_valid
            && numbers[1..].iter().all(|&value| value > 0)
            && numbers[1..].iter().sum::<i64>() % 37 == 0
    };
    let input = format!("30\n{}8\n", "1 ".repeat(29));
    assert!(numbers(&shrunk(&input, true, fails)).len() <= READABLE);
}

#[test]
fn a_permutation_stays_one() {
    let small = shrunk("7\n3 7 1 6 2 5 4\n", false, |candidate| {
        let mut values = numbers(candidate).split_off(1);
        let fails = !values.is_sorted();
        values.sort_unstable();
        assert!(values.iter().copied().eq(1..=values.len() as i64));
        fails
    });
    assert_eq!(small, "2\n2 1\n");
}

#[test]
fn numbers_of_every_kind_get_small() {
    let lowered = |input, fails: fn(f64) -> bool| {
        shrunk(input, true, |text| text.trim().parse().is_ok_and(fails))
    };
    assert_eq!(
        lowered("18446744073709551615\n", |x| x > 4294967295.0),
        "4294967296\n"
    );
    assert_eq!(lowered("-98765\n", |x| x < -6.0), "-7\n");
    assert_eq!(lowered("123.456\n", |x| x.fract() > 0.0), "0.001\n");
}

#[test]
fn any_bytes_keep_the_contract() {
    let pieces: [&[u8]; 16] = [
        b"0 ",
        b"1 ",
        b"2 ",
        b"3 ",
        b"1\n",
        b"2\n",
        b"3\n",
        b"4\n",
        b"0\n",
        b"-1 ",
        b"\r\n",
        b"ab",
        b"\xff",
        b".5",
        b"4294967295 ",
        b"18446744073709551615\n",
    ];
    for seed in 0..120 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let variety = rng.usize(5..=pieces.len());
        let input: Vec<u8> = (0..rng.usize(..14))
            .flat_map(|_| pieces[rng.usize(..variety)].to_vec())
            .collect();
        let run = || {
            let mut rng = rng.clone();
            let (mut asked, mut best, mut stopped) = (BTreeSet::new(), input.clone(), false);
            let small = shrink(&input, seed % 3 > 0, &mut |candidate| {
                assert!(!stopped && asked.insert(candidate.to_vec()), "seed {seed}");
                match rng.u8(..100) {
                    0 => stopped = true,
                    1..15 => best = candidate.to_vec(),
                    _ => return Answer::DoesNotFail,
                }
                if stopped { Answer::Stop } else { Answer::Fails }
            });
            assert_eq!(small, best, "seed {seed}");
            asked
        };
        assert_eq!(run(), run(), "seed {seed}");
    }
}
