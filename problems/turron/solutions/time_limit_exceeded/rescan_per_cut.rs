//! Scans the whole row for every cut, which is O(n²).
//! @EXPECTED_SUITES@: TestA=AC, TestB=AC, TestD=TLE

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text
        .split_whitespace()
        .map(|word| word.parse::<usize>().unwrap());

    while let Some(n) = numbers.next() {
        let k = numbers.next().unwrap();
        let mut row: Vec<usize> = numbers.by_ref().take(k).collect();

        for _ in k..n {
            let largest = *row.iter().max().unwrap();
            let place = row.iter().position(|&size| size == largest).unwrap();
            row[place] = largest.div_ceil(2);
            row.insert(place, largest / 2);
        }

        let sizes: Vec<String> = row.iter().map(usize::to_string).collect();
        println!("{}", sizes.join(" "));
    }
}
