//! Finds the integers that are always multiples of one number, or always odd.

use std::collections::HashSet;

use super::{Learner, RARE};
use crate::format::{FieldId, Remainder};

/// Fewer different values than this may be a pattern that someone typed, such as 7, 14, 21.
const MIN_VALUES: usize = 6;
/// More values than this add nothing to the evidence.
const MAX_VALUES: usize = 64;

impl Learner<'_> {
    pub(super) fn remainder(&mut self, field: FieldId) {
        let (mut divisor, mut are_odd, mut telling) = (0, true, HashSet::new());
        for value in self.evidence.values(field) {
            divisor = common_divisor(divisor, value.unsigned_abs());
            are_odd &= value % 2 != 0;
            if divisor == 1 && !are_odd {
                return;
            }
            if telling.len() < MAX_VALUES && !is_round(value) {
                telling.insert(value);
            }
        }
        let (modulus, rest) = match i64::try_from(divisor) {
            Ok(1) => (2, 1),
            Ok(divisor @ 2..) => (divisor, 0),
            _ => return,
        };
        // People like numbers that end in 0 or 5, so those factors count for no more than a 2.
        let odds = without_factors(modulus, &[2, 5]).max(2) as f64;
        // Some rule fits the first value, whatever it is.
        if telling.len() >= MIN_VALUES && odds.powi(1 - telling.len() as i32) < RARE {
            let remainder = Remainder { modulus, rest };
            self.offer(self.format[field].list, remainder.rule(field));
        }
    }
}

/// Limits such as 200000 are in the tests whatever the rules are.
fn is_round(value: i64) -> bool {
    value % 10 == 0 && without_factors(value, &[10]).abs() < 10
}

fn without_factors(mut number: i64, factors: &[i64]) -> i64 {
    for factor in factors {
        while number != 0 && number % factor == 0 {
            number /= factor;
        }
    }
    number
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
