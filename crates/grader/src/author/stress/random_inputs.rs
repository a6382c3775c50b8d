//! Goes through the seeds, leaving out those whose input is not new.

use std::collections::HashSet;
use std::time::Instant;

use super::budget::{Budget, has_passed};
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
    budget: Budget,
    /// The first input gets some time, however small the budget is.
    deadline: Option<Instant>,
    seen: HashSet<blake3::Hash>,
    stale: usize,
}

impl<'a> RandomInputs<'a> {
    pub fn new(recipe: &'a Recipe, seed: u64, budget: Budget) -> Self {
        Self {
            recipe,
            seed,
            budget,
            deadline: budget.cutoff(),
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
        let deadline = self.deadline;
        let is_stopped = || interrupt::received().is_some() || has_passed(deadline);
        while !self.is_exhausted() && !is_stopped() {
            let seed = self.seed;
            self.seed = seed.wrapping_add(1);
            match self.recipe.input(seed, &is_stopped) {
                Some(input) if self.seen.insert(blake3::hash(input.as_bytes())) => {
                    (self.stale, self.deadline) = (0, self.budget.end());
                    return Some((seed, input.into_bytes()));
                }
                Some(_) => self.stale += 1,
                None if is_stopped() => {}
                None => self.stale += FAILURE_COST,
            }
        }
        None
    }
}
