//! Reads numbers into 16 bits, which are enough only for the two small suites.
//! @EXPECTED_SUITES@: TestA=AC, TestB=AC, TestC=RE, TestD=RE

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text
        .split_whitespace()
        .map(|word| word.parse::<u16>().unwrap());

    while let Some(n) = numbers.next() {
        let k = numbers.next().unwrap();
        let mut pieces = BinaryHeap::new();
        let mut total = 0;
        for size in numbers.by_ref().take(k.into()) {
            pieces.push((size, Reverse(total)));
            total += usize::from(size);
        }

        for _ in k..n {
            let (size, Reverse(start)) = pieces.pop().unwrap();
            let left = size / 2;
            pieces.push((left, Reverse(start)));
            pieces.push((size - left, Reverse(start + usize::from(left))));
        }

        let mut row = pieces.into_vec();
        row.sort_unstable_by_key(|&(_, Reverse(start))| start);
        let sizes: Vec<String> = row.iter().map(|(size, _)| size.to_string()).collect();
        println!("{}", sizes.join(" "));
    }
}
