//! Scans the window whenever its maximum leaves, which falling amounts make O(nk).
//! @EXPECTED_SUITES@: sample=AC, edge=AC, large=TLE, 64-bit-amounts=AC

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
        let mut window = VecDeque::new();
        let (mut largest, mut copies) = (0, 0);
        for i in 0..n {
            let amount = number(input).unwrap();
            window.push_back(amount);
            if amount > largest {
                (largest, copies) = (amount, 0);
            }
            copies += usize::from(amount == largest);
            if i >= k && window.pop_front() == Some(largest) {
                copies -= 1;
            }
            if copies == 0 {
                largest = *window.iter().max().unwrap();
                copies = window.iter().filter(|&&other| other == largest).count();
            }
            if i + 1 >= k {
                let end = if i + 1 < n { ' ' } else { '\n' };
                write!(output, "{largest}{end}").unwrap();
            }
        }
    }
}
