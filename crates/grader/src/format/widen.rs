//! Adjusts an inferred format for making new inputs. It has only the ranges that were seen, and
//! every rule that happened to hold, so a few samples allow too few inputs to find a bug with.

use fastrand::Rng;

use super::data::Data;
use super::expression::{Bounds, Expression, Operator};
use super::loosen::MAX_LEAST;
use super::structure::{Count, Format, Kind, Layout};

/// A range that ends at this or lower probably stands for a few kinds, as 0 and 1 do.
const MAX_KINDS: i64 = 3;
const MAX_WILD: i64 = 1_000_000_000;

/// Each step allows more than the one before, and is less likely to give valid inputs.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Widening {
    /// Nothing is smaller than it was seen to be, unless it is still at least `MAX_LEAST`.
    Seen,
    /// Lists may be somewhat longer.
    Longer,
    /// Numbers go up to the next power of ten.
    Larger,
    /// Numbers and lengths go down to 1.
    Smaller,
    /// Some ranges are far wider, and some rules are left out. This needs a validator.
    Wild,
}

impl Format {
    /// `seen` holds inputs from which the format was inferred.
    pub fn widened(&self, widening: Widening, seen: &[Data], rng: &mut Rng) -> Self {
        let mut format = self.clone();
        for list in self.lists() {
            if let (Count::Free(bounds), Some(parent)) =
                (&mut format[list].count, self[list].parent)
                && self[list].layout != Layout::Branch
            {
                let lengths = seen.iter().flat_map(|data| {
                    let length = move |row| data.numbers_in(self, row, list).len() as i64;
                    data.rows(parent).map(length)
                });
                keep_least(bounds, widening, lengths.min());
                widen_count(bounds, widening, rng);
            }
        }
        for field in self.fields() {
            if let Kind::Integer(bounds) = &mut format[field].kind {
                let least = seen.iter().flat_map(|data| &data[field]).min();
                keep_least(
                    bounds,
                    widening,
                    least.copied().filter(|_| !self.counts_cases(field)),
                );
                if self.is_count(field) {
                    widen_count(bounds, widening, rng);
                } else {
                    widen_value(bounds, widening, rng);
                }
            }
        }
        if widening == Widening::Wild && rng.bool() {
            format.rules.retain(|_| rng.bool());
        }
        format
    }
}

/// Inference lets counts and indices go below the `least` that was seen. This takes that back.
fn keep_least(bounds: &mut Bounds, widening: Widening, least: Option<i64>) {
    if let (Expression::Number(low), Some(least)) = (&mut bounds.low, least)
        && widening < Widening::Smaller
    {
        *low = least.min(MAX_LEAST).max(*low);
    }
}

fn widen_count(bounds: &mut Bounds, widening: Widening, rng: &mut Rng) {
    if let Expression::Number(high) = &mut bounds.high {
        *high = match widening {
            Widening::Seen => *high,
            Widening::Wild if rng.bool() => high.saturating_mul(10i64.pow(rng.u32(1..=4))),
            _ => high.saturating_add((*high).clamp(2, 10)),
        };
    }
}

fn widen_value(bounds: &mut Bounds, widening: Widening, rng: &mut Rng) {
    let is_wild = widening == Widening::Wild && rng.bool();
    match &mut bounds.high {
        Expression::Number(high) if is_wild => {
            let wild = round_up(*high).saturating_mul(10i64.pow(rng.u32(..=8)));
            *high = wild.min(MAX_WILD).max(*high);
        }
        Expression::Number(high) if widening >= Widening::Larger && *high > MAX_KINDS => {
            *high = round_up(*high);
        }
        // A bound such as `n-1` may be `n`, or no bound at all.
        Expression::Binary(size, Operator::Subtract, _) if is_wild && rng.bool() => {
            bounds.high = (**size).clone();
        }
        high if is_wild && rng.u8(..3) == 0 => {
            *high = Expression::Number(10i64.pow(rng.u32(1..=9)))
        }
        _ => {}
    }
    if let Expression::Number(low) = &mut bounds.low {
        *low = match *low {
            ..-1 if widening >= Widening::Larger => (-round_up(low.saturating_neg())).min(*low),
            1.. if is_wild && rng.u8(..3) == 0 => 0,
            1.. if widening >= Widening::Smaller => 1,
            low => low,
        };
    }
}

/// The least power of ten from 10 on that is at least `number`, or else `number`.
fn round_up(number: i64) -> i64 {
    let mut powers = (1..=18).map(|exponent| 10i64.pow(exponent));
    powers.find(|&power| power >= number).unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::Widening::{Larger, Longer, Seen, Smaller};
    use crate::format::Format;

    #[test]
    fn each_step_allows_more() {
        let format = Format::parse("n:1..8 k:1..n / (a:20..37 b:0..1 c:-4..4)*n").unwrap();
        let seen = [format
            .read("4 2\n20 0 4\n37 1 -4\n20 0 0\n20 0 0\n")
            .unwrap()];
        for (widening, wanted) in [
            (Seen, "n:3..8 k:2..n / (a:20..37 b:0..1 c:-4..4)*n"),
            (Longer, "n:3..16 k:2..n / (a:20..37 b:0..1 c:-4..4)*n"),
            (Larger, "n:3..16 k:2..n / (a:20..100 b:0..1 c:-10..10)*n"),
            (Smaller, "n:1..16 k:1..n / (a:1..100 b:0..1 c:-10..10)*n"),
        ] {
            let widened = format.widened(widening, &seen, &mut fastrand::Rng::with_seed(1));
            assert_eq!(widened.to_string(), wanted);
        }
    }

    #[test]
    fn one_test_case_is_always_allowed() {
        let format = Format::parse("t:1..3 / (n:1..4 / a:1..9*n)*t").unwrap();
        let seen = [format.read("3\n2\n1 1\n2\n1 1\n2\n1 1\n").unwrap()];
        let widened = format.widened(Seen, &seen, &mut fastrand::Rng::with_seed(1));
        assert_eq!(widened.to_string(), "t:1..3 / (n:2..4 / a:1..9*n)*t");
    }
}
