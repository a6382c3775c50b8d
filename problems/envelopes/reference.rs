//! The reference for `envelopes`: keeps the window itself in an ordered set, and
//! looks up its largest member. The input is trusted, and read whole.

use std::collections::BTreeSet;
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).expect("a readable input");
    let mut numbers = text
        .split_whitespace()
        .map(|token| token.parse::<u64>().expect("a number"));

    while let Some(n @ 1..) = numbers.next() {
        let k = numbers.next().expect("k") as usize;
        let amounts: Vec<u64> = numbers.by_ref().take(n as usize).collect();

        let mut window = BTreeSet::new();
        let mut maxima = Vec::new();
        for (i, &amount) in amounts.iter().enumerate() {
            window.insert((amount, i));
            if window.len() == k {
                let (largest, _) = window.last().expect("k is at least 1");
                maxima.push(largest.to_string());
                let oldest = i + 1 - k;
                window.remove(&(amounts[oldest], oldest));
            }
        }
        println!("{}", maxima.join(" "));
    }
}
