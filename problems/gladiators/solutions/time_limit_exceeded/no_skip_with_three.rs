//! Skips rounds only with two alive, though three can last a billion rounds.
//! @EXPECTED_SUITES@: sample=AC, edge=TLE

use std::io;

/// Plays up to `limit` rounds that keep two gladiators in order, and returns how many.
fn skip(row: &mut [i64], limit: i64) -> i64 {
    let rounds = limit.min(row[1] / row[0] - 1);
    row[1] -= rounds * row[0];
    rounds
}

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text
        .split_whitespace()
        .map(|word| word.parse::<i64>().unwrap());
    let n = numbers.next().unwrap() as usize;
    let mut rounds = numbers.next().unwrap();
    let mut row: Vec<i64> = numbers.collect();

    while rounds > 0 {
        row.retain(|&vitality| vitality > 0);
        row.sort_unstable();
        match row.len() {
            0 | 1 => break,
            2 => rounds -= skip(&mut row, rounds - 1),
            _ => {}
        }
        for i in 1..row.len() {
            row[i] -= row[i - 1];
        }
        rounds -= 1;
    }

    let mut words = vec!["0".to_string(); n - row.len()];
    words.extend(row.iter().map(i64::to_string));
    println!("{}", words.join(" "));
}
