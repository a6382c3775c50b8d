//! Edits the draft of a row so that it meets a rule over many values.

use fastrand::Rng;

use super::draft::Draft;
use super::limits::nearest;
use crate::format::data::{Data, Row};
use crate::format::expression::{Expression, Total};
use crate::format::rule::{Order, Relation, Rule, RuleKind};
use crate::format::structure::{Count, FieldId, Format, Kind};

pub(super) struct Mender<'a> {
    pub format: &'a Format,
    pub data: &'a Data,
    /// The row in which the rule is broken.
    pub scope: Row,
    pub rng: &'a mut Rng,
    pub draft: Draft,
}

impl<'a> Mender<'a> {
    pub fn new(format: &'a Format, data: &'a Data, scope: Row, rng: &'a mut Rng) -> Self {
        Self {
            format,
            data,
            scope,
            rng,
            draft: Draft::of(format, data, scope),
        }
    }

    /// There is no draft if the row has to be drawn anew.
    pub fn mend(mut self, rule: &Rule) -> Option<Draft> {
        let (format, data, scope) = (self.format, self.data, self.scope);
        match &rule.kind {
            RuleKind::Compare(left, relation, right) => self.compare(left, *relation, right)?,
            RuleKind::Distinct(_) | RuleKind::Among { .. } | RuleKind::Disjoint(..) => return None,
            RuleKind::Sorted(field, order) => self.sort(*field, *order),
            RuleKind::Permutation(field) => self.permute(*field)?,
            RuleKind::Graph { ends, vertices, .. } => self.graph(ends, vertices)?,
            RuleKind::Fixed(position, field, value) => {
                let (value, start) = (value.at(format, data, scope)?, self.start(*field));
                for number in position.rows(format, data, scope, *field) {
                    *self.draft.values(*field).get_mut(number - start)? = value;
                }
            }
            RuleKind::Symmetric(field) => {
                let table = data.table(format, scope, *field);
                let cells = (0..table.len()).flat_map(|y| (0..table.len()).map(move |x| (y, x)));
                let mirrored = cells.map(|(y, x)| table[y.min(x)].get(y.max(x)).copied());
                *self.draft.values(*field) = mirrored.collect::<Option<_>>()?;
            }
        }
        Some(self.draft)
    }

    /// The number of the first row in the scope that has `field`.
    fn start(&self, field: FieldId) -> usize {
        let list = self.format[field].list;
        self.data.numbers_in(self.format, self.scope, list).start
    }

    /// The range of the value of `field` that is at `position` in the scope.
    fn range(&self, field: FieldId, position: usize) -> Option<(i64, i64)> {
        let (list, number) = (self.format[field].list, self.start(field) + position);
        match &self.format[field].kind {
            Kind::Integer(bounds) => bounds.at(self.format, self.data, Row { list, number }),
            Kind::Real { low, high, .. } => Some((*low, *high)),
            Kind::Word(words) => Some((0, words.len() as i64 - 1)),
            Kind::Letter(_) => None,
        }
    }

    fn sort(&mut self, field: FieldId, order: Order) {
        let (format, data) = (self.format, self.data);
        let rows = data.rows_in(format, self.scope, format.token_list(field));
        let mut tokens: Vec<_> = rows.map(|row| data.values_in(format, row, field)).collect();
        tokens.sort_unstable();
        if order == Order::Descending {
            tokens.reverse();
        }
        *self.draft.values(field) = tokens.concat();
        if let Kind::Letter(_) = format[field].kind {
            let lengths = tokens.iter().map(|word| word.len() as i64).collect();
            self.draft.set_counts(format, format[field].list, lengths);
        }
    }

    fn permute(&mut self, field: FieldId) -> Option<()> {
        let count = self.draft.values(field).len();
        if count == 0 {
            return None;
        }
        let (low, high) = self.range(field, 0)?;
        if high.abs_diff(low) != count as u64 - 1 {
            return None;
        }
        let mut values: Vec<i64> = (low..=high).collect();
        match self.rng.u8(..10) {
            0 => values.rotate_left(self.rng.usize(..count)),
            1 => values.reverse(),
            2 => values.swap(self.rng.usize(..count), self.rng.usize(..count)),
            _ => self.rng.shuffle(&mut values),
        }
        *self.draft.values(field) = values;
        Some(())
    }

