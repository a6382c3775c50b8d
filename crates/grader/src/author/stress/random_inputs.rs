//! The input that each seed stands for, when inputs are made from a format. Low seeds give the
//! smallest inputs, and those that are the most surely valid.

use std::collections::HashSet;
use std::time::Instant;

use fastrand::Rng;

use crate::exec::interrupt;
use crate::format::{Format, Widening};

const MAX_SIZE: u64 = 200_000;
/// The format counts as exhausted after this many seeds in a row with nothing new.
const MAX_STALE: usize = 3000;
/// Failing to make an input takes far longer than making one, so it counts as this many seeds.
const FAILURE_COST: usize = 30;

/// How far an input may depart from the format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freedom {
    /// The user wrote the format.
    None,
    /// It was inferred, so it has only the ranges that were seen.
    Careful,
    /// It was inferred, and a validator decides.
    Bold,
}

/// Yields each different input once, with the first seed that gives it.
pub(super) struct RandomInputs<'a> {
    format: &'a Format,
    freedom: Freedom,
    seed: u64,
    deadline: Option<Instant>,
    seen: HashSet<blake3::Hash>,
    stale: usize,
}

impl<'a> RandomInputs<'a> {
    pub fn new(format: &'a Format, freedom: Freedom, seed: u64, deadline: Option<Instant>) -> Self {
        Self {
            format,
            freedom,
            seed,
            deadline,
            seen: HashSet::new(),
            stale: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.stale >= MAX_STALE
    }

    fn input(&self, seed: u64) -> Option<String> {
        let mut rng = Rng::with_seed(seed).fork();
        let size = size(seed, &mut rng);
        let widened = widening(self.freedom, seed, &mut rng)
            .map(|widening| self.format.widened(widening, &mut rng));
        let format = widened.as_ref().unwrap_or(self.format);
        Some(format.write(&format.generate(rng.u64(..), size)?))
    }
}

impl Iterator for RandomInputs<'_> {
    type Item = (u64, Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_exhausted() && interrupt::received().is_none() {
            let seed = self.seed;
            self.seed = seed.wrapping_add(1);
            match self.input(seed) {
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

/// The largest size grows with the seed, but most seeds stay small.
fn size(seed: u64, rng: &mut Rng) -> usize {
    let largest = (seed / 40).saturating_pow(3).saturating_add(2 + seed / 8);
    let size = match rng.u8(..100) {
        0..5 => 1,
        5..65 => rng.u64(2..=6),
        65..90 => rng.u64(7..=20),
        90..98 => rng.u64(21..=100),
        _ => MAX_SIZE >> rng.u32(..11),
    };
    size.min(largest) as usize
}

fn widening(freedom: Freedom, seed: u64, rng: &mut Rng) -> Option<Widening> {
    // Each step is open from its seed on.
    let steps: &[(u64, Widening)] = match freedom {
        Freedom::None => &[],
        Freedom::Careful => &[(100, Widening::Counts), (200, Widening::Values)],
        Freedom::Bold => &[
            (10, Widening::Values),
            (30, Widening::Wild),
            (60, Widening::Wild),
        ],
    };
    let open = steps.iter().filter(|(from, _)| seed >= *from).count();
    steps[..open].get(rng.usize(..=open)).map(|(_, step)| *step)
}
