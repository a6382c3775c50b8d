//! Which pieces get cut, and the row that this leaves.

use std::collections::VecDeque;

/// Cut every piece larger than `size`, and the leftmost `ties` of exactly `size`.
pub struct Plan {
    size: u32,
    ties: u32,
}

impl Plan {
    /// Plans `cuts` cuts. The bars must be long enough to take them.
    ///
    /// Equal pieces are cut together, from the largest size down. That makes
    /// halves in falling order too, so a plain queue keeps them sorted.
    pub fn new(bars: &[u32], mut cuts: u32) -> Self {
        let mut bars = within_reach(bars, cuts as usize);
        let mut halves = Halves::default();
        loop {
            let size = halves.largest().max(bars.last().copied().unwrap_or(0));
            let mut count = halves.take(size);
            while bars.pop_if(|bar| *bar == size).is_some() {
                count += 1;
            }
            if count >= cuts {
                return Self { size, ties: cuts };
            }
            cuts -= count;
            halves.add(size.div_ceil(2), count);
            halves.add(size / 2, count);
        }
    }

    /// Cuts the bars, and hands the pieces to `serve` from left to right.
    pub fn cut<E>(
        mut self,
        bars: &[u32],
        mut serve: impl FnMut(u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut right_halves = Vec::new();
        for &bar in bars {
            let mut next = Some(bar);
            while let Some(mut piece) = next {
                while self.claims(piece) {
                    right_halves.push(piece.div_ceil(2));
                    piece /= 2;
                }
                serve(piece)?;
                next = right_halves.pop();
            }
        }
        Ok(())
    }

    /// Whether the next piece from the left gets cut. A tie uses up one of `ties`.
    fn claims(&mut self, piece: u32) -> bool {
        let tie = piece == self.size && self.ties > 0;
        self.ties -= u32::from(tie);
        tie || piece > self.size
    }
}

/// The largest bars in rising order: at least one, and all that `cuts` cuts could
/// reach. Sorting is the main cost of a plan, so it pays to leave out the rest.
fn within_reach(bars: &[u32], cuts: usize) -> Vec<u32> {
    // A piece that gets cut is the largest, so it is not below the final average.
    let average = bars.iter().sum::<u32>() / (bars.len() + cuts) as u32;
    let large = bars.iter().filter(|&&bar| bar >= average).count();
    let spared = bars.len() - cuts.clamp(1, large);

    let mut bars = bars.to_vec();
    bars.select_nth_unstable(spared);
    bars.drain(..spared);
    bars.sort_unstable();
    bars
}

/// The halves not yet cut, as `(size, count)` in strictly falling order of size.
#[derive(Default)]
struct Halves(VecDeque<(u32, u32)>);

impl Halves {
    fn largest(&self) -> u32 {
        self.0.front().map_or(0, |&(size, _)| size)
    }

    /// Removes and counts the halves of `size`. There must be none larger.
    fn take(&mut self, size: u32) -> u32 {
        let taken = self.0.pop_front_if(|(largest, _)| *largest == size);
        taken.map_or(0, |(_, count)| count)
    }

    /// Adds `count` halves of `size`. There must be none smaller.
    fn add(&mut self, size: u32, count: u32) {
        match self.0.back_mut() {
            Some((smallest, total)) if *smallest == size => *total += count,
            _ => self.0.push_back((size, count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The statement, word for word.
    fn literal_cut(row: &mut Vec<u32>) {
        let largest = *row.iter().max().unwrap();
        let leftmost = row.iter().position(|&piece| piece == largest).unwrap();
        row[leftmost] = largest / 2;
        row.insert(leftmost + 1, largest - largest / 2);
    }

    #[test]
    fn agrees_with_the_statement_after_every_cut() {
        for seed in 0..600 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let largest = rng.choice([1, 4, 12, 100, 50_000_000]).unwrap();
            let spread = rng.u32(..4);
            let bars: Vec<u32> = (0..rng.usize(1..=20))
                .map(|_| (rng.u32(1..=largest) >> rng.u32(..=spread)).max(1))
                .collect();
            let possible_cuts = bars.iter().map(|bar| bar - 1).sum::<u32>();

            let mut row = bars.clone();
            for cuts in 0..=possible_cuts.min(70) {
                let mut pieces = Vec::new();
                let Ok(()) = Plan::new(&bars, cuts).cut(&bars, |piece| {
                    pieces.push(piece);
                    Ok::<_, std::convert::Infallible>(())
                });
                assert_eq!(pieces, row, "seed {seed}: {cuts} cuts of {bars:?}");
                literal_cut(&mut row);
            }
        }
    }
}
