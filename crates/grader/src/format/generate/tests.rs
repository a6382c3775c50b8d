use std::collections::HashSet;

use crate::format::{Data, Format, random};

/// Formats that contests often have.
const USUAL: &[&str] = &[
    "a:-1e18..1e18 b:1..1e18 x:-1.50..0.25 op:add|del",
    "n:1..1e5 k:1..n / a:1..1e9*n",
    "k:1..1e9 n:1..1e9 k<=n / a:1..9*n",
    "n:1..1e5 / a:1..1e9*n distinct sorted",
    "n:1..1e5 / a:1..n*n distinct",
    "n:1..1e5 / a:1..5*n distinct descending",
    "t:1..1e4 / (n:2..1e5 / p:1..n*n permutation p!=i)*t sum(n)<=2e5",
    "t:1..100 / (n:1..1e5 / a:0..1*n)*t sum(n)<=30",
    "n:1..1e5 m:1..1e9 / a:1..1e9*n sum(a)==m",
    "n:1..50 / a:1..100*n sum(a)==100",
    "n:1..1e5 / a:1..1e9*n max(a)==77 min(a)<=50",
    "n:1..1e5 m:1..1e5 / (k:1..1e5 a:1..9*k)*n sum(k)==m",
    "n:2..1e5 q:1..1e5 / (l:1..n r:1..n)*q l<r",
    "n:1..1e5 / (l:1..1e9 r:l..1e9)*n sorted(l)",
    "n:1..1e5 / (x:1..9 y:1..9)*n distinct(x,y)",
    "n:1..1e5 / (u:1..n v:1..n w:1..9)*n-1 tree",
    "n:2..1e5 / (u:0..n-1 v:0..n-1)*n-1 tree u<v",
    "n:2..1e5 / p:1..n*n-1 tree(i+1,p,1..n)",
    "n:1..1e5 m:0..2e5 / (u:1..n v:1..n)*m simple connected",
    "n:1..1e5 m:1..2e5 / (u:1..n v:1..n)*m acyclic simple",
    "n:1..1e5 / (k:0..n a:1..n*k distinct)*n mutual(row,a) connected(row,a) a!=i(k)",
    "n:1..1e5 / (k:0..n a:1..n*k sorted)*n mutual(row,a) tree(row,a)",
    "n:1..9 q:1..1e5 / (1 x:1..n y:1..9 | 2 l:1..n r:l..n | \"pop\")*q",
    "h:3..1000 w:4..1000 / (s:[#.ST]{w})*h border(s,\"#\") count(s,\"S\")==1 count(s,\"T\")==1",
    "n:1..500 / (a:0..9*n)*n symmetric",
    "n:1..1e5 / s:[()]{2n} count(s,\"(\")==n first(s,\"(\")",
    "n:1..1000 / (s:[a-z]{1..10})*n distinct sorted",
    "(a:0..9 b:0..9)*1..1e5 / 0 0",
];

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
        if let Some(near) = format.generate_near(&data, seed, 3) {
            assert_reads_back(&format, &near, seed);
        }
        made += 1;
    }
    assert!(made >= 60, "{made}");
}
