//! Finds how an integer compares with earlier ones and with its position, and what its sum is.

use super::{ENOUGH, Learner, comparison};
use crate::format::infer::evidence::{Gap, earlier_integers};
use crate::format::{Count, Expression, FieldId, Relation, RuleKind, Total};

/// One sum that is smaller than this may equal another number by chance.
const MIN_TELLING_SUM: i64 = 20;

/// What is known about a field, `left`, and a later one, `right`, apart from how they compare.
struct Pair {
    is_left_count: bool,
    is_right_count: bool,
    is_right_index: bool,
    /// `left` counts the rows that hold `right`.
    is_own_count: bool,
    are_indices: bool,
    is_same_row: bool,
    /// `left` has so many values that they do not all compare alike by chance.
    is_sure: bool,
    /// `right` has many values, and `left` is no count, and is more than the usual least value.
    may_be_floor: bool,
}

impl Pair {
    /// For when `right` is never above `left`.
    fn upper_bound(&self, gap: Gap) -> Option<Relation> {
        // A real bound is reached, or nearly so, in some test.
        let is_reached = gap.greatest >= -1;
        let is_likely = if self.is_right_count {
            self.is_sure && is_reached
        } else if self.is_left_count {
            // An index into a second list, which also stays inside the first.
            self.is_right_index && !self.is_own_count && (is_reached || gap.best_share > 0.9)
        } else {
            self.is_range() || self.is_sure && is_reached
        };
        let is_strict = gap.greatest < 0 && (self.is_sure || self.is_left_count);
        is_likely.then_some(if is_strict {
            Relation::Greater
        } else {
            Relation::GreaterOrEqual
        })
    }

    /// For when `right` is never below `left`.
    fn lower_bound(&self, gap: Gap) -> Option<Relation> {
        let is_likely = if self.is_left_count || self.is_right_count || !self.is_same_row {
            // Values are usually larger than sizes, so only a bound that is reached means anything.
            gap.least <= 1 && (self.is_sure || self.may_be_floor)
        } else {
            self.is_range()
        };
        is_likely.then_some(if gap.least > 0 && self.is_sure {
            Relation::Less
        } else {
            Relation::LessOrEqual
        })
    }

    /// Whether the two are likely the ends of a range. Two indices in a row most often are.
    fn is_range(&self) -> bool {
        self.is_same_row && (self.is_sure || self.are_indices)
    }
}

impl Learner<'_> {
    pub(super) fn comparisons(&mut self, field: FieldId) {
        let format = self.format;
        let Some(bounds) = format[field].kind.bounds() else {
            return;
        };
        for other in earlier_integers(format, field) {
            if !bounds.high.uses(other)
                && let Some(relation) = self.relation(other, field)
            {
                self.offer(format[field].list, comparison(other, relation, field));
            }
        }
        self.own_position(field);
    }

    /// A value that names a row may have to name a later one, or any but its own.
    fn own_position(&mut self, field: FieldId) {
        let (format, list) = (self.format, self.format[field].list);
        let Some(count) = self.indexed_count(field) else {
            return;
        };
        let count = Count::Exact(Expression::Field(count));
        let mut outer = format.ancestors(list);
        let Some(rows) = outer.find(|&outer| format[outer].count == count) else {
            return;
        };
        let base = self.reach(field).0.clamp(0, 1);
        let own = Expression::Index(rows).plus(base - 1);
        let rule = |relation| RuleKind::Compare(Expression::Field(field), relation, own.clone());
        self.offer_first(list, [Relation::Greater, Relation::NotEqual].map(rule));
    }

    /// The constant bounds of an integer field. A bound that is no constant is taken from the samples.
    fn reach(&self, field: FieldId) -> (i64, i64) {
        let (seen_low, high) = self.evidence.span(field).unwrap_or_default();
        match self.format[field].kind.bounds().map(|bounds| &bounds.low) {
            Some(&Expression::Number(low)) => (low, high),
            _ => (seen_low, high),
        }
    }

    /// Whether the ranges of two fields already say how they compare.
    fn ranges_decide(&self, left: FieldId, right: FieldId) -> bool {
        let (left, right) = (self.reach(left), self.reach(right));
        let are_apart = left.1 < right.0 || right.1 < left.0;
        are_apart || left.0 == left.1 && right.0 == right.1
    }

    /// The relation that may hold between `left` and the later field `right`.
    fn relation(&self, left: FieldId, right: FieldId) -> Option<Relation> {
        if self.ranges_decide(left, right) {
            return None;
        }
        let (format, evidence) = (self.format, self.evidence);
        let [left_index, right_index] = [left, right].map(|field| self.indexed_count(field));
        let pair = Pair {
            is_left_count: format.is_count(left),
            is_right_count: format.is_count(right),
            is_own_count: format
                .counted_by(left)
                .any(|list| list == format[right].list),
            is_right_index: right_index.is_some(),
            are_indices: left_index.is_some() && right_index.is_some(),
            is_same_row: format[left].list == format[right].list,
            is_sure: evidence.row_count(format[left].list) >= ENOUGH,
            may_be_floor: evidence.row_count(format[right].list) >= 4 * ENOUGH
                && !format.is_count(left)
                && self.reach(left).1 > 1,
        };
        match evidence.gap(format, right, &Expression::Field(left)) {
            Some(gap) if (gap.least, gap.greatest) == (0, 0) => {
                // Either of two equal numbers on a line may be the real count.
                (pair.is_sure || format.share_a_line(left, right)).then_some(Relation::Equal)
            }
            Some(gap) if gap.greatest <= 0 => pair.upper_bound(gap),
            Some(gap) if gap.least >= 0 => pair.lower_bound(gap),
            // Two indices into one list, such as the ends of an edge, are often different.
            _ => (pair.is_same_row && pair.are_indices && left_index == right_index)
                .then_some(Relation::NotEqual),
        }
    }

    /// Whether the sum of a column is given, or is always the same.
    pub(super) fn totals(&mut self, field: FieldId) {
        let (format, list) = (self.format, self.format[field].list);
        let Some(scope) = format[list].parent else {
            return;
        };
        let sums: Vec<i64> = (self.evidence.rows(scope))
            .filter_map(|(data, row)| Total::Sum.of(data.values_in(format, row, field)))
            .collect();
        // Samples often share their list, and so its sum.
        let sizes = self.evidence.sizes(format, list);
        let are_varied = sizes.len() >= 3 && sizes.iter().any(|&size| size != sizes[0]);
        let is_telling = are_varied || sums.iter().any(|&sum| sum >= MIN_TELLING_SUM);
        if self.is_constant(field) || !is_telling {
            return;
        }
        let stated = earlier_integers(format, field).into_iter();
        let stated = stated.filter(|&other| format[other].list != list);
        let constant = are_varied.then(|| Expression::Number(sums[0]));
        let sum = Expression::Total(Total::Sum, field);
        let rule = |total| RuleKind::Compare(sum.clone(), Relation::Equal, total);
        let totals = stated.map(Expression::Field).chain(constant);
        self.offer_first(scope, totals.map(rule));
    }
}
