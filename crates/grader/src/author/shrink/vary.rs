//! Gets past an input from which no single cut still fails, by trying shorter inputs at random.

use fastrand::Rng;

use super::dimension::Dimension;
use super::refit::refit;
use super::remove::{Part, excerpt};
use super::search::{FormatSearch, Taken};
use crate::format::{Data, FieldId, Kind, Row};

/// A longer input is not varied itself, since each try would be slow.
pub const MAX_VARIED_TOKENS: usize = 2000;
/// How many draws there may be for each attempt, as many draws are repeats or are not shorter.
const DRAWS_PER_ATTEMPT: usize = 5;

impl FormatSearch<'_, '_> {
    /// Stops at the first input with fewer tokens that fails, or after `attempts` that did not.
    /// `sources` are excerpts of the input that was given.
    pub fn vary(&mut self, sources: &[Data], attempts: usize, rng: &mut Rng) -> Taken {
        let (format, dimensions) = (self.format, self.dimensions());
        let (tokens, end) = (self.search.tokens(), self.search.attempts + attempts);
        if dimensions.is_empty() {
            return Ok(false);
        }
        let may_generate = dimensions.len() == Dimension::all(format).len();
        for _ in 0..attempts * DRAWS_PER_ATTEMPT {
            let limit = rng.usize(1..=tokens.clamp(1, 24));
            let size = rng.usize(1..=limit);
            let source = rng.choice(sources);
            let candidate = match (rng.u8(..4), source) {
                (0, _) if tokens <= MAX_VARIED_TOKENS => self.neighbour(&dimensions, rng),
                (1, Some(source)) => {
                    let shape = |rng: &mut Rng| (rng.usize(1..=size), Part::random(rng));
                    let data = excerpt(format, source, &dimensions, rng, shape);
                    data.and_then(|data| self.with_changes(data, rng.usize(..3), rng))
                }
                _ if may_generate => format.generate(rng.u64(..), size),
                _ => None,
            };
            let is_shorter = |data: &Data| format.token_count(data) < tokens;
            if self.offer(candidate.filter(is_shorter))? {
                return Ok(true);
            }
            if self.search.attempts >= end {
                break;
            }
        }
        Ok(false)
    }

    /// The best input with a few items fewer, and a few values changed.
    fn neighbour(&self, dimensions: &[Dimension], rng: &mut Rng) -> Option<Data> {
        let (format, dimension) = (self.format, *rng.choice(dimensions)?);
        let sizes = self.data.rows(dimension.owner(format));
        let size = sizes
            .map(|owner| dimension.size(format, &self.data, owner))
            .max()?;
        let fewer = size.checked_sub(1 + rng.usize(..=size / 3))?;
        let shape = |_: &mut Rng| (fewer, Part::Scattered);
        let data = excerpt(format, &self.data, &[dimension], rng, shape)?;
        self.with_changes(data, rng.usize(1..=3), rng)
    }

    fn with_changes(&self, mut data: Data, changes: usize, rng: &mut Rng) -> Option<Data> {
        let format = self.format;
        let fields: Vec<FieldId> = format
            .fields()
            .filter(|&field| self.may_change(field))
            .collect();
        for _ in 0..changes {
            let field = *rng.choice(&fields)?;
            let row = rng.choice(data.rows_in(format, Row::ROOT, format[field].list))?;
            let (kind, value) = (&format[field].kind, data[field][row.number]);
            let (low, high) = kind
                .span(format, &data, row)
                .filter(|(low, high)| low <= high)?;
            let changed = match (rng.u8(..4), kind) {
                (_, Kind::Letter(letters)) => u32::from(*rng.choice(letters)?).into(),
                (0, _) => *rng.choice(&self.data[field])?,
                (1, _) => value.saturating_add(rng.i64(-2..=2)),
                (2, _) => [value / 2, value.saturating_mul(2), low, high][rng.usize(..4)],
                _ => rng.i64(low..=high),
            };
            data[field][row.number] = changed.clamp(low, high);
        }
        refit(format, data)
    }
}
