//! Makes values small: a whole column at once, then equal values together, then one by one.

use std::collections::BTreeMap;

use super::refit::refit;
use super::search::{FormatSearch, Stopped, Taken, approach};
use crate::format::{Data, FieldId, Kind, Row};

impl FormatSearch<'_, '_> {
    /// Values are lowered one by one only in a column that has at most `max_values` of them.
    pub fn lower_values(&mut self, max_values: usize) -> Result<(), Stopped> {
        let fields = self.format.fields().filter(|&field| self.may_change(field));
        let fields: Vec<FieldId> = fields.collect();
        if self.is_unchecked {
            return self.close_gaps(&fields, max_values);
        }
        for &field in &fields {
            if self.data[field].len() > 1 {
                self.lower_column(field)?;
            }
        }
        let is_short = |field: &FieldId| self.data[*field].len() <= max_values;
        let fields: Vec<FieldId> = fields.into_iter().filter(is_short).collect();
        let mut equals: BTreeMap<_, Vec<(FieldId, Row)>> = BTreeMap::new();
        let mut singles = Vec::new();
        for field in fields {
            for (row, value) in self
                .data
                .rows(self.format[field].list)
                .zip(&self.data[field])
            {
                let is_integer = self.format[field].kind.bounds().is_some();
                let group = equals.entry((*value, (!is_integer).then_some(field)));
                group.or_default().push((field, row));
                singles.push(vec![(field, row)]);
            }
        }
        let groups = equals.into_values().filter(|group| group.len() > 1);
        groups
            .chain(singles)
            .try_for_each(|group| self.lower_together(&group))
    }

    /// Lowers the numbers of all `fields` so that any two of them compare as before. A rule that was
    /// not inferred is most often about that, as in "no two of these are in the same place".
    fn close_gaps(&mut self, fields: &[FieldId], max_values: usize) -> Result<(), Stopped> {
        let mut places: BTreeMap<i64, Vec<(FieldId, Row)>> = BTreeMap::new();
        for &field in fields {
            for (row, &value) in self
                .data
                .rows(self.format[field].list)
                .zip(&self.data[field])
            {
                places.entry(value).or_default().push((field, row));
            }
        }
        let negative = places
            .range(..0)
            .rev()
            .map(|(&value, places)| (value, &places[..]));
        let positive = places
            .range(0..)
            .map(|(&value, places)| (value, &places[..]));
        let (negative, positive): (Vec<_>, Vec<_>) = (negative.collect(), positive.collect());
        for (side, step) in [(positive, 1), (negative, -1)] {
            // The value nearest to 0 that these places may have, given the value before theirs.
            let nearest = |state: &Self, places: &[(FieldId, Row)], before: Option<i64>| {
                let own = places
                    .iter()
                    .map(|&(field, row)| state.simplest(field, row));
                let limits = own.chain([before.map_or(step.min(0), |before| before + step)]);
                limits
                    .max_by_key(|limit| i128::from(*limit) * i128::from(step))
                    .unwrap_or(0)
            };
            let (mut data, mut before) = (self.data.clone(), None);
            for &(_, places) in &side {
                let value = *before.insert(nearest(self, places, before));
                places
                    .iter()
                    .for_each(|&(field, row)| data[field][row.number] = value);
            }
            if self.offer(Some(data))? || side.len() > max_values {
                continue;
            }
            let mut before = None;
            for (value, places) in side {
                approach(
                    value.into(),
                    nearest(self, places, before).into(),
                    |value| {
                        let data = self.with_value(places, value as i64);
                        self.offer(data)
                    },
                )?;
                before = Some(self.data[places[0].0][places[0].1.number]);
            }
        }
        Ok(())
    }

    fn with_value(&self, places: &[(FieldId, Row)], value: i64) -> Option<Data> {
        let mut data = self.data.clone();
        for &(field, row) in places {
            *data[field].get_mut(row.number)? = value;
        }
        Some(data)
    }

    /// With nothing to check an input, only numbers in lists and sizes are changed. One input shows
    /// much about the rules of those, and next to nothing about a lone number.
    pub fn may_change(&self, field: FieldId) -> bool {
        let format = self.format;
        let is_well_known = match &format[field].kind {
            Kind::Integer(bounds) => {
                let is_bound = format.indices(field).next().is_some();
                let is_in_list = !format.is_header(format[field].list);
                is_in_list || is_bound || !bounds.is_constant()
            }
            _ => false,
        };
        !format.is_count(field) && (is_well_known || !self.is_unchecked)
    }

    /// The simplest value that `field` may have in `row`.
    fn simplest(&self, field: FieldId, row: Row) -> i64 {
        let kind = &self.format[field].kind;
        let (low, high) = kind.span(self.format, &self.data, row).unwrap_or_default();
        match kind {
            Kind::Letter(letters) if letters.contains(&'.') => i64::from(b'.'),
            _ => low.max(high.min(0)),
        }
    }

    fn lower_column(&mut self, field: FieldId) -> Result<(), Stopped> {
        let Some(first) = self.data.rows(self.format[field].list).next() else {
            return Ok(());
        };
        let simplest = self.simplest(field, first);
        if self.change_all(field, |_| simplest)?
            || matches!(self.format[field].kind, Kind::Word(_) | Kind::Letter(_))
        {
            return Ok(());
        }
        // Each value keeps its side of the simplest one, and only its distance changes.
        let distance = |value: i64| value.abs_diff(simplest);
        let moved = |value: i64, distance: u64| match value < simplest {
            true => simplest.saturating_sub_unsigned(distance),
            false => simplest.saturating_add_unsigned(distance),
        };
        let mut distances: Vec<u64> = self.data[field]
            .iter()
            .map(|&value| distance(value))
            .collect();
        distances.sort_unstable();
        distances.dedup();
        let rank = |value| distances.partition_point(|&other| other < distance(value)) as u64;
        let nearest = distances.first().map_or(0, |&nearest| nearest.min(1));
        if self.change_all(field, |value| moved(value, distance(value).min(1)))?
            || self.change_all(field, |value| moved(value, nearest + rank(value)))?
        {
            return Ok(());
        }
        for divisor in [1_000_000, 1_000, 10, 2] {
            while self.change_all(field, |value| {
                moved(value, distance(value).div_ceil(divisor))
            })? {}
        }
        Ok(())
    }

    fn change_all(&mut self, field: FieldId, change: impl Fn(i64) -> i64) -> Taken {
        let mut data = self.data.clone();
        for value in &mut data[field] {
            *value = change(*value);
        }
        Ok(data[field] != self.data[field] && self.offer(Some(data))?)
    }

    /// Gives all of `places` one lower value.
    fn lower_together(&mut self, places: &[(FieldId, Row)]) -> Result<(), Stopped> {
        let (field, row) = places[0];
        let Some(&current) = self.data[field].get(row.number) else {
            return Ok(());
        };
        let (format, simplest) = (self.format, self.simplest(field, row));
        let is_bound = |&(field, _): &(FieldId, Row)| format.indices(field).next().is_some();
        let has_bound = places.iter().any(is_bound);
        let mut try_value = |value: i128| {
            let data = self.with_value(places, value as i64);
            self.offer(if has_bound {
                data.and_then(|data| refit(format, data))
            } else {
                data
            })
        };
        match format[field].kind {
            Kind::Letter(_) | Kind::Word(_) => try_value(simplest.into()).map(drop),
            _ => approach(current.into(), simplest.into(), try_value),
        }
    }
}
