//! Goes through the seeds, leaving out those whose input is not new.

use std::collections::HashSet;
use std::time::Instant;

use super::recipe::Recipe;
use crate::exec::interrupt;

/// The format counts as exhausted after this many seeds in a row with nothing new.
const MAX_STALE: usize = 3000;
/// Failing to make an input takes far longer than making one, so it counts as this many seeds.
const FAILURE_COST: usize = 30;

/// Yields each different input once, with the first seed that gives it.
pub(super) struct RandomInputs<'a> {
    recipe: &'a Recipe,
    seed: u64,
    deadline: Option<Instant>,
    seen: HashSet<blake3::Hash>,
    stale: usize,
}

impl<'a> RandomInputs<'a> {
    pub fn new(recipe: &'a Recipe, seed: u64, deadline: Option<Instant>) -> Self {
        Self {
            recipe,
            seed,
            deadline,
            seen: HashSet::new(),
            stale: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.stale >= MAX_STALE
    }
}

impl Iterator for RandomInputs<'_> {
    type Item = (u64, Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_exhausted() && interrupt::received().is_none() {
            let seed = self.seed;
            self.seed = seed.wrapping_add(1);
            match self.recipe.input(seed) {
                Some(input) if self.seen.insert(blake3::hash(input.as_bytes())) => {
                    self.stale = 0;
                    return Some((seed, input.into_bytes()));
                }
                Some(_) => self.stale += 1,
                None => self.stale += FAILURE_COST,
            }
            if self.deadline.is_some_and(|end| Instant::now() > end) {
                break;
            }
        }
        None
    }
}
