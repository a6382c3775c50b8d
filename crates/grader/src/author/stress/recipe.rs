//! The input that each seed stands for, when inputs are made from a format. Low seeds give the
//! smallest inputs, and those that are the most surely valid.

use fastrand::Rng;

use crate::author::toolset::Toolset;
use crate::format::{Data, Format, Rule, Widening};

const MAX_SIZE: u64 = 200_000;
/// How many bytes of the problem's smallest inputs are kept, to make similar ones.
const MAX_SEEN_BYTES: u64 = 1 << 14;

/// The seed from which each step is among those taken, with no validator and with one.
type Steps = &'static [(u64, Widening)];
const CAREFUL: Steps = &[
    (0, Widening::Seen),
    (100, Widening::Longer),
    (200, Widening::Larger),
    (600, Widening::Smaller),
];
const BOLD: Steps = &[
    (0, Widening::Smaller),
    (5, Widening::Seen),
    (5, Widening::Larger),
    (20, Widening::Wild),
    (60, Widening::Wild),
];

pub struct Recipe {
    format: Format,
    /// Some of the inputs from which the format was inferred.
    seen: Vec<Data>,
    hunches: Vec<Rule>,
    /// There are none for a format that the user wrote.
    steps: Steps,
}

impl Recipe {
    pub fn stated(format: Format) -> Self {
        Self {
            format,
            seen: Vec::new(),
            hunches: Vec::new(),
            steps: &[],
        }
    }

    pub fn inferred(format: Format, toolset: &Toolset) -> Self {
        let inputs = toolset.read_inputs(MAX_SEEN_BYTES).into_iter();
        let seen = inputs.filter_map(|input| format.read(str::from_utf8(&input).ok()?).ok());
        let seen: Vec<_> = seen.collect();
        let has_validator = toolset.problem.jury.validates_inputs();
        Self {
            hunches: format.hunches(&seen),
            seen,
            steps: if has_validator { BOLD } else { CAREFUL },
            format,
        }
    }

    pub fn is_inferred(&self) -> bool {
        !self.steps.is_empty()
    }

    /// The format that the input of `seed` follows.
    pub fn format(&self, seed: u64) -> Format {
        let mut rng = Rng::with_seed(!seed).fork();
        let open = self.steps.partition_point(|(from, _)| *from <= seed);
        let Some(&(_, widening)) = rng.choice(&self.steps[..open]) else {
            return self.format.clone();
        };
        let mut format = self.format.widened(widening, &self.seen, &mut rng);
        let is_kept = |_: &&Rule| match widening {
            Widening::Seen | Widening::Longer => true,
            Widening::Larger | Widening::Smaller => rng.bool(),
            Widening::Wild => false,
        };
        format
            .rules
            .extend(self.hunches.iter().filter(is_kept).cloned());
        format
    }

    /// There is no input if the format allows none, or once `is_stopped` says so.
    pub(super) fn input(&self, seed: u64, is_stopped: &dyn Fn() -> bool) -> Option<String> {
        let (format, mut rng) = (self.format(seed), Rng::with_seed(seed).fork());
        let size = size(seed, &mut rng);
        let data = match rng.choice(&self.seen) {
            Some(base) if seed.is_multiple_of(4) => {
                format.generate_until(Some(base), seed, size, is_stopped)
            }
            _ => format.generate_until(None, rng.u64(..), size, is_stopped),
        };
        Some(format.write(&data?))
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
