//! What a format demands of each value at the moment it is drawn, beyond its range.

use std::collections::BTreeMap;

use crate::format::data::{Data, Row};
use crate::format::expression::{Bounds, Expression, Operator, Total};
use crate::format::rule::{GraphShape, Relation, Remainder, Rule, RuleKind};
use crate::format::structure::{Count, FieldId, Format, Kind, ListId};

/// A comparison without totals. If it is an ordering, its relation is `Less` or `LessOrEqual`.
pub(in crate::format) struct Limit {
    left: Expression,
    relation: Relation,
    right: Expression,
}

pub(in crate::format) struct Limits {
    /// Each is filed under the last of its fields to be drawn.
    by_field: BTreeMap<FieldId, Vec<Limit>>,
    /// The fields that make the input longer as they grow, each with a list that it lengthens.
    pub sizes: BTreeMap<FieldId, ListId>,
    pub remainders: BTreeMap<FieldId, Remainder>,
}

impl Limit {
    /// Whether the values that it allows all lie on one side of those that it does not.
    pub fn is_ordering(&self) -> bool {
        self.relation != Relation::NotEqual
            && !self.left.has_remainder()
            && !self.right.has_remainder()
    }

    /// Whether it would hold if `field` had `value` in `row`.
    pub fn allows(
        &self,
        (format, data, row): (&Format, &Data, Row),
        field: FieldId,
        value: i64,
    ) -> bool {
        let value_of = |leaf: &Expression| match leaf {
            Expression::Field(other) if *other == field => Some(value),
            _ => leaf.at(format, data, row),
        };
        let sides = (self.left.evaluate(&value_of)).zip(self.right.evaluate(&value_of));
        sides.is_some_and(|(left, right)| self.relation.holds(left, right))
    }
}

impl Limits {
    pub fn new(format: &Format) -> Self {
        let mut limits = Self {
            by_field: BTreeMap::new(),
            sizes: BTreeMap::new(),
            remainders: (format.rules.iter())
                .filter_map(|rule| Remainder::of(&rule.kind))
                .collect(),
        };
        for list in format.lists() {
            let (Count::Exact(least) | Count::Free(Bounds { low: least, .. })) =
                &format[list].count;
            limits.add_sizes(least, list);
            if let Count::Exact(count) = &format[list].count {
                limits.at_most(format, &Expression::Number(0), count);
            }
        }
        for bounds in format.fields().filter_map(|field| bounds(format, field)) {
            limits.at_most(format, &bounds.low, &bounds.high);
        }
        for rule in &format.rules {
            limits.add_rule(format, rule);
        }
        limits.spread_sizes(format);
        limits
    }

    pub fn of(&self, field: FieldId) -> &[Limit] {
        self.by_field.get(&field).map_or(&[], Vec::as_slice)
    }

    /// Whether every limit holds, of those whose sides `value_of` knows.
    pub fn may_hold(&self, value_of: impl Fn(&Expression) -> Option<i64>) -> bool {
        self.by_field.values().flatten().all(|limit| {
            let sides = value_of(&limit.left).zip(value_of(&limit.right));
            sides.is_none_or(|(left, right)| limit.relation.holds(left, right))
        })
    }

    /// Adds the rule if it is a comparison, or else what it implies for the number of rows.
    fn add_rule(&mut self, format: &Format, rule: &Rule) {
        let rows = |list| rows_in(format, rule.scope, list);
        let values = |field: FieldId| {
            let width = bounds(format, field).map(width);
            rows(format[field].list).zip(width)
        };
        match &rule.kind {
            RuleKind::Compare(left, relation, right) => {
                self.add(format, left, *relation, right);
                // What states the sum of some counts is a size too.
                for (total, stated) in [(left, right), (right, left)] {
                    if let (Expression::Total(Total::Sum, field), Relation::Equal) =
                        (total, relation)
                        && let Some(&list) = self.sizes.get(field)
                    {
                        self.add_sizes(stated, list);
                    }
                }
            }
            RuleKind::Distinct(fields) => {
                if let [field] = fields[..]
                    && let Some((rows, values)) = values(field)
                {
                    self.at_most(format, &rows, &values);
                }
            }
            RuleKind::Permutation(field) => {
                if let Some((rows, values)) = values(*field) {
                    self.add_sizes(&values, format[*field].list);
                    self.add(format, &rows, Relation::Equal, &values);
                }
            }
            RuleKind::Graph {
                shape,
                ends,
                vertices,
            } => {
                let list = ends[1].innermost(format, ends[0].innermost(format, rule.scope));
                let vertices = width(vertices);
                self.add_sizes(&vertices, list);
                if let Some(edges) = rows(list) {
                    self.add_graph(format, *shape, &vertices, &edges);
                }
            }
            RuleKind::Sorted(..)
            | RuleKind::Fixed(..)
            | RuleKind::Symmetric(_)
            | RuleKind::Among { .. }
            | RuleKind::Disjoint(..) => {}
        }
    }

