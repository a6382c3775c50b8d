//! The values of all the samples, and the questions that `ranges` and `rules` ask about them.

use super::sample::Sample;
use crate::format::{Data, Expression, FieldId, Format, Kind, ListId, Row, Rule};

/// With this many values of a count, the least of them is taken to be the problem's own limit.
const MANY: usize = 8;
/// A higher least value shows only that no small case was written.
const MAX_LEAST_SIZE: i64 = 10;
/// A problem's lower limit on a size is seldom above this.
const USUAL_LEAST_SIZE: i64 = 3;

pub struct Evidence {
    inputs: Vec<Data>,
}

/// How a field compares with an expression, over all rows.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The least and the greatest value of the field minus the expression.
    pub least: i128,
    pub greatest: i128,
    /// The field's largest value as a share of the expression: at its highest, and on average.
    pub best_share: f64,
    pub mean_share: f64,
}

impl Evidence {
    pub fn read(format: &Format, samples: &[Sample]) -> Option<Self> {
        let inputs = samples.iter().map(|sample| format.read(sample.text).ok());
        Some(Self {
            inputs: inputs.collect::<Option<_>>()?,
        })
    }

    pub fn rows(&self, list: ListId) -> impl Iterator<Item = (&Data, Row)> {
        (self.inputs.iter()).flat_map(move |data| data.rows(list).map(move |row| (data, row)))
    }

    pub fn row_count(&self, list: ListId) -> usize {
        self.inputs.iter().map(|data| data.row_count(list)).sum()
    }

    pub fn values(&self, field: FieldId) -> impl Iterator<Item = i64> {
        self.inputs
            .iter()
            .flat_map(move |data| &data[field])
            .copied()
    }

    /// The least and the greatest value.
    pub fn span(&self, field: FieldId) -> Option<(i64, i64)> {
        self.values(field).min().zip(self.values(field).max())
    }

    /// How many rows `list` has in each row of its parent.
    pub fn sizes(&self, format: &Format, list: ListId) -> Vec<i64> {
        let parents = format[list]
            .parent
            .into_iter()
            .flat_map(|parent| self.rows(parent));
        let sizes = parents.map(|(data, row)| data.numbers_in(format, row, list).len() as i64);
        sizes.collect()
    }

    pub fn supports(&self, format: &Format, rule: &Rule) -> bool {
        self.inputs.iter().all(|data| rule.holds(format, data))
    }

    pub fn gap(&self, format: &Format, field: FieldId, other: &Expression) -> Option<Gap> {
        let (mut least, mut greatest) = (i128::MAX, i128::MIN);
        let (mut best_share, mut shares, mut rows) = (0f64, 0.0, 0);
        for (data, row) in self.rows(other.innermost(format, ListId::ROOT)) {
            let values = data.values_in(format, row, field).iter();
            let Some((&low, &high)) = values.clone().min().zip(values.max()) else {
                continue;
            };
            let value = other.at(format, data, row)?;
            least = least.min(i128::from(low) - i128::from(value));
            greatest = greatest.max(i128::from(high) - i128::from(value));
            let share = (high as f64 + 1.0) / (value as f64).max(1.0);
            (best_share, shares, rows) = (best_share.max(share), shares + share.min(1.0), rows + 1);
            if least < -1 && greatest > 1 {
                return None;
            }
        }
        (rows > 0).then(|| Gap {
            least,
            greatest,
            best_share,
            mean_share: shares / f64::from(rows),
        })
    }
}

/// The integer fields that are read before `field`, in its row or in one that holds it. The number
/// of test cases is left out, as nothing in a case depends on it.
pub fn earlier_integers(format: &Format, field: FieldId) -> Vec<FieldId> {
    let is_around = |cases| format.is_header(cases) && format.is_within(format[field].list, cases);
    let is_visible = |&other: &FieldId| {
        matches!(format[other].kind, Kind::Integer(_))
            && format.is_within(format[field].list, format[other].list)
            && !format.counted_by(other).any(is_around)
    };
    let earlier = format.fields().take_while(|&other| other < field);
    earlier.filter(is_visible).collect()
}

/// The lower bound of a count or an index, given the span of its `seen` values.
pub fn least_size((least, greatest): (i64, i64), seen: usize) -> i64 {
    match seen {
        MANY.. if least <= MAX_LEAST_SIZE || least == greatest => least,
        MANY.. => USUAL_LEAST_SIZE,
        _ => least.min(1),
    }
}
