//! Keeps the dead in the row, so that a round costs O(N) however few are alive.
//! @EXPECTED_SUITES@: sample=AC, edge=AC, large=TLE

use std::io;

/// Plays up to `limit` rounds that keep two or three gladiators in order, and returns how many.
fn skip(row: &mut [i64], limit: i64) -> i64 {
    let (a, b) = (row[0], row[1]);
    let mut rounds = limit.min(b / a - 1);
    if let [_, _, c] = *row {
        let third = |t: i64| {
            let [a, b, c, t] = [a, b, c, t].map(i128::from);
            c - t * b + a * t * (t + 1) / 2
        };
        let mut low = 0;
        while low < rounds {
            let middle = (low + rounds + 1) / 2;
            if third(middle) >= i128::from(b - middle * a) {
                low = middle;
            } else {
                rounds = middle - 1;
            }
        }
        row[2] = third(rounds) as i64;
    }
    row[1] = b - rounds * a;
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
        row.sort_unstable();
        let dead = row.partition_point(|&vitality| vitality == 0);
        match n - dead {
            0 | 1 => break,
            2 | 3 => rounds -= skip(&mut row[dead..], rounds - 1),
            _ => {}
        }
        for i in 1..n {
            row[i] -= row[i - 1];
        }
        rounds -= 1;
    }

    let words: Vec<String> = row.iter().map(i64::to_string).collect();
    println!("{}", words.join(" "));
}
