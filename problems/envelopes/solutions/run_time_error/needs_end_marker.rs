//! Counts on `0 0` to end the input.
//! @EXPECTED_SUITES@: sample=AC, edge=RE, large=AC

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

    while let (n @ 1.., k) = (number(input).unwrap(), number(input).unwrap()) {
        let mut candidates = VecDeque::new();
        for i in 0..n {
            let amount = number(input).unwrap();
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
