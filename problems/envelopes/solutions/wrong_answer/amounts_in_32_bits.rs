//! Keeps amounts in 32 bits.
//! @EXPECTED_SUITES@: sample=AC, edge=WA, large=WA

use std::collections::VecDeque;
use std::io::{self, BufReader, BufWriter, Read, Write};

/// The next number, or `None` at the end of the input.
fn number(bytes: &mut impl Iterator<Item = u8>) -> Option<u64> {
    bytes
        .skip_while(u8::is_ascii_whitespace)
        .take_while(u8::is_ascii_digit)
        .map(|digit| u64::from(digit - b'0'))
        .reduce(|value, digit| value * 10 + digit)
}

fn main() {
    let input = &mut BufReader::new(io::stdin()).bytes().map(Result::unwrap);
    let mut output = BufWriter::new(io::stdout().lock());

    while let Some(n @ 1..) = number(input) {
        let k = number(input).unwrap();
        let mut candidates = VecDeque::new();
        for i in 0..n {
            let amount = number(input).unwrap() as u32;
            while candidates.back().is_some_and(|&(_, last)| last <= amount) {
                candidates.pop_back();
            }
            candidates.push_back((i, amount));
            if candidates[0].0 + k <= i {
                candidates.pop_front();
            }
            if i + 1 >= k {
                let end = if i + 1 < n { ' ' } else { '\n' };
                write!(output, "{}{end}", candidates[0].1).unwrap();
            }
        }
    }
}
