//! The reference for `gladiators`: sorts and fights round by round, as the
//! statement does. With two or three alive, it leaps over stretches of rounds that
//! leave them in the same order. The input is trusted.

use std::io;

/// The two or three `living` after `t` rounds without sorting, if they are still in
/// order then. If so, they were in order after every round: the second only falls, and
/// while he is not below the first, the third falls at least as fast.
fn leap(living: &[i128], t: i128) -> Option<Vec<i128>> {
    let mut after = living.to_vec();
    after[1] -= t * living[0];
    if after[1] < after[0] {
        return None;
    }
    if living.len() == 3 {
        // The third loses each new vitality of the second: an arithmetic series.
        let (first_loss, last_loss) = (living[1] - living[0], after[1]);
        after[2] -= (first_loss + last_loss) * t / 2;
    }
    after.is_sorted().then_some(after)
}

fn main() {
    let text = io::read_to_string(io::stdin()).expect("a readable input");
    let mut numbers = text
        .split_whitespace()
        .map(|token| token.parse::<i128>().expect("a number"));
    let n = numbers.next().expect("N") as usize;
    let mut rounds = numbers.next().expect("K");
    let mut row: Vec<i128> = numbers.collect();

    while rounds > 0 {
        // The dead would sort to the front, where they are printed.
        row.retain(|&vitality| vitality > 0);
        row.sort();
        if row.len() < 2 {
            break;
        }
        if row.len() <= 3 {
            let mut t = 1;
            while t < rounds {
                let Some(after) = leap(&row, t) else { break };
                row = after;
                rounds -= t;
                t *= 2;
            }
        }
        for i in 1..row.len() {
            row[i] -= row[i - 1];
        }
        rounds -= 1;
    }

    let mut words = vec!["0".to_string(); n - row.len()];
    words.extend(row.iter().map(i128::to_string));
    println!("{}", words.join(" "));
}
