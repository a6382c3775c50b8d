//! Cuts the rightmost of the largest pieces, not the leftmost.

use std::collections::BinaryHeap;
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text
        .split_whitespace()
        .map(|word| word.parse::<usize>().unwrap());

    while let Some(n) = numbers.next() {
        let k = numbers.next().unwrap();
        let mut pieces = BinaryHeap::new();
        let mut total = 0;
        for size in numbers.by_ref().take(k) {
            pieces.push((size, total));
            total += size;
        }

        for _ in k..n {
            let (size, start) = pieces.pop().unwrap();
            let left = size / 2;
            pieces.push((left, start));
            pieces.push((size - left, start + left));
        }

        let mut row = pieces.into_vec();
        row.sort_unstable_by_key(|&(_, start)| start);
        let sizes: Vec<String> = row.iter().map(|(size, _)| size.to_string()).collect();
        println!("{}", sizes.join(" "));
    }
}
