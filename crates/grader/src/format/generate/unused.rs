//! Draws distinct values without replacement. When most of a range is taken, random draws would
//! need many tries to hit a value that is left.

use std::collections::HashSet;

use fastrand::Rng;

/// From this many rows on, a list of distinct values cannot afford many tries for each.
pub(super) const LONG_LIST: usize = 64;

/// Values that no row had when they were collected, in a random order. A row may have taken one
/// since, so each is only a candidate.
#[derive(Default)]
pub(super) struct Unused(Vec<i64>);

impl Unused {
    /// Whether `taken` values fill so much of the range that the rest should be collected.
    pub fn is_tight((low, high): (i64, i64), taken: usize) -> bool {
        taken >= LONG_LIST && high.abs_diff(low) / 4 < taken as u64
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn refill(
        &mut self,
        (low, high): (i64, i64),
        taken: impl Iterator<Item = i64>,
        rng: &mut Rng,
    ) {
        let taken: HashSet<_> = taken.collect();
        self.0 = Vec::from_iter((low..=high).filter(|value| !taken.contains(value)));
        rng.shuffle(&mut self.0);
    }

    pub fn take(&mut self) -> Option<i64> {
        self.0.pop()
    }
}
