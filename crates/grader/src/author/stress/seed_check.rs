//! Finds out, by running it again, whether a generator uses its seed as `stress` needs.

use crate::model::Diagnostic;

/// With this many other seeds, even a generator that has only two inputs seldom repeats one by chance.
const OTHER_SEEDS: u64 = 10;
const SEED_HELP: &str =
    "its first argument is a seed; use that, and not the time, to seed its random numbers";

/// Why a seed does not stand for its input, so that a command to replay it would be untrue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeedFault {
    Ignored,
    Unrepeatable,
}

impl SeedFault {
    /// `input` is what the generator printed for `seed`. `generate` runs it, and gives `None` if it fails.
    pub fn find(
        seed: u64,
        input: &[u8],
        mut generate: impl FnMut(u64) -> Option<Vec<u8>>,
    ) -> Option<Self> {
        let mut others = (1..=OTHER_SEEDS).map(|step| seed.wrapping_add(step));
        if others.all(|other| generate(other).is_some_and(|other| other == input)) {
            return Some(Self::Ignored);
        }
        // This comes second, because a generator that is seeded by the clock may change in between.
        (generate(seed)? != input).then_some(Self::Unrepeatable)
    }

    pub fn warning(self) -> Diagnostic {
        let message = match self {
            Self::Ignored => "the generator ignores its seed: different seeds gave the same input",
            Self::Unrepeatable => {
                "the generator gave two different inputs for one seed, so a seed cannot be replayed"
            }
        };
        Diagnostic::new(message).help(SEED_HELP)
    }
}

#[cfg(test)]
mod tests {
    use super::SeedFault::{self, Ignored, Unrepeatable};

    #[test]
    fn a_seed_must_decide_the_input() {
        // Each generator is a function of the seed, and of how often it has run.
        type Generator = fn(u64, u64) -> Option<u64>;
        let generators: [(Generator, _); 6] = [
            (|seed, _| Some(seed), None),
            (|seed, _| Some(seed / 5), None),
            (|seed, _| (seed == 1).then_some(7), None),
            (|_, _| Some(7), Some(Ignored)),
            (|_, runs| Some(runs), Some(Unrepeatable)),
            (|_, runs| Some(runs / 4), Some(Unrepeatable)),
        ];
        for (number, (generator, fault)) in generators.into_iter().enumerate() {
            let mut runs = 0..;
            let mut generate = |seed| Some(generator(seed, runs.next()?)?.to_string().into_bytes());
            let input = generate(1).unwrap();
            assert_eq!(SeedFault::find(1, &input, generate), fault, "{number}");
        }
    }
}
