use std::collections::HashSet;

use crate::format::random::USUAL;
use crate::format::{Data, Format, random};

fn parse(text: &str) -> Format {
    Format::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn assert_reads_back(format: &Format, data: &Data, seed: u64) {
    let input = format.write(data);
    let read = format.validate(&input);
    assert_eq!(read.as_ref(), Ok(data), "{format:#}, seed {seed}:\n{input}");
}

#[test]
fn usual_formats_nearly_always_give_a_valid_input() {
    for text in USUAL {
        let (format, mut made) = (parse(text), 0);
        for seed in 0..60 {
            let size = [1, 2, 3, 5, 10, 40][seed as usize % 6];
            if let Some(data) = format.generate(seed, size) {
                assert_reads_back(&format, &data, seed);
                made += 1;
            }
        }
        assert!(made >= 59, "{text}: {made} of 60");
    }
}

#[test]
fn the_size_sets_the_length() {
    let format = parse("n:2..1e9 / (u:1..n v:1..n)*n-1 tree");
    for (size, longest) in [(1, 2), (5, 6), (1000, 1001)] {
        let lines = |seed| {
            format
                .write(&format.generate(seed, size).unwrap())
                .lines()
                .count()
        };
        assert_eq!((0..12).map(lines).max(), Some(longest));
    }
    let nested = parse("t:1..1e9 / (h:1..1e9 w:1..1e9 / (a:0..1*w)*h)*t");
    for seed in 0..5 {
        assert!(nested.write(&nested.generate(seed, 10_000).unwrap()).len() < 100_000);
    }
}

#[test]
fn a_seed_decides_the_input() {
    let format = parse("n:5..100 / a:1..1e9*n distinct");
    let input = |seed| format.write(&format.generate(seed, 10).unwrap());
    assert!((0..20).all(|seed| input(seed) == input(seed)));
    assert!((0..20).map(input).collect::<HashSet<_>>().len() >= 18);
}

#[test]
fn ties_and_bounds_are_common() {
    let format = parse("a:7..1e18 b:7..1e18");
    let inputs = (0..200).map(|seed| format.write(&format.generate(seed, 3).unwrap()));
    let inputs: Vec<_> = inputs.collect();
    for wanted in ["7 7\n", "1000000000000000000"] {
        let found = inputs.iter().filter(|input| input.contains(wanted));
        assert!(found.count() >= 5, "{wanted}");
    }
}

#[test]
fn an_impossible_or_huge_format_gives_nothing() {
    for text in [
        "n:1e9..1e18 / a:1..9*n",
        "n:1e5..1e6 / (a:1..9*n)*n",
        "n:10..20 / a:1..9*n distinct",
        "a:1..5 b:6..9 a>b",
        "t:1..9 / (q:1..9 / (n:1..9 / a:1..9*n sum(a)==100)*q)*t",
        "n:1e17..1e18 m:1..9 / (u:1..n v:1..n)*m connected",
    ] {
        assert_eq!(parse(text).generate(1, 10), None, "{text}");
    }
}

#[test]
fn whatever_comes_from_a_random_format_is_valid() {
    let mut made = 0;
    for seed in 0..150 {
        let format = random::format(seed);
        let Some(data) = format.generate(seed, 1 + seed as usize % 5) else {
            continue;
        };
        assert_reads_back(&format, &data, seed);
        if let Some(near) = format.generate_until(Some(&data), seed, 3, &|| false) {
            assert_reads_back(&format, &near, seed);
        }
        made += 1;
    }
    assert!(made >= 60, "{made}");
}

#[test]
fn a_long_list_of_distinct_values_may_fill_its_range() {
    for range in ["1..2e4", "1..9e4"] {
        let format = parse(&format!("n:2e4..2e4 / a:{range}*n distinct"));
        for seed in 0..5 {
            let data = format.generate(seed, 2);
            assert_reads_back(&format, &data.expect(range), seed);
        }
    }
}

#[test]
fn the_caller_can_stop_the_work() {
    let format = parse("n:1e6..1e6 / a:1..9*n");
    assert_eq!(format.generate_until(None, 1, 2, &|| true), None);
}
