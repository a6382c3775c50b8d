//! A copy of what one row holds, which can be edited freely. Filling the row again from it keeps
//! each value that still fits, and draws the others anew.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::format::data::{Data, Row};
use crate::format::expression::Expression;
use crate::format::structure::{Count, FieldId, Format, ListId};

#[derive(Default)]
pub(super) struct Draft {
    values: BTreeMap<FieldId, Column>,
    /// For each list, how many rows it has in each row of its parent.
    counts: BTreeMap<ListId, Column>,
    /// The values that are to be drawn anew, each as its field and the number of its row.
    gaps: BTreeSet<(FieldId, usize)>,
}

#[derive(Default)]
struct Column {
    /// The number of the row that has the first value.
    start: usize,
    values: Vec<i64>,
}

impl Column {
    fn at(&self, row: Row) -> Option<i64> {
        let at = row.number.checked_sub(self.start)?;
        self.values.get(at).copied()
    }
}

impl Draft {
    pub fn of(format: &Format, data: &Data, row: Row) -> Self {
        let mut draft = Self::default();
        for list in (format.lists()).filter(|&list| format.is_within(list, row.list)) {
            let start = data.numbers_in(format, row, list).start;
            for field in format.fields_of(list) {
                let values = data.values_in(format, row, field).to_vec();
                draft.values.insert(field, Column { start, values });
            }
            for child in format.children(list) {
                let count = |parent| data.numbers_in(format, parent, child).len() as i64;
                let values = data.rows_in(format, row, list).map(count).collect();
                draft.counts.insert(child, Column { start, values });
            }
        }
        draft
    }

    /// A whole input, without some or all of the values of a few fields.
    pub fn with_gaps(format: &Format, data: &Data, rng: &mut Rng) -> Self {
        let mut draft = Self::of(format, data, Row::ROOT);
        let fields: Vec<_> = format
            .fields()
            .filter(|&field| !data[field].is_empty())
            .collect();
        for _ in 0..rng.u8(1..=3) {
            let Some(&field) = rng.choice(&fields) else {
                break;
            };
            let rows = data[field].len();
            let count = [1, 2, rows / 2, rows][rng.usize(..4)].max(1);
            let gaps = rng.choose_multiple(0..rows, count).into_iter();
            draft.gaps.extend(gaps.map(|number| (field, number)));
        }
        draft
    }

    pub fn value(&self, field: FieldId, row: Row) -> Option<i64> {
        if self.gaps.contains(&(field, row.number)) {
            return None;
        }
        self.values.get(&field)?.at(row)
    }

    pub fn count(&self, list: ListId, parent: Row) -> Option<i64> {
        self.counts.get(&list)?.at(parent)
    }

    pub fn values(&mut self, field: FieldId) -> &mut Vec<i64> {
        &mut self.values.entry(field).or_default().values
    }

    /// Gives `list` these numbers of rows in the rows of its parent, as far as those are free to
    /// choose.
    pub fn set_counts(&mut self, format: &Format, list: ListId, counts: Vec<i64>) {
        match format[list].count {
            Count::Free(_) => self.counts.entry(list).or_default().values = counts,
            Count::Exact(Expression::Field(field))
                if Some(format[field].list) == format[list].parent =>
            {
                *self.values(field) = counts;
            }
            Count::Exact(_) => {}
        }
    }
}
