//! The reference for `turron`: makes the cuts one by one, as the statement does.
//!
//! A piece is known by its size and by the total size to its left. An ordered
//! set finds the next one to cut. The input is trusted.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).expect("a readable input");
    let mut numbers = text
        .split_whitespace()
        .map(|token| token.parse::<usize>().expect("a number"));

    while let Some(n) = numbers.next() {
        let k = numbers.next().expect("k");
        let mut pieces = BTreeSet::new();
        let mut total = 0;
        for size in numbers.by_ref().take(k) {
            pieces.insert((Reverse(size), total));
            total += size;
        }

        for _ in k..n {
            let (Reverse(size), start) = pieces.pop_first().expect("a piece");
            let left = size / 2;
            pieces.insert((Reverse(left), start));
            pieces.insert((Reverse(size - left), start + left));
        }

        let mut row = Vec::from_iter(pieces);
        row.sort_by_key(|&(_, start)| start);
        let sizes: Vec<String> = row
            .iter()
            .map(|(Reverse(size), _)| size.to_string())
            .collect();
        println!("{}", sizes.join(" "));
    }
}
