//! Pieces counted by size, whatever their position.

use std::collections::BTreeMap;

/// How many pieces there are of each size: small sizes in a table, and the few
/// beyond it in an ordered map.
pub struct Tally {
    small: Vec<u32>,
    large: BTreeMap<u32, u32>,
}

impl Tally {
    /// An empty tally, with a table for the sizes up to `largest_small`.
    pub fn new(largest_small: usize) -> Self {
        Self {
            small: vec![0; largest_small + 1],
            large: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn add(&mut self, size: u32, count: u32) {
        match self.small.get_mut(size as usize) {
            Some(total) => *total += count,
            None => self.add_large(size, count),
        }
    }

    /// This is a separate function so that `add` is small enough to be inlined.
    #[inline(never)]
    fn add_large(&mut self, size: u32, count: u32) {
        *self.large.entry(size).or_default() += count;
    }

    /// Removes the largest pieces, and returns their size and count.
    pub fn pop_largest(&mut self) -> Option<(u32, u32)> {
        self.large.pop_last().or_else(|| {
            let size = self.small.iter().rposition(|&count| count > 0)?;
            let count = self.small[size];
            self.small.truncate(size);
            Some((size as u32, count))
        })
    }
}
