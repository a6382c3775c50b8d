//! The order in which edits are tried: large and cheap ones first.

use fastrand::Rng;

use super::blind;
use super::search::{Answer, FormatSearch, Search, Stopped};
use super::vary::MAX_VARIED_TOKENS;
use crate::format::{Data, Format, Loosening};
use crate::model::count_tokens;

/// Into how many chunks a dimension is split at most: at first, before the random tries, and last.
const COARSE: usize = 4;
const FINE: usize = 32;
const FINEST: [usize; 2] = [256, usize::MAX];
const LONG_EXCERPTS: [usize; 3] = [400, 2000, 10_000];
const QUICK_ATTEMPTS: usize = 40;
/// An input of this many tokens can be worked through by hand.
pub const READABLE: usize = 20;
const READABLE_BYTES: usize = 100;
/// How many of the problem's own inputs are tried, both of the readable ones and of the others.
const MAX_KNOWN: usize = 30;

/// What the shrinker knows about valid inputs.
#[derive(Clone)]
pub struct Guide {
    /// Best first.
    pub formats: Vec<Format>,
    /// The problem's own inputs that are shorter than the given one, shortest first.
    pub known: Vec<Vec<u8>>,
    pub checked_by: CheckedBy,
}

impl Guide {
    /// A short input that is surely valid is worth more than a shorter one that may not be.
    pub fn should_stop_at(&self, input: &[u8]) -> bool {
        self.checked_by == CheckedBy::Nothing
            && is_readable(input)
            && self.known.iter().any(|known| known == input)
    }
}

fn is_readable(input: &[u8]) -> bool {
    input.len() <= READABLE_BYTES && count_tokens(input) <= READABLE
}

#[derive(Clone, Copy, PartialEq)]
pub enum CheckedBy {
    Nothing,
    /// The format is the user's own.
    Format,
    Validator,
}

/// The smallest input found on which `ask` says that the solution fails.
pub fn shrink(input: &[u8], guide: &Guide, ask: &mut dyn FnMut(&[u8]) -> Answer) -> Vec<u8> {
    let readings = guide.formats.iter().cloned();
    // The inferred rules come first, as they give the fewest invalid candidates.
    let (formats, usual): (Vec<Format>, _) = match guide.checked_by {
        CheckedBy::Validator => {
            let loosen = |it: Format| {
                [
                    it.clone(),
                    it.loosened(Loosening::Values),
                    it.loosened(Loosening::All),
                ]
            };
            (readings.flat_map(loosen).collect(), 3)
        }
        CheckedBy::Nothing => {
            let loosen = |it: Format| [it.clone(), it.loosened(Loosening::Counts)];
            (readings.take(1).flat_map(loosen).collect(), 1)
        }
        CheckedBy::Format => (readings.collect(), 1),
    };
    let mut passes = Passes {
        search: Search::new(input, ask),
        formats: &formats,
        usual,
        guide,
        rng: Rng::with_seed(1),
    };
    let _ = passes.run();
    passes.search.best().to_vec()
}

struct Passes<'a> {
    search: Search<'a>,
    formats: &'a [Format],
    /// The formats after this many are for when the input is stuck at a size that is hard to read.
    usual: usize,
    guide: &'a Guide,
    rng: Rng,
}

impl<'a> Passes<'a> {
    fn run(&mut self) -> Result<(), Stopped> {
        self.try_known(is_readable)?;
        if self.guide.should_stop_at(self.search.best()) {
            return Ok(());
        }
        let mut sources = Vec::new();
        if let Some((mut state, rng)) = self.with_format(0) {
            sources = state.sources(rng);
            state.try_excerpts(&sources, rng)?;
        }
        if self.search.tokens() > READABLE {
            self.try_known(|input| !is_readable(input))?;
        }
        // Each cut of a long input is slow to try, so shorter inputs get their turn first.
        for size in LONG_EXCERPTS {
            if self.search.tokens() > size.max(MAX_VARIED_TOKENS)
                && !self.vary(&sources, QUICK_ATTEMPTS)?
                && let Some((mut state, rng)) = self.with_format(0)
            {
                state.try_long_excerpts(size, rng)?;
            }
        }
        self.exhaust(2)?;
        self.exhaust(COARSE)?;
        self.exhaust(FINE)?;
        while self.vary(&sources, self.attempts())? {
            self.exhaust(FINE)?;
        }
        FINEST
            .into_iter()
            .try_for_each(|max_chunks| self.exhaust(max_chunks))
    }

    /// Takes the shortest of the chosen inputs of the problem on which the solution fails.
    fn try_known(&mut self, is_chosen: fn(&[u8]) -> bool) -> Result<(), Stopped> {
        let chosen = self.guide.known.iter().filter(|input| is_chosen(input));
        for input in chosen.take(MAX_KNOWN) {
            if self.search.offer(input.clone())? {
                break;
            }
        }
        Ok(())
    }

    fn with_format(&mut self, number: usize) -> Option<(FormatSearch<'_, 'a>, &mut Rng)> {
        let (format, is_unchecked) = (
            self.formats.get(number)?,
            self.guide.checked_by == CheckedBy::Nothing,
        );
        Some((
            FormatSearch::new(&mut self.search, format, is_unchecked)?,
            &mut self.rng,
        ))
    }

    /// Repeats the edits until none of them helps.
    fn exhaust(&mut self, max_chunks: usize) -> Result<(), Stopped> {
        loop {
            let before = self.search.improvements;
            for number in 0..self.formats.len() {
                if number >= self.usual
                    && (self.search.tokens() <= READABLE || max_chunks <= COARSE)
                {
                    break;
                }
                if let Some((mut state, _)) = self.with_format(number) {
                    let mut tokens = usize::MAX;
                    while state.search.tokens() < tokens {
                        tokens = state.search.tokens();
                        state.remove_items(max_chunks)?;
                    }
                    if max_chunks >= COARSE {
                        state.lower_values(max_chunks)?;
                    }
                }
            }
            let is_stuck = self.search.improvements == before;
            if is_stuck && self.guide.checked_by == CheckedBy::Validator && max_chunks > COARSE {
                blind::shrink(&mut self.search, max_chunks)?;
            }
            if self.search.improvements == before {
                return Ok(());
            }
        }
    }

    /// The longer the input still is, the more there is to gain, and the longer it tries.
    fn attempts(&self) -> usize {
        match self.search.tokens() {
            tokens if tokens > READABLE => 3000,
            _ if self.guide.checked_by == CheckedBy::Nothing => 0,
            tokens if tokens > READABLE / 2 => 200,
            _ => 30,
        }
    }

    fn vary(&mut self, sources: &[Data], attempts: usize) -> Result<bool, Stopped> {
        for (number, attempts) in [(0, attempts), (1, attempts / 3)] {
            if let Some((mut state, rng)) = self.with_format(number)
                && state.vary(sources, attempts, rng)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
