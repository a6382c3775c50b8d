//! Finds the columns that name things listed earlier, and those that have no value in common.

use std::collections::BTreeSet;

use super::{ENOUGH, Learner, RARE, comparison};
use crate::format::{
    Count, Data, FieldId, Format, Kind, Layout, ListId, Relation, Row, Rule, RuleKind,
};

/// Pairs of columns are compared, so only this many are looked at.
const MAX_COLUMNS: usize = 10;
/// The most coordinates that a point has.
const MAX_COORDINATES: usize = 3;
/// Two lists with this many rows together are no sample that was written by hand.
const MANY_ROWS: usize = 4 * ENOUGH;

impl Learner<'_> {
    pub(super) fn sets(&mut self) {
        let format = self.format;
        let is_column = |&field: &FieldId| {
            format.token_list(field) != ListId::ROOT
                && !format.is_count(field)
                && !self.is_constant(field)
        };
        let columns = Vec::from_iter(format.fields().filter(is_column).take(MAX_COLUMNS));
        for &pool in &columns {
            self.members(pool);
        }
        let is_integer = |field: &FieldId| format[*field].kind.bounds().is_some();
        let columns = Vec::from_iter(columns.into_iter().filter(is_integer));
        let lists = Vec::from_iter(columns.chunk_by(|a, b| format[*a].list == format[*b].list));
        for (at, second) in lists.iter().enumerate() {
            for first in &lists[..at] {
                self.disjoint_lists(first, second);
            }
        }
    }

    /// The innermost list that holds both, and in which the tokens of `first` repeat. There is none
    /// if `second` is in the rows of `first`.
    fn common_scope(&self, first: FieldId, second: FieldId) -> Option<ListId> {
        let format = self.format;
        let [first, second] = [first, second].map(|field| format.token_list(field));
        if format.is_within(second, first) {
            return None;
        }
        // Two branches never meet in one row, so they would be disjoint there.
        let repeated =
            (format.ancestors(first)).skip_while(|&list| format[list].layout == Layout::Branch);
        repeated
            .skip(1)
            .find(|&outer| format.is_within(second, outer))
    }

    fn are_distinct(&self, scope: ListId, fields: &[FieldId]) -> bool {
        let kind = RuleKind::Distinct(fields.to_vec());
        self.holds(scope, kind).is_some()
    }

    /// Finds the later fields whose tokens are all among those of `pool`.
    fn members(&mut self, pool: FieldId) {
        let format = self.format;
        let later = format.fields().filter(|&member| {
            member > pool
                && format[member].kind.is_like(&format[pool].kind)
                && !format.is_count(member)
                && !self.is_constant(member)
                && self.indexed_count(member).is_none()
        });
        let mut before: Option<FieldId> = None;
        for member in Vec::from_iter(later.take(MAX_COLUMNS)) {
            let Some(scope) = self.common_scope(pool, member) else {
                continue;
            };
            // A list that introduces things has each of them once.
            if let Some(rule) = self.holds(scope, RuleKind::Among { member, pool })
                && self.are_distinct(scope, &[pool])
                && self.chance_among(scope, member, pool) < RARE
            {
                self.rules.push(rule);
                if let Some(before) = before.replace(member)
                    && format.token_list(before) == format.token_list(member)
                {
                    self.different_ends(scope, [before, member]);
                }
            }
        }
    }

    /// How likely it is that unrelated values of `member` would all be in the pool.
    fn chance_among(&self, scope: ListId, member: FieldId, pool: FieldId) -> f64 {
        let format = self.format;
        let letters = alphabet_size(&format[pool].kind);
        let (mut chance, mut different) = (1.0, 0);
        for (data, row) in self.evidence.rows(scope) {
            let [members, pooled] = [member, pool].map(|field| data.keys(format, row, &[field]));
            different += members.len();
            if format[member].kind.is_text() {
                for word in &members {
                    let words = letters.powi(word.len().min(30) as i32 - 1);
                    chance *= (pooled.len() as f64 / words).min(1.0);
                }
            } else if let Some((low, high)) = span(data.values_in(format, row, member)) {
                // Only the part of the pool between the members shows how dense it is there.
                let inside = pooled.iter().filter(|key| (low..=high).contains(&key[0]));
                let density = inside.count() as f64 / (high.abs_diff(low) as f64 + 1.0);
                chance *= density.powf(members.len() as f64);
            }
        }
        // A few numbers, such as the limits, are in every column.
        if different < ENOUGH && !format[member].kind.is_text() {
            return 1.0;
        }
        chance
    }

    /// Two names in a row are most often the ends of an edge, which is no loop.
    fn different_ends(&mut self, scope: ListId, [from, to]: [FieldId; 2]) {
        let (format, list) = (self.format, self.format.token_list(from));
        let is_never_reversed = RuleKind::Disjoint(vec![from, to], vec![to, from]);
        if self.evidence.row_count(list) >= 2 * ENOUGH && self.offer(scope, is_never_reversed) {
            return;
        }
        let is_integer = format[from].kind.bounds().is_some();
        let kind = if is_integer {
            comparison(from, Relation::NotEqual, to)
        } else {
            RuleKind::Disjoint(vec![from], vec![to])
        };
        if !self.rules.iter().any(|rule| rule.kind == kind) {
            self.offer(list, kind);
        }
    }

    /// Each argument has the integer columns of one list.
    fn disjoint_lists(&mut self, first: &[FieldId], second: &[FieldId]) {
        let Some(scope) = self.common_scope(first[0], second[0]) else {
            return;
        };
        let are_points = first.len() == second.len() && first.len() <= MAX_COORDINATES;
        if are_points {
            self.disjoint(scope, first, second);
            return;
        }
        for &earlier in first {
            let mut found: Vec<FieldId> = Vec::new();
            for &later in second {
                if self.disjoint(scope, &[earlier], &[later]) {
                    // Columns that all avoid one column probably avoid each other too.
                    for &other in &found {
                        self.disjoint(scope, &[other], &[later]);
                    }
                    found.push(later);
                }
            }
        }
    }

    fn disjoint(&mut self, scope: ListId, first: &[FieldId], second: &[FieldId]) -> bool {
        if !(first.iter().zip(second)).all(|(&a, &b)| self.look_alike(a, b)) {
            return false;
        }
        let kind = RuleKind::Disjoint(first.to_vec(), second.to_vec());
        let rule = self.holds(scope, kind);
        let Some(rule) = rule.filter(|rule| !self.rules.contains(rule)) else {
            return false;
        };
        let scopes = self.evidence.rows(scope);
        let clashes = scopes.map(|at| expected_clashes(self.format, at, first, second));
        let is_no_accident = (-clashes.sum::<f64>()).exp() < RARE;
        // Long lists of large numbers never clash anyway. But if neither has a repeat, they are
        // probably things that cannot share a place. Short lists show too little for that guess.
        let rows = |fields: &[FieldId]| self.evidence.row_count(self.format[fields[0]].list);
        let is_likely = is_no_accident
            || rows(first) + rows(second) >= MANY_ROWS
                && rows(first).min(rows(second)) >= ENOUGH
                && self.are_distinct(scope, first)
                && self.are_distinct(scope, second);
        self.rules.extend(is_likely.then_some(rule));
        is_likely
    }

    /// Whether two columns have the same bound, and share much of their ranges.
    fn look_alike(&self, first: FieldId, second: FieldId) -> bool {
        let (Some(a), Some(b)) = (self.evidence.span(first), self.evidence.span(second)) else {
            return false;
        };
        let width = |low: i64, high: i64| high as f64 - low as f64 + 1.0;
        let shared = width(a.0.max(b.0), a.1.min(b.1));
        self.indexed_count(first) == self.indexed_count(second)
            && 2.0 * shared >= width(a.0.min(b.0), a.1.max(b.1))
    }
}