    /// Changes one total, or one field or length of the scope's row, so that the comparison holds.
    fn compare(&mut self, left: &Expression, relation: Relation, right: &Expression) -> Option<()> {
        let (format, data, scope) = (self.format, self.data, self.scope);
        let is_free = |leaf: &&Expression| match **leaf {
            Expression::Field(field) => format[field].list == scope.list && !format.is_count(field),
            Expression::Length(field) => format.token_list(field) == scope.list,
            _ => matches!(leaf, Expression::Total(..)),
        };
        let leaves = [left, right].into_iter().flat_map(Expression::leaves);
        let leaves: Vec<_> = leaves.filter(is_free).collect();
        let changed = self.rng.choice(leaves)?;
        let sides = |value| {
            let value_of = |leaf: &Expression| {
                if leaf == changed {
                    return Some(value);
                }
                leaf.at(format, data, scope)
            };
            left.evaluate(&value_of).zip(right.evaluate(&value_of))
        };
        let wanted = solve(changed.at(format, data, scope)?, relation, sides)?;
        match *changed {
            Expression::Field(field) => *self.draft.values(field) = vec![wanted],
            Expression::Total(Total::Sum, field) => self.set_sum(field, wanted)?,
            Expression::Total(Total::Count(value), field) => {
                self.set_count(field, value, wanted)?
            }
            Expression::Length(field) | Expression::Total(Total::Letters, field) => {
                self.set_letters(field, wanted)?
            }
            Expression::Total(total, field) => self.set_extreme(field, total, wanted)?,
            _ => return None,
        }
        Some(())
    }

    /// The positions of the values of `field` that no rule fixes, in a random order.
    fn loose(&mut self, field: FieldId) -> Vec<usize> {
        let (format, data, start) = (self.format, self.data, self.start(field));
        let mut is_loose = vec![true; self.draft.values(field).len()];
        for rule in &format.rules {
            if let RuleKind::Fixed(position, fixed, _) = rule.kind
                && fixed == field
            {
                let scopes = data.rows_in(format, self.scope, rule.scope);
                for number in scopes.flat_map(|scope| position.rows(format, data, scope, field)) {
                    is_loose[number - start] = false;
                }
            }
        }
        let mut positions: Vec<_> = (0..is_loose.len()).filter(|&at| is_loose[at]).collect();
        self.rng.shuffle(&mut positions);
        positions
    }

    fn set_sum(&mut self, field: FieldId, wanted: i64) -> Option<()> {
        let loose = self.loose(field).into_iter();
        let ranges = loose.map(|at| Some((at, self.range(field, at)?)));
        let ranges = ranges.collect::<Option<_>>()?;
        move_to_sum(self.draft.values(field), ranges, wanted);
        Some(())
    }

    /// Makes the words of `field` have `wanted` letters together.
    fn set_letters(&mut self, field: FieldId, wanted: i64) -> Option<()> {
        let (format, data, list) = (self.format, self.data, self.format[field].list);
        let bounds = match &format[list].count {
            Count::Free(bounds) => bounds,
            Count::Exact(Expression::Field(length)) => format[*length].kind.bounds()?,
            Count::Exact(_) => return None,
        };
        let (mut lengths, mut ranges) = (Vec::new(), Vec::new());
        for word in data.rows_in(format, self.scope, format.token_list(field)) {
            ranges.push((lengths.len(), bounds.at(format, data, word)?));
            lengths.push(data.numbers_in(format, word, list).len() as i64);
        }
        self.rng.shuffle(&mut ranges);
        move_to_sum(&mut lengths, ranges, wanted);
        self.draft.set_counts(format, list, lengths);
        Some(())
    }

