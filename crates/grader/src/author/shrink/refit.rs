//! Mends data that a cut has left outside its format. It tries small changes only, and the caller
//! checks whether they were enough.

use std::collections::HashSet;

use super::cut::{Keep, cut};
use super::dimension::Dimension;
use super::renumber::{GONE, Orphans};
use crate::format::{
    Data, Expression, FieldId, Format, GraphShape, Layout, ListId, Relation, Remainder, Row, Rule,
    RuleKind, Total,
};

/// One change may break another rule, so there are several rounds.
const ROUNDS: usize = 4;

pub fn refit(format: &Format, mut data: Data) -> Option<Data> {
    for _ in 0..ROUNDS {
        let mut fitter = Fitter {
            format,
            data: &mut data,
        };
        for field in format.fields() {
            fitter.range(field)?;
        }
        let mut is_whole = true;
        for rule in &format.rules {
            if !rule.holds(format, fitter.data) {
                is_whole = false;
                fitter.rule(rule)?;
            }
        }
        if is_whole {
            break;
        }
    }
    Some(data)
}

struct Fitter<'a> {
    format: &'a Format,
    data: &'a mut Data,
}

impl Fitter<'_> {
    /// Removes these rows, or the queries that they are the branches of.
    fn drop_rows(&mut self, rows: Vec<Row>) -> Option<()> {
        let format = self.format;
        let Some(first) = rows.first() else {
            return Some(());
        };
        let mut lists = format.ancestors(first.list);
        let list = lists.find(|&list| format[list].layout != Layout::Branch)?;
        let dimension = Dimension::of(format, list)?;
        let mut keep: Keep = vec![None; self.data.row_count(dimension.owner(format))];
        for row in rows {
            let row = self.data.holder(format, row, list)?;
            let owner = self.data.holder(format, row, dimension.owner(format))?;
            let all = || vec![true; dimension.size(format, self.data, owner)];
            *keep[owner.number]
                .get_or_insert_with(all)
                .get_mut(self.data.position(row))? = false;
        }
        cut(format, self.data, dimension, &keep, Orphans::Shift)
    }

    /// Keeps only the first items of each count that is above its limit.
    fn lower_counts(&mut self, count: FieldId, limits: Vec<(Row, i64)>) -> Option<()> {
        let (format, dimension) = (self.format, Dimension::Stated(count));
        let mut keep: Keep = vec![None; self.data.row_count(format[count].list)];
        for (row, limit) in limits {
            let owner = self.data.holder(format, row, format[count].list)?;
            let items = 0..dimension.size(format, self.data, owner) as i64;
            keep[owner.number] = Some(items.map(|item| item < limit).collect());
        }
        cut(format, self.data, dimension, &keep, Orphans::Merge)
    }

    fn range(&mut self, field: FieldId) -> Option<()> {
        let format = self.format;
        let Some(bounds) = format[field]
            .kind
            .bounds()
            .filter(|bounds| !bounds.is_constant())
        else {
            return Some(());
        };
        let rows = self.data.rows(format[field].list);
        self.drop_rows(
            rows.filter(|row| self.data[field][row.number] == GONE)
                .collect(),
        )?;
        let (is_count, mut too_high) = (format.is_count(field), Vec::new());
        for row in self.data.rows(format[field].list) {
            let (low, high) = bounds.at(format, self.data, row)?;
            let value = &mut self.data[field][row.number];
            if !is_count {
                *value = (*value).min(high).max(low);
            } else if *value > high {
                too_high.push((row, high));
            }
        }
        if too_high.is_empty() {
            return Some(());
        }
        self.lower_counts(field, too_high)
    }

    fn rule(&mut self, rule: &Rule) -> Option<()> {
        let format = self.format;
        if let Some((field, remainder)) = Remainder::of(&rule.kind) {
            return self.round(field, remainder);
        }
        match &rule.kind {
            RuleKind::Among { .. } | RuleKind::Disjoint(..) => {
                let scopes = self.data.rows(rule.scope);
                let strays = scopes.flat_map(|scope| rule.strays(format, self.data, scope));
                self.drop_rows(strays.collect())
            }
            RuleKind::Compare(Expression::Total(total, field), relation, other) => {
                self.total(rule.scope, (*total, *field), *relation, other)
            }
            RuleKind::Compare(left, relation, right) => {
                self.compare(rule.scope, left, *relation, right)
            }
            RuleKind::Distinct(fields) => {
                let key = |data: &Data, row| {
                    let values = fields
                        .iter()
                        .map(|&field| data.values_in(format, row, field).to_vec());
                    Some(values.collect::<Vec<_>>())
                };
                self.drop_repeats(rule.scope, format.token_list(*fields.first()?), key)
            }
            RuleKind::Graph {
                shape: GraphShape::Simple,
                ends,
                ..
            } => {
                let key = |data: &Data, row| {
                    let (from, to) = (
                        ends[0].at(format, data, row)?,
                        ends[1].at(format, data, row)?,
                    );
                    (from != to).then(|| (from.min(to), from.max(to)))
                };
                self.drop_repeats(rule.scope, ends[1].innermost(format, rule.scope), key)
            }
            RuleKind::Permutation(field) => self.permutation(rule.scope, *field),
            RuleKind::Fixed(position, field, value) => {
                for scope in self.data.rows(rule.scope) {
                    let value = value.at(format, self.data, scope)?;
                    for number in position.rows(format, self.data, scope, *field) {
                        self.data[*field][number] = value;
                    }
                }
                (!format.is_count(*field)).then_some(())
            }
            _ => Some(()),
        }
    }

    /// Rounds each value down, or up if its range demands that. A count is cut further.
    fn round(&mut self, field: FieldId, remainder: Remainder) -> Option<()> {
        let format = self.format;
        let (is_count, mut limits) = (format.is_count(field), Vec::new());
        for row in self.data.rows(format[field].list) {
            let (low, _) = format[field].kind.span(format, self.data, row)?;
            let value = &mut self.data[field][row.number];
            let rounded = remainder.below(*value)?.max(remainder.above(low)?);
            if !is_count {
                *value = rounded;
            } else if rounded < *value {
                limits.push((row, rounded));
            } else if rounded > *value {
                return None;
            }
        }
        if limits.is_empty() {
            return Some(());
        }
        self.lower_counts(field, limits)
    }

    /// Removes each row that has no key, or the key of an earlier row.
    fn drop_repeats<Key: Eq + std::hash::Hash>(
        &mut self,
        scope: ListId,
        list: ListId,
        key: impl Fn(&Data, Row) -> Option<Key>,
    ) -> Option<()> {
        let mut repeats = Vec::new();
        for scope in self.data.rows(scope) {
            let (rows, mut seen) = (self.data.rows_in(self.format, scope, list), HashSet::new());
            repeats.extend(
                rows.filter(|&row| key(self.data, row).is_none_or(|key| !seen.insert(key))),
            );
        }
        self.drop_rows(repeats)
    }

    /// Replaces the values by their ranks.
    fn permutation(&mut self, scope: ListId, field: FieldId) -> Option<()> {
        let format = self.format;
        for scope in self.data.rows(scope) {
            let mut rows: Vec<Row> = self
                .data
                .rows_in(format, scope, format[field].list)
                .collect();
            let low = format[field]
                .kind
                .bounds()?
                .low
                .at(format, self.data, *rows.first()?)?;
            rows.sort_by_key(|row| self.data[field][row.number]);
            for (row, value) in rows.into_iter().zip(low..) {
                self.data[field][row.number] = value;
            }
        }
        (!format.is_count(field)).then_some(())
    }

    fn compare(
        &mut self,
        scope: ListId,
        left: &Expression,
        relation: Relation,
        right: &Expression,
    ) -> Option<()> {
        let format = self.format;
        let is_total = |leaf: &&Expression| matches!(leaf, Expression::Total(..));
        if [left, right]
            .iter()
            .any(|side| side.leaves().iter().any(is_total))
        {
            return Some(());
        }
        let (mut unmended, mut too_high) = (Vec::new(), None::<(FieldId, Vec<_>)>);
        for row in self
            .data
            .rows(right.innermost(format, left.innermost(format, scope)))
        {
            let (a, b) = (
                left.at(format, self.data, row)?,
                right.at(format, self.data, row)?,
            );
            if relation.holds(a, b) {
                continue;
            }
            let near = |value: i64| [value, value.saturating_sub(1), value.saturating_add(1)];
            let lefts = near(b)
                .into_iter()
                .filter(|&a| relation.holds(a, b))
                .map(|a| (left, a));
            let rights = near(a)
                .into_iter()
                .filter(|&b| relation.holds(a, b))
                .map(|b| (right, b));
            // Lowering a value is preferred to raising one.
            let mut changes: Vec<_> = rights.chain(lefts).collect();
            changes.sort_by_key(|&(side, value)| value > if side == left { a } else { b });
            if relation.holds(b, a) && self.swap(row, left, right)
                || changes
                    .iter()
                    .any(|&(side, value)| self.set(row, side, value))
            {
                continue;
            }
            match changes.first() {
                Some(&(&Expression::Field(count), limit)) if format.is_count(count) => {
                    let (first, limits) = too_high.get_or_insert((count, Vec::new()));
                    limits.extend((*first == count).then_some((row, limit)));
                }
                _ => unmended.push(row),
            }
        }
        match too_high {
            Some((count, limits)) => self.lower_counts(count, limits),
            None => self.drop_rows(unmended),
        }
    }

    /// The field that `side` is, if it can be changed in `row` alone.
    fn changeable(&self, row: Row, side: &Expression) -> Option<FieldId> {
        match *side {
            Expression::Field(field) if self.format[field].list == row.list => {
                (!self.format.is_count(field)).then_some(field)
            }
            _ => None,
        }
    }

    /// Turns an edge or a range in a list around.
    fn swap(&mut self, row: Row, left: &Expression, right: &Expression) -> bool {
        let fields = self.changeable(row, left).zip(self.changeable(row, right));
        let Some((left, right)) = fields.filter(|_| row.list != ListId::ROOT) else {
            return false;
        };
        let values = (self.data[right][row.number], self.data[left][row.number]);
        (self.data[left][row.number], self.data[right][row.number]) = values;
        true
    }

    /// Gives `side` the value, if it is a field whose range has that.
    fn set(&mut self, row: Row, side: &Expression, value: i64) -> bool {
        let in_range = |&field: &FieldId| {
            let span = self.format[field].kind.span(self.format, self.data, row);
            span.is_some_and(|(low, high)| (low..=high).contains(&value))
        };
        let field = self.changeable(row, side).filter(in_range);
        field
            .map(|field| self.data[field][row.number] = value)
            .is_some()
    }

    /// Restores a sum, or a letter that was cut away.
    fn total(
        &mut self,
        scope: ListId,
        (total, field): (Total, FieldId),
        relation: Relation,
        other: &Expression,
    ) -> Option<()> {
        let format = self.format;
        for scope in self.data.rows(scope) {
            let found = total.of(self.data.values_in(format, scope, field))?;
            let wanted = other.at(format, self.data, scope)?;
            if relation.holds(found, wanted) || self.set(scope, other, found) {
                continue;
            }
            let numbers = self.data.numbers_in(format, scope, format[field].list);
            let values = &mut self.data[field][numbers];
            match total {
                Total::Count(letter) if found < wanted => {
                    // The commonest letter is the background, and a new letter hides the least there.
                    let start = &values[..values.len().min(200)];
                    let others = start.iter().copied().filter(|&other| other != letter);
                    let background = others.max_by_key(|&other| {
                        (other == i64::from(b'.'), Total::Count(other).of(start))
                    })?;
                    let places = values.iter_mut().filter(|value| **value == background);
                    places
                        .take((wanted - found) as usize)
                        .for_each(|value| *value = letter);
                }
                Total::Sum => {
                    let largest = values.iter_mut().max()?;
                    *largest = largest.checked_add(wanted.checked_sub(found)?)?;
                }
                _ => {}
            }
        }
        (!format.is_count(field)).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::refit;
    use crate::format::Format;

    #[test]
    #[rustfmt::skip]
    fn rows_go_and_values_are_rounded_until_the_rules_hold() {
        for (notation, broken, mended) in [
            ("n:1..9 m:0..9 / s:[a-z]{1..3}*n / (t:[a-z]{1..3} w:ab|c|de)*m among(t,s) among(w,s)",
                "2 3;ab c;c ab;de c;ab de", "2 1;ab c;c ab"),
            ("n:1..9 m:0..9 / (x:1..9 y:1..9)*n / (p:1..9 q:1..9)*m disjoint(x,y,p,q)",
                "1 2;1 2;1 2;2 1", "1 1;1 2;2 1"),
            ("n:1..9 n%2==1 / a:30..99*n a%25==0", "4;30 74 75 99", "3;50 50 75"),
        ] {
            let format = Format::parse(notation).unwrap();
            let data = refit(&format, format.read(&broken.replace(';', "\n")).unwrap()).unwrap();
            assert_eq!(format.write(&data).trim_end().replace('\n', ";"), mended);
            assert!(format.allows(&data));
        }
    }
}
