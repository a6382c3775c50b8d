//! Finds the bounds of a format that none of a problem's inputs reaches.

mod possible;
#[cfg(test)]
mod tests;

use super::data::{Data, Row};
use super::expression::{Bounds, Expression};
use super::rule::{Relation, Rule, RuleKind};
use super::structure::{Count, Format, Kind, Layout, ListId};

/// At most this many bounds are examined and reported.
const MAX_MISSED: usize = 100;

/// What a bound limits.
#[derive(Clone)]
enum Measure {
    Value(Expression),
    /// The number of rows of a list whose count the input does not state.
    Rows(ListId),
}

/// One end of a range, or a rule such as `sum(n)<=1000`.
struct Bound {
    measure: Measure,
    limit: Expression,
    is_upper: bool,
    /// The measure and the limit have a value in each row of this list.
    list: ListId,
}

/// The place where some inputs come nearest to a bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Approach {
    distance: u64,
    value: i64,
    limit: i64,
}

/// How near some inputs come to each bound of a format.
#[derive(Default)]
pub struct Reach(Vec<Option<Approach>>);

impl Reach {
    /// `data` must be valid.
    pub fn of(format: &Format, data: &Data) -> Self {
        let nearest = |bound: &Bound| {
            let rows = data.rows(bound.list);
            rows.filter_map(|row| bound.approach(format, data, row))
                .min()
        };
        Self(bounds(format).iter().map(nearest).collect())
    }

    /// Takes in the reach of further inputs.
    pub fn add(&mut self, other: Self) {
        self.0.resize(other.0.len(), None);
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.iter().copied().chain(other).min();
        }
    }

    /// Describes each bound that was not reached, although a valid input could reach it.
    pub fn missed(&self, format: &Format) -> Vec<String> {
        let all = bounds(format).into_iter().zip(&self.0);
        let missed = all.filter(|(_, nearest)| nearest.is_none_or(|nearest| nearest.distance > 0));
        let mut messages: Vec<String> = (missed.take(MAX_MISSED))
            .filter(|(bound, _)| possible::can_reach(format, bound))
            .map(|(bound, nearest)| bound.describe(format, *nearest))
            .collect();
        messages.dedup();
        messages
    }
}

fn bounds(format: &Format) -> Vec<Bound> {
    let mut all = Vec::new();
    let mut add = |measure: Measure, Bounds { low, high }, list| {
        all.extend([(low, false), (high, true)].map(|(limit, is_upper)| Bound {
            measure: measure.clone(),
            limit,
            is_upper,
            list,
        }));
    };
    for field in format.fields() {
        if let Some(range) = range(&format[field].kind) {
            add(
                Measure::Value(Expression::Field(field)),
                range,
                format[field].list,
            );
        }
    }
    for list in format
        .lists()
        .filter(|&list| format[list].layout != Layout::Branch)
    {
        if let (Count::Free(range), Some(parent)) = (&format[list].count, format[list].parent) {
            add(Measure::Rows(list), range.clone(), parent);
        }
    }
    all.extend(format.rules.iter().filter_map(|rule| of_rule(format, rule)));
    all
}

fn range(kind: &Kind) -> Option<Bounds> {
    match kind {
        Kind::Integer(bounds) => Some(bounds.clone()),
        Kind::Real { low, high, .. } => Some(Bounds::of(*low, *high)),
        Kind::Word(_) | Kind::Letter(_) => None,
    }
}

/// The bound that `rule` sets, if it puts something below or above a number.
fn of_rule(format: &Format, rule: &Rule) -> Option<Bound> {
    let RuleKind::Compare(left, relation, right) = &rule.kind else {
        return None;
    };
    let (smaller, larger, gap) = match relation {
        Relation::Less => (left, right, 1),
        Relation::LessOrEqual => (left, right, 0),
        Relation::Greater => (right, left, 1),
        Relation::GreaterOrEqual => (right, left, 0),
        Relation::Equal | Relation::NotEqual => return None,
    };
    let constant = |side: &Expression| side.evaluate(&|_| None);
    let (value, limit, is_upper) = match (constant(smaller), constant(larger)) {
        (None, Some(limit)) => (smaller, limit.checked_sub(gap)?, true),
        (Some(limit), None) => (larger, limit.checked_add(gap)?, false),
        _ => return None,
    };
    let list = value.innermost(format, rule.scope);
    // A total is taken over the whole scope, and so has no value in an inner row.
    let has_total = (value.leaves().iter()).any(|leaf| matches!(leaf, Expression::Total(..)));
    (!has_total || list == rule.scope).then(|| Bound {
        measure: Measure::Value(value.clone()),
        limit: Expression::Number(limit),
        is_upper,
        list,
    })
}

impl Bound {
    fn approach(&self, format: &Format, data: &Data, row: Row) -> Option<Approach> {
        let value = match &self.measure {
            Measure::Value(value) => value.at(format, data, row)?,
            Measure::Rows(list) => data.numbers_in(format, row, *list).len() as i64,
        };
        let limit = self.limit.at(format, data, row)?;
        Some(Approach {
            distance: value.abs_diff(limit),
            value,
            limit,
        })
    }

    fn describe(&self, format: &Format, nearest: Option<Approach>) -> String {
        let name = self.measure.name(format, self.list);
        let Some(Approach { value, limit, .. }) = nearest else {
            return format!("no case has a value for {name}");
        };
        let show = |number: i64| match self.measure {
            Measure::Value(Expression::Field(field)) => format[field].kind.show(number),
            _ => number.to_string(),
        };
        let (value, limit) = (show(value), show(limit));
        let end = if self.is_upper { "upper" } else { "lower" };
        let start = format!("no case reaches the {end} bound of {name}, which is");
        if self.limit.evaluate(&|_| None).is_some() {
            return format!("{start} {limit}; the nearest is {value}");
        }
        let written = format.show_expression(&self.limit, self.list);
        format!("{start} {written}; the nearest is {value}, where the bound is {limit}")
    }
}

impl Measure {
    fn name(&self, format: &Format, list: ListId) -> String {
        let rows = match self {
            Self::Value(value) => return format.show_expression(value, list),
            Self::Rows(rows) => *rows,
        };
        let inside = format.fields().map(|field| &format[field]);
        let mut inside = inside.filter(|field| format.is_within(field.list, rows));
        let first = inside.find(|field| !field.name.is_empty());
        let name = first.map_or("fixed words", |field| &field.name);
        match format[rows].layout {
            Layout::Letters => format!("the length of {name}"),
            Layout::Words => format!("the number of values of {name}"),
            Layout::Lines | Layout::Branch => format!("the number of repetitions of {name}"),
        }
    }
}
