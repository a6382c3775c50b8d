//! Plays the rounds of a tournament.

use crate::skip::skip;

/// The row as it stands after `rounds` rounds, of which there must be at least one.
pub fn play(mut row: Vec<u64>, rounds: u64) -> Vec<u64> {
    let gladiators = row.len();
    row.sort_unstable();
    remove_dead(&mut row);

    // The last round is played separately, because its row is printed unsorted and with
    // the dead.
    let mut rounds_left = rounds - 1;
    let mut scratch = Vec::new();
    while rounds_left > 0 && row.len() > 1 {
        rounds_left -= skip(&mut row, rounds_left - 1) + 1;
        fight(&mut row);
        sort_after_fight(&mut row, &mut scratch);
        remove_dead(&mut row);
    }
    fight(&mut row);

    let mut shown = vec![0; gladiators - row.len()];
    shown.append(&mut row);
    shown
}

/// Plays one round on a sorted row. No vitality goes below zero, because the gladiator
/// before started with no more than this one.
fn fight(row: &mut [u64]) {
    let mut before = 0;
    for vitality in row {
        *vitality -= before;
        before = *vitality;
    }
}

/// Sorts a row that has just fought, by merging its even and odd places.
///
/// Both are in order already: a round turns `old` into `new` with
/// `new[i] - new[i - 2] = old[i] - old[i - 1]`, and `old` was sorted.
fn sort_after_fight(row: &mut [u64], scratch: &mut Vec<u64>) {
    scratch.clear();
    scratch.extend_from_slice(row);
    // An end marker for each half, larger than any vitality.
    scratch.extend([u64::MAX; 2]);
    let (mut even, mut odd) = (0, 1);
    for place in row {
        let even_first = scratch[even] <= scratch[odd];
        *place = scratch[even].min(scratch[odd]);
        even += 2 * usize::from(even_first);
        odd += 2 * usize::from(!even_first);
    }
}

fn remove_dead(sorted: &mut Vec<u64>) {
    let dead = sorted.iter().take_while(|&&vitality| vitality == 0).count();
    sorted.drain(..dead);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays the rounds exactly as the statement describes them.
    fn literal_round(row: &mut [u64]) {
        row.sort();
        for i in 1..row.len() {
            row[i] -= row[i - 1];
        }
    }

    /// Compares the solution with the literal simulation, for every `K` up to `rounds`.
    fn assert_agrees(start: &[u64], rounds: u64, context: &str) {
        let mut row = start.to_vec();
        for k in 1..=rounds {
            literal_round(&mut row);
            assert_eq!(
                play(start.to_vec(), k),
                row,
                "{context}: K = {k}, {start:?}"
            );
        }
    }

    #[test]
    fn agrees_with_the_statement_on_every_small_trio() {
        for a in 0..=6 {
            for b in a..=20 {
                for c in b..=60 {
                    assert_agrees(&[a, b, c], 15, "exhaustive");
                }
            }
        }
    }

    #[test]
    fn agrees_with_the_statement_on_random_rows() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let largest = rng.choice([3, 1_000, 10u64.pow(18)]).unwrap();
            let spread = rng.choice([0, largest.ilog2()]).unwrap();
            let row: Vec<u64> = (0..rng.usize(2..=20))
                .map(|_| rng.u64(..=largest) >> rng.u32(..=spread))
                .collect();
            assert_agrees(&row, 60, &format!("seed {seed}"));
        }
    }

    #[test]
    fn agrees_with_the_statement_through_long_skips() {
        for seed in 0..150 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut row = vec![rng.u64(1..=10u64.pow(12)) >> rng.u32(..40)];
            for i in 0..rng.usize(1..=3) {
                row.push(rng.u64(row[i]..=row[i] * 100));
            }
            assert_agrees(&row, 250, &format!("seed {seed}"));
        }
    }
}
