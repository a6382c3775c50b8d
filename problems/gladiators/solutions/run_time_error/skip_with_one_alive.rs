//! Does not stop when fewer than two are alive, and skips with a gladiator who is not there.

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
        row.retain(|&vitality| vitality > 0);
        row.sort_unstable();
        if row.len() <= 3 {
            rounds -= skip(&mut row, rounds - 1);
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
