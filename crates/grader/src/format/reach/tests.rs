//! Table tests of which bounds are reported.

use super::Reach;
use crate::format::Format;

/// In `inputs`, a comma ends an input and a slash ends a line.
fn missed(notation: &str, inputs: &str) -> Vec<String> {
    let (format, mut reach) = (Format::parse(notation).unwrap(), Reach::default());
    for input in inputs.replace('/', "\n").split(',') {
        reach.add(Reach::of(&format, &format.validate(input).unwrap()));
    }
    reach.missed(&format)
}

#[test]
fn a_missed_bound_is_named_with_the_nearest_value() {
    for (notation, inputs, expected) in [
        (
            "n:1..1e5 / a:0..9*n",
            "1/0,2/9 3",
            "upper bound of n, which is 100000; the nearest is 2",
        ),
        (
            "x:-5..5",
            "5,-3,0",
            "lower bound of x, which is -5; the nearest is -3",
        ),
        (
            "x:0.00..1.00",
            "0,0.5",
            "upper bound of x, which is 1.00; the nearest is 0.50",
        ),
        (
            "n:2..9 k:1..n",
            "2 1,9 5",
            "of k, which is n; the nearest is 1, where the bound is 2",
        ),
        (
            "s:[a-z]{1..5}",
            "a,abc",
            "of the length of s, which is 5; the nearest is 3",
        ),
        (
            "a:1..2*1..4",
            "1,2 2",
            "the number of values of a, which is 4; the nearest is 2",
        ),
        (
            "t:1..2 / (n:1..3)*t sum(n)<7",
            "1/3,2/1/3",
            "of sum(n), which is 6; the nearest is 4",
        ),
        (
            "q:1..1 / (1 x:1..1 | 2 y:1..9)*q",
            "1/1 1",
            "no case has a value for y",
        ),
        (
            "n:2..99 m:1..99 / (u,v:1..n)*m connected",
            "2 1/1 2,2 1/2 1",
            "of n, which is 99",
        ),
    ] {
        let mut found = missed(notation, inputs);
        found.retain(|message| !message.contains("of m,"));
        assert!(
            matches!(&found[..], [only] if only.contains(expected)),
            "{notation}: {found:?}"
        );
    }
}

#[test]
fn a_bound_that_is_reached_or_out_of_reach_is_not_reported() {
    for (notation, inputs) in [
        ("n:1..9 k:1..n", "1 1,9 4"),
        ("n:2..9 l:1..n r:1..n l<r", "2 1 2,9 3 4"),
        ("n:1..9 k:1..n-1", "2 1,9 3"),
        ("x:0..10 x%2==1", "3"),
        ("n:1..99 / a:1..2*n distinct", "1/1,2/1 2"),
        ("n,m:1..100 n*m<=10", "1 10,10 1"),
        ("t:1..99 / (n:1..99)*t sum(n)<=3", "1/3,2/1/1"),
        ("n:1..9 / (s:[a-z]{1..9})*n sum(len(s))<=3", "1/abc,2/a/b"),
        (
            "n:2..3 m:0..99 / (u,v:1..n)*m simple connected",
            "2 1/2 1,3 2/1 2/2 3",
        ),
        ("a:1..2 / b:0..9 among(b,a)", "1/1,2/2"),
        (
            "n:2..2 / (k:0..n a:1..n*k)*n mutual(row,a) a!=row",
            "2/1 2/1 1",
        ),
    ] {
        assert_eq!(missed(notation, inputs), [""; 0], "{notation}");
    }
}