    fn set_extreme(&mut self, field: FieldId, total: Total, wanted: i64) -> Option<()> {
        let at = *self.loose(field).first()?;
        let values = self.draft.values(field);
        for value in values.iter_mut() {
            if total.of(&[*value, wanted]) != Some(wanted) {
                *value = wanted;
            }
        }
        values[at] = wanted;
        Some(())
    }

    fn set_count(&mut self, field: FieldId, value: i64, wanted: i64) -> Option<()> {
        let (counted, mut positions) = (self.counted_values(field), self.loose(field));
        let values = self.draft.values(field);
        let found = values.iter().filter(|&&other| other == value).count() as i64;
        let changes = usize::try_from(found.abs_diff(wanted)).ok()?;
        positions.retain(|&at| (values[at] == value) == (found > wanted));
        // What another rule counts is overwritten last.
        positions.sort_by_key(|&at| counted.contains(&values[at]));
        for &at in positions.get(..changes)? {
            self.draft.values(field)[at] = if found < wanted {
                value
            } else {
                self.other_value(field, at, value, &counted)?
            };
        }
        Some(())
    }

    /// The values of `field` that some rule counts.
    fn counted_values(&self, field: FieldId) -> Vec<i64> {
        let sides = self
            .format
            .rules
            .iter()
            .filter_map(|rule| match &rule.kind {
                RuleKind::Compare(left, _, right) => Some([left, right]),
                _ => None,
            });
        let leaves = sides.flatten().flat_map(Expression::leaves);
        let counted = leaves.filter_map(|leaf| match *leaf {
            Expression::Total(Total::Count(value), of) if of == field => Some(value),
            _ => None,
        });
        counted.collect()
    }

    /// A value to replace `old` with, and if possible one that is not `counted`.
    fn other_value(&mut self, field: FieldId, at: usize, old: i64, counted: &[i64]) -> Option<i64> {
        let mut values: Vec<i64> = match &self.format[field].kind {
            Kind::Letter(letters) => letters.iter().map(|&c| u32::from(c).into()).collect(),
            _ => {
                let (low, high) = self.range(field, at)?;
                (low..=high).take(counted.len() + 3).collect()
            }
        };
        self.rng.shuffle(&mut values);
        let others = values.into_iter().filter(|&value| value != old);
        others.min_by_key(|value| counted.contains(value))
    }
}

/// Brings the sum of `values` near to `wanted`. `ranges` has the position and the range of each
/// value that may change. Each takes a share of the change, in proportion to how far it can move.
/// A second pass places what rounding left over.
fn move_to_sum(values: &mut [i64], ranges: Vec<(usize, (i64, i64))>, wanted: i64) {
    let mut missing = i128::from(wanted) - values.iter().map(|&v| i128::from(v)).sum::<i128>();
    let (sign, mut rooms) = (missing.signum(), Vec::new());
    for (at, (low, high)) in ranges {
        let room = values[at].abs_diff(if sign > 0 { high } else { low });
        rooms.push((at, i128::from(room)));
    }
    missing = missing.abs();
    let share = missing as f64 / rooms.iter().map(|(_, room)| room).sum::<i128>() as f64;
    for share in [share, 1.0] {
        for (at, room) in &mut rooms {
            let step = ((*room as f64 * share) as i128).min(*room).min(missing);
            values[*at] = (i128::from(values[*at]) + sign * step) as i64;
            (*room, missing) = (*room - step, missing - step);
        }
    }
}

/// The value nearest to `from` for which the `sides` are in `relation`, if their difference only
/// rises or only falls with it.
fn solve(from: i64, relation: Relation, sides: impl Fn(i64) -> Option<(i64, i64)>) -> Option<i64> {
    let (left, right) = sides(from)?;
    let is_enough = |value| {
        sides(value).is_some_and(|(a, b)| match relation {
            Relation::Equal => a.cmp(&b) != left.cmp(&right),
            _ => relation.holds(a, b),
        })
    };
    let steps = (0..63).flat_map(|power| [1i64 << power, -1 << power]);
    let mut values = steps.map(|step| from.saturating_add(step));
    let far = values.find(|&value| is_enough(value))?;
    Some(nearest(far, from, is_enough))
}
