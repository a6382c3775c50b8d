//! Tells whether a valid input can reach a bound, which a rule such as `u<v` may rule out.
//!
//! It looks for a sketch of such an input: one value for each field and one size for each list,
//! each at or next to an end of its range. If it finds none, the bound counts as out of reach.

use std::collections::BTreeMap;

use super::{Bound, Measure, range};
use crate::format::expression::{Bounds, Expression, Total};
use crate::format::generate::Limits;
use crate::format::rule::{Rule, RuleKind};
use crate::format::structure::{Count, FieldId, Format, Item, ListId};

/// How many values are tried for one bound.
const MAX_STEPS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    Value(FieldId),
    Size(ListId),
}

struct Sketch<'a> {
    format: &'a Format,
    bound: &'a Bound,
    limits: Limits,
    known: BTreeMap<Unknown, i64>,
    steps: usize,
}

pub fn can_reach(format: &Format, bound: &Bound) -> bool {
    // How many neighbours one vertex may have is more than a sketch can tell.
    let is_graph = |rule: &Rule| matches!(rule.kind, RuleKind::Graph { .. });
    if let Measure::Value(Expression::Field(field)) = bound.measure
        && format.is_count(field)
        && !format.is_header(bound.list)
        && format.rules.iter().any(is_graph)
    {
        return false;
    }
    let mut unknowns = Vec::new();
    list_unknowns(format, ListId::ROOT, &mut unknowns);
    let mut sketch = Sketch {
        format,
        bound,
        limits: Limits::new(format),
        known: BTreeMap::new(),
        steps: 0,
    };
    sketch.complete(&unknowns)
}

/// Adds those of `list`, in the order of the input.
fn list_unknowns(format: &Format, list: ListId, unknowns: &mut Vec<Unknown>) {
    unknowns.push(Unknown::Size(list));
    for item in &format[list].items {
        match item {
            Item::Field(field) => unknowns.push(Unknown::Value(*field)),
            Item::List(inner) => list_unknowns(format, *inner, unknowns),
            Item::Choice(branches) => {
                for branch in branches {
                    list_unknowns(format, *branch, unknowns);
                }
            }
            Item::EndOfLine => {}
        }
    }
}

impl Sketch<'_> {
    fn complete(&mut self, unknowns: &[Unknown]) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.is_at_bound() == Some(false) || !self.obeys_rules() {
            return false;
        }
        let Some((&next, rest)) = unknowns.split_first() else {
            return self.is_at_bound() == Some(true);
        };
        let Some(range) = self.range(next) else {
            return self.complete(rest);
        };
        let Some((low, high)) = self.value(&range.low).zip(self.value(&range.high)) else {
            return false;
        };
        let mut values = vec![low, high, low.saturating_add(1), high.saturating_sub(1)];
        values.truncate(high.saturating_sub(low).saturating_add(1).max(0) as usize);
        for value in values {
            self.known.insert(next, value);
            if self.complete(rest) {
                return true;
            }
        }
        self.known.remove(&next);
        false
    }

    /// `None` for a word or a letter, and for anything inside an empty list.
    fn range(&self, unknown: Unknown) -> Option<Bounds> {
        let (holder, range) = match unknown {
            Unknown::Value(field) => (
                Some(self.format[field].list),
                range(&self.format[field].kind)?,
            ),
            Unknown::Size(list) => match self.format[list].count.clone() {
                Count::Free(range) => (self.format[list].parent, range),
                Count::Exact(high) => (
                    self.format[list].parent,
                    Bounds {
                        low: high.clone(),
                        high,
                    },
                ),
            },
        };
        holder
            .is_none_or(|list| self.size(list) > Some(0))
            .then_some(range)
    }

    /// `None` until both sides are known.
    fn is_at_bound(&self) -> Option<bool> {
        if self.size(self.bound.list)? == 0 {
            return Some(false);
        }
        let value = match &self.bound.measure {
            Measure::Value(value) => self.value_in(value, self.bound.list)?,
            Measure::Rows(list) => self.size(*list)?,
        };
        Some(value == self.value(&self.bound.limit)?)
    }

    /// A rule about something that is not known holds so far.
    fn obeys_rules(&self) -> bool {
        let holds = |Rule { scope, kind }: &Rule| match kind {
            RuleKind::Compare(left, relation, right) => {
                Some(relation.holds(self.value_in(left, *scope)?, self.value_in(right, *scope)?))
            }
            RuleKind::Among { member, pool } => Some(self.field(*member)? == self.field(*pool)?),
            _ => None,
        };
        self.format
            .rules
            .iter()
            .all(|rule| holds(rule) != Some(false))
            && self.limits.may_hold(|side| self.value(side))
    }

    fn value(&self, expression: &Expression) -> Option<i64> {
        self.value_in(expression, ListId::ROOT)
    }

    /// Totals are taken over one row of `scope`.
    fn value_in(&self, expression: &Expression, scope: ListId) -> Option<i64> {
        let format = self.format;
        let rows = |field: FieldId| {
            let mut lists = format
                .ancestors(format[field].list)
                .take_while(|&list| list != scope);
            lists.try_fold(1i64, |rows, list| {
                Some(rows.saturating_mul(self.size(list)?))
            })
        };
        expression.evaluate(&|leaf| match *leaf {
            Expression::Field(field) | Expression::Total(Total::Min | Total::Max, field) => {
                self.field(field)
            }
            Expression::Index(_) => Some(1),
            Expression::Length(word) => self.size(format[word].list),
            Expression::Total(Total::Sum, field) => {
                Some(self.field(field)?.saturating_mul(rows(field)?))
            }
            Expression::Total(Total::Letters, word) => rows(word),
            _ => None,
        })
    }

    fn field(&self, field: FieldId) -> Option<i64> {
        self.known.get(&Unknown::Value(field)).copied()
    }

    fn size(&self, list: ListId) -> Option<i64> {
        self.known.get(&Unknown::Size(list)).copied()
    }
}
