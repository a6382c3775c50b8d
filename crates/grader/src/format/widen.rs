//! Loosens an inferred format. It has only the ranges that were seen, and every rule that happened
//! to hold, so a few samples allow too few inputs to find a bug with.

use fastrand::Rng;

use super::expression::{Bounds, Expression};
use super::structure::{Count, Format, Kind, Layout};

/// A range that ends at this or lower probably stands for a few kinds, as 0 and 1 do.
const MAX_KINDS: i64 = 3;

/// Each step is less likely to give valid inputs than the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Widening {
    /// Lists may be somewhat longer.
    Counts,
    /// Also, numbers go down to 1, and up to the next power of ten.
    Values,
    /// Some ranges are far wider, and some rules are left out. This needs a validator.
    Wild,
}

impl Format {
    pub fn widened(&self, widening: Widening, rng: &mut Rng) -> Self {
        let mut format = self.clone();
        for list in self.lists() {
            if let Count::Free(bounds) = &mut format[list].count
                && self[list].layout != Layout::Branch
            {
                widen_count(bounds, widening, rng);
            }
        }
        for field in self.fields() {
            match &mut format[field].kind {
                Kind::Integer(bounds) if self.is_count(field) => widen_count(bounds, widening, rng),
                Kind::Integer(bounds) => widen_value(bounds, widening, rng),
                _ => {}
            }
        }
        if widening == Widening::Wild && rng.bool() {
            format.rules.retain(|_| rng.bool());
        }
        format
    }
}

fn widen_count(bounds: &mut Bounds, widening: Widening, rng: &mut Rng) {
    if let Expression::Number(high) = &mut bounds.high {
        *high = match widening {
            Widening::Wild if rng.bool() => high.saturating_mul(10i64.pow(rng.u32(1..=4))),
            _ => high.saturating_add((*high).clamp(2, 10)),
        };
    }
}

fn widen_value(bounds: &mut Bounds, widening: Widening, rng: &mut Rng) {
    if widening == Widening::Counts {
        return;
    }
    let is_wild = widening == Widening::Wild && rng.bool();
    if let Expression::Number(high) = &mut bounds.high
        && (is_wild || *high > MAX_KINDS)
    {
        let factor = if is_wild { 10i64.pow(rng.u32(..=8)) } else { 1 };
        *high = round_up(*high)
            .saturating_mul(factor)
            .min(1_000_000_000)
            .max(*high);
    }
    if let Expression::Number(low) = &mut bounds.low {
        *low = match *low {
            0.. if is_wild && rng.bool() => 0,
            0.. => (*low).min(1),
            _ => (-round_up(low.saturating_neg())).min(*low),
        };
    }
}

/// The least power of ten from 10 on that is at least `number`, or else `number`.
fn round_up(number: i64) -> i64 {
    let mut powers = (1..=18).map(|exponent| 10i64.pow(exponent));
    powers.find(|&power| power >= number).unwrap_or(number)
}