/// Lets each member of a pool have whatever the pool may have.
pub fn widen_members(format: &mut Format) {
    for Rule { kind, .. } in format.rules.clone() {
        let RuleKind::Among { member, pool } = kind else {
            continue;
        };
        let (letters, pool_letters) = (format[member].list, format[pool].list);
        match (&format[member].kind, &format[pool].kind) {
            (Kind::Letter(_), Kind::Letter(_)) => {
                if let (Count::Free(_), Count::Free(_)) =
                    (&format[letters].count, &format[pool_letters].count)
                {
                    format[letters].count = format[pool_letters].count.clone();
                }
            }
            (Kind::Integer(own), Kind::Integer(pool))
                if own.is_constant() && pool.is_constant() => {}
            _ => continue,
        }
        format[member].kind = format[pool].kind.clone();
    }
}

/// How many rows of the two lists in `scope` would agree, if their values were unrelated.
fn expected_clashes(
    format: &Format,
    (data, scope): (&Data, Row),
    first: &[FieldId],
    second: &[FieldId],
) -> f64 {
    let widths = first.iter().zip(second).map(|(&a, &b)| {
        let values = [a, b].map(|field| data.values_in(format, scope, field));
        span(&values.concat()).map_or(1.0, |(low, high)| high.abs_diff(low) as f64 + 1.0)
    });
    let [a, b] = [first, second].map(|fields| data.keys(format, scope, fields).len() as f64);
    a * b / widths.product::<f64>()
}

fn span(values: &[i64]) -> Option<(i64, i64)> {
    Some((*values.iter().min()?, *values.iter().max()?))
}

fn alphabet_size(kind: &Kind) -> f64 {
    let size = match kind {
        Kind::Letter(letters) => letters.len(),
        Kind::Word(words) => BTreeSet::from_iter(words.iter().flat_map(|it| it.chars())).len(),
        Kind::Integer(_) | Kind::Real { .. } => 0,
    };
    size as f64
}