    fn add_graph(
        &mut self,
        format: &Format,
        shape: GraphShape,
        vertices: &Expression,
        edges: &Expression,
    ) {
        let (spanning, two) = (vertices.clone().plus(-1), Expression::Number(2));
        match shape {
            GraphShape::Connected => self.at_most(format, &spanning, edges),
            GraphShape::Tree => {
                self.at_most(format, &spanning, edges);
                let is_mutual = |rule: &Rule| matches!(rule.kind, RuleKind::Graph { shape, .. } if shape == GraphShape::Mutual);
                if format.rules.iter().any(is_mutual) {
                    let twice = spanning.with(Operator::Multiply, two);
                    self.add(format, edges, Relation::Equal, &twice);
                } else {
                    self.at_most(format, edges, &spanning);
                }
            }
            GraphShape::Simple => {
                let ends = spanning.with(Operator::Multiply, vertices.clone());
                self.at_most(format, edges, &ends.with(Operator::Divide, two));
            }
            GraphShape::Acyclic | GraphShape::Mutual => {}
        }
    }

    fn at_most(&mut self, format: &Format, left: &Expression, right: &Expression) {
        self.add(format, left, Relation::LessOrEqual, right);
    }

    fn add(&mut self, format: &Format, left: &Expression, relation: Relation, right: &Expression) {
        match relation {
            Relation::Greater => return self.add(format, right, Relation::Less, left),
            Relation::GreaterOrEqual => return self.at_most(format, right, left),
            Relation::Equal => {
                self.at_most(format, left, right);
                return self.at_most(format, right, left);
            }
            _ => {}
        }
        let Some(last) = fields_in(left).chain(fields_in(right)).max() else {
            return;
        };
        let is_known = |leaf: &Expression| match *leaf {
            Expression::Field(field) => format.is_within(format[last].list, format[field].list),
            Expression::Index(list) => format.is_within(format[last].list, list),
            Expression::Length(word) => {
                word < last && format.is_within(format[last].list, format.token_list(word))
            }
            Expression::Total(..) => false,
            _ => true,
        };
        if [left, right]
            .into_iter()
            .flat_map(Expression::leaves)
            .all(is_known)
        {
            self.by_field.entry(last).or_default().push(Limit {
                left: left.clone(),
                relation,
                right: right.clone(),
            });
        }
    }

    fn add_sizes(&mut self, expression: &Expression, list: ListId) {
        for field in fields_in(expression) {
            self.sizes.entry(field).or_insert(list);
        }
    }

    /// An earlier field that a size may not be less than is a size too.
    fn spread_sizes(&mut self, format: &Format) {
        for field in format.fields().rev() {
            let Some(&list) = self.sizes.get(&field) else {
                continue;
            };
            let is_lower = |limit: &&Limit| limit.is_ordering() && limit.right.uses(field);
            let lower = self.of(field).iter().filter(is_lower);
            let mut lower: Vec<_> = lower.map(|limit| limit.left.clone()).collect();
            lower.extend(bounds(format, field).map(|bounds| bounds.low.clone()));
            for expression in &lower {
                self.add_sizes(expression, list);
            }
        }
    }
}

pub(super) fn fields_in(expression: &Expression) -> impl Iterator<Item = FieldId> {
    let leaves = expression.leaves().into_iter();
    leaves.filter_map(|leaf| match leaf {
        Expression::Field(field) => Some(*field),
        _ => None,
    })
}

fn bounds(format: &Format, field: FieldId) -> Option<&Bounds> {
    match &format[field].kind {
        Kind::Integer(bounds) => Some(bounds),
        _ => None,
    }
}

/// How many integers lie within `bounds`.
fn width(bounds: &Bounds) -> Expression {
    (bounds
        .high
        .clone()
        .with(Operator::Subtract, bounds.low.clone()))
    .plus(1)
}

/// How many rows `list` has in a row of `scope`, if the fields of that row tell.
fn rows_in(format: &Format, scope: ListId, list: ListId) -> Option<Expression> {
    let mut between = format.ancestors(list).take_while(|&list| list != scope);
    between.try_fold(Expression::Number(1), |rows, list| {
        match &format[list].count {
            Count::Exact(count) if count.innermost(format, scope) == scope => {
                Some(rows.with(Operator::Multiply, count.clone()))
            }
            _ => None,
        }
    })
}

/// The value nearest to `bad` that `is_good`, on the way from `good`.
pub(super) fn nearest(mut good: i64, mut bad: i64, is_good: impl Fn(i64) -> bool) -> i64 {
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        if is_good(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}
