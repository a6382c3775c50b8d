//! How the values of one field are spread in one input. Bugs hide in ties and at the ends of
//! ranges, which uniform values hardly ever give.

use fastrand::Rng;

use super::unused::LONG_LIST;

#[derive(Clone, Debug)]
pub(super) enum Style {
    /// Within this distance of the value that is nearest to zero.
    Tiny(u64),
    /// One of a few places in the range, each a fraction of 2^64. With one, all values are equal.
    Few(Vec<u64>),
    /// The bounds, zero, and their neighbours.
    Edges,
    Uniform,
    /// Each number of digits is about as likely as any other.
    Magnitudes,
    /// Mostly a small step from the value before, in this direction.
    Runs(i64),
    /// Mostly this place in the range.
    Skewed(u64),
}

impl Style {
    pub fn tiny(rng: &mut Rng, size: usize) -> Self {
        let size = size as u64;
        Self::Tiny([1, 2, 3, size, 2 * size, 10, 30][rng.usize(..7)])
    }

    pub fn for_numbers(rng: &mut Rng, size: usize) -> Self {
        match rng.u8(..12) {
            0..3 => Self::tiny(rng, size),
            3 => Self::Few(vec![place(rng)]),
            4 => Self::few(rng),
            5..7 => Self::Edges,
            7..9 => Self::Uniform,
            9..11 => Self::Magnitudes,
            _ => Self::runs(rng),
        }
    }

    /// For letters, words and branches, whose order means little.
    pub fn for_choices(rng: &mut Rng) -> Self {
        match rng.u8(..10) {
            0 => Self::Tiny(rng.u64(1..=2)),
            1..3 => Self::few(rng),
            3..6 => Self::Skewed(rng.u64(..)),
            6 => Self::runs(rng),
            _ => Self::Uniform,
        }
    }

    fn few(rng: &mut Rng) -> Self {
        Self::Few((0..rng.u8(2..=4)).map(|_| place(rng)).collect())
    }

    fn runs(rng: &mut Rng) -> Self {
        Self::Runs(if rng.bool() { 1 } else { -1 })
    }

    /// A style with more different values, for when this one has `misses` times given a value that
    /// would not do. `taken` values may be in use already.
    pub fn widened(&self, misses: usize, taken: usize) -> Self {
        let is_long = taken >= LONG_LIST;
        let doublings = misses / 2 + if is_long { 2 } else { 0 };
        match self {
            Self::Tiny(width) if misses < 24 => Self::Tiny((width + taken as u64) << doublings),
            Self::Magnitudes if misses < 8 && !is_long => Self::Magnitudes,
            _ => Self::Uniform,
        }
    }

    /// `low` is at most `high`.
    pub fn draw(&self, rng: &mut Rng, (low, high): (i64, i64), previous: Option<i64>) -> i64 {
        let centre = 0.clamp(low, high);
        let near = |rng: &mut Rng, width: u64| {
            let from = centre.saturating_sub_unsigned(width).max(low);
            rng.i64(from..=centre.saturating_add_unsigned(width).min(high))
        };
        let at = |place: u64| {
            let values = u128::from(high.abs_diff(low)) + 1;
            low.wrapping_add_unsigned(((values * u128::from(place)) >> 64) as u64)
        };
        match (self, previous) {
            (Self::Tiny(width), _) => near(rng, *width),
            (Self::Few(places), _) => at(places[rng.usize(..places.len())]),
            (Self::Edges, _) => {
                let edge = [low, high, high, centre][rng.usize(..4)];
                (edge.saturating_add([-1, 0, 0, 1][rng.usize(..4)])).clamp(low, high)
            }
            (Self::Magnitudes, _) => {
                let widest = centre.abs_diff(low).max(centre.abs_diff(high));
                let width = widest >> rng.u32(..=widest.max(1).ilog2());
                near(rng, width)
            }
            (Self::Runs(step), Some(previous)) if rng.u8(..8) > 0 => {
                (previous.saturating_add(step * rng.i64(0..=2))).clamp(low, high)
            }
            (Self::Skewed(place), _) if rng.u8(..4) > 0 => at(*place),
            _ => rng.i64(low..=high),
        }
    }
}

fn place(rng: &mut Rng) -> u64 {
    match rng.u8(..6) {
        0 => 0,
        1 => u64::MAX,
        _ => rng.u64(..),
    }
}
