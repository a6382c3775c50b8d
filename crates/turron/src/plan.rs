//! Which pieces get cut, and the row that this leaves.

use crate::tally::Tally;

/// Cut every piece larger than `size`, and the leftmost `ties` of exactly `size`.
pub struct Plan {
    size: u32,
    ties: u32,
}

impl Plan {
    /// Plans `cuts` cuts. The bars must be long enough to take them.
    ///
    /// Equal pieces are cut together, from the largest size down.
    pub fn new(bars: &[u32], mut cuts: u32) -> Self {
        let mut pieces = Tally::new(bars.len() + cuts as usize);
        for &bar in bars {
            pieces.add(bar, 1);
        }
        loop {
            let (size, count) = pieces.pop_largest().expect("a cut leaves pieces");
            if count >= cuts {
                return Self { size, ties: cuts };
            }
            cuts -= count;
            pieces.add(size / 2, count);
            pieces.add(size.div_ceil(2), count);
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
        if piece == self.size && self.ties > 0 {
            self.ties -= 1;
            return true;
        }
        piece > self.size
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes the cuts exactly as the statement describes them.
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
