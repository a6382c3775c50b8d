//! Finds the rules that hold on all the samples. A rule that follows from the ranges or from
//! another rule is left out, and so is one that the samples had next to no chance to break.

use super::evidence::{Evidence, earlier_integers};
use crate::format::{
    Bounds, Count, Expression, FieldId, Format, GraphShape, Kind, Layout, ListId, Operator, Order,
    Position, Relation, Rule, RuleKind, Total,
};

/// With this many values, a relation between two fields does not hold by chance.
const ENOUGH: usize = 5;
/// A letter is fixed at a position if the chance of always seeing it there is below this.
const MAX_CHANCE: f64 = 0.02;

pub fn learn(format: &mut Format, evidence: &Evidence) {
    let mut learner = Learner {
        format,
        evidence,
        rules: Vec::new(),
    };
    for list in format.lists() {
        let Some(scope) = format[list].parent else {
            continue;
        };
        if matches!(format[list].layout, Layout::Lines | Layout::Words) {
            let is_graph = learner.graph(list, scope);
            learner.order(list, scope, is_graph);
        }
    }
    for field in format.fields() {
        if matches!(format[field].kind, Kind::Integer(_)) {
            learner.comparisons(field);
            learner.totals(field);
        }
        learner.places(field);
    }
    format.rules = learner.rules;
}

struct Learner<'a> {
    format: &'a Format,
    evidence: &'a Evidence,
    rules: Vec<Rule>,
}

impl Learner<'_> {
    fn holds(&self, scope: ListId, kind: RuleKind) -> Option<Rule> {
        let rule = Rule { scope, kind };
        self.evidence.supports(self.format, &rule).then_some(rule)
    }

    /// Adds the rule if it holds, and returns whether it does.
    fn offer(&mut self, scope: ListId, kind: RuleKind) -> bool {
        let rule = self.holds(scope, kind);
        rule.map(|rule| self.rules.push(rule)).is_some()
    }

    /// The count that bounds `field`, if that is what makes it an index.
    fn indexed_count(&self, field: FieldId) -> Option<FieldId> {
        let Kind::Integer(bounds) = &self.format[field].kind else {
            return None;
        };
        let mut counts = earlier_integers(self.format, field).into_iter();
        counts.find(|&count| bounds.high.uses(count))
    }

    /// The vertices that the values of `fields` may stand for: from 0 if one of them is 0.
    fn vertices(&self, fields: &[FieldId]) -> Option<Bounds> {
        let spans = fields.iter().map(|&field| self.evidence.span(field));
        let is_from_zero = spans.flatten().any(|(low, _)| low == 0);
        let sizes = fields
            .iter()
            .filter_map(|&field| match &self.format[field].kind {
                Kind::Integer(Bounds { high, .. }) if self.indexed_count(field).is_some() => {
                    Some(high)
                }
                _ => None,
            });
        let size = sizes.map(Expression::without_offset).next_back()?.clone();
        Some(Bounds {
            low: Expression::Number(i64::from(!is_from_zero)),
            high: size.plus(-i64::from(is_from_zero)),
        })
    }

    /// Returns whether the rows of `list` are edges with no repeats.
    fn graph(&mut self, list: ListId, scope: ListId) -> bool {
        let format = self.format;
        let is_integer = |&field: &FieldId| matches!(format[field].kind, Kind::Integer(_));
        let fields: Vec<_> = format.fields_of(list).filter(is_integer).collect();
        let mut readings = Vec::new();
        for pair in fields.windows(2) {
            let ends = [pair[0], pair[1]].map(Expression::Field);
            readings.extend(
                self.vertices(pair)
                    .map(|vertices| (scope, ends, vertices, true)),
            );
        }
        if let Some(&field) = fields.first()
            && let Some(vertices) = self.vertices(&[field])
            && let Expression::Number(base) = vertices.low
        {
            // An array of parents leaves out the root, and adjacency lists have a line for each vertex.
            let child = Expression::Index(list).plus(base);
            readings.push((
                scope,
                [child, Expression::Field(field)],
                vertices.clone(),
                false,
            ));
            if let (Layout::Words, Some(outer)) = (format[list].layout, format[scope].parent) {
                let owner = Expression::Index(scope).plus(base - 1);
                readings.push((outer, [owner, Expression::Field(field)], vertices, false));
            }
        }
        for (scope, ends, vertices, is_edge_list) in readings {
            let known = |leaf: &&Expression| leaf.innermost(format, ListId::ROOT) <= scope;
            if !vertices.high.leaves().iter().all(known) {
                continue;
            }
            let mut offer = |shape| {
                let (ends, vertices) = (ends.clone(), vertices.clone());
                self.offer(
                    scope,
                    RuleKind::Graph {
                        shape,
                        ends,
                        vertices,
                    },
                )
            };
            let is_adjacency = format[list].parent != Some(scope);
            let is_mutual = is_adjacency && offer(GraphShape::Mutual);
            if offer(GraphShape::Tree) {
                return true;
            }
            if is_edge_list || is_mutual {
                let is_connected = offer(GraphShape::Connected);
                let is_simple = is_edge_list && offer(GraphShape::Simple);
                if is_edge_list {
                    self.acyclic(scope, &ends, &vertices);
                }
                if is_simple || is_connected || is_mutual {
                    return is_simple;
                }
            }
        }
        false
    }

    fn acyclic(&mut self, scope: ListId, ends: &[Expression; 2], vertices: &Bounds) {
        let [from, to] = ends.clone();
        let is_ordered = [Relation::Less, Relation::Greater]
            .into_iter()
            .any(|relation| {
                (self.holds(scope, RuleKind::Compare(from.clone(), relation, to.clone()))).is_some()
            });
        if !is_ordered && self.evidence.row_count(to.innermost(self.format, scope)) >= 2 * ENOUGH {
            let (shape, ends, vertices) = (GraphShape::Acyclic, ends.clone(), vertices.clone());
            self.offer(
                scope,
                RuleKind::Graph {
                    shape,
                    ends,
                    vertices,
                },
            );
        }
    }

    /// Whether the columns of `list` are sorted or distinct.
    fn order(&mut self, list: ListId, scope: ListId, is_graph: bool) {
        let format = self.format;
        let neighbours = self
            .evidence
            .sizes(format, list)
            .into_iter()
            .map(|size| (size - 1).max(0));
        let neighbours: i64 = neighbours.sum();
        let columns: Vec<_> = (format.fields())
            .filter(|&field| format.token_list(field) == list && !format.is_count(field))
            .collect();
        let mut has_distinct_rows = is_graph;
        for &field in &columns {
            let is_constant = self
                .evidence
                .span(field)
                .is_none_or(|(low, high)| low == high);
            let is_enough = neighbours >= if is_graph { 20 } else { 4 };
            if is_enough && !is_constant && !matches!(format[field].kind, Kind::Word(_)) {
                _ = self.offer(scope, RuleKind::Sorted(field, Order::Ascending))
                    || self.offer(scope, RuleKind::Sorted(field, Order::Descending));
            }
            if neighbours >= 3 && !has_distinct_rows {
                has_distinct_rows = self.indexed_count(field).is_some()
                    && self.offer(scope, RuleKind::Permutation(field))
                    || self.offer(scope, RuleKind::Distinct(vec![field]));
            } else if neighbours >= 2 * ENOUGH as i64 {
                self.offer(scope, RuleKind::Distinct(vec![field]));
            }
        }
        if neighbours >= 3 && !has_distinct_rows {
            (2..=columns.len())
                .any(|end| self.offer(scope, RuleKind::Distinct(columns[..end].to_vec())));
        }
    }

    /// The constant bounds of an integer field. A bound that is no constant is taken from the samples.
    fn reach(&self, field: FieldId) -> (i64, i64) {
        let (low, high) = self.evidence.span(field).unwrap_or_default();
        match self.format[field].kind {
            Kind::Integer(Bounds {
                low: Expression::Number(low),
                ..
            }) => (low, high),
            _ => (low, high),
        }
    }

    fn comparisons(&mut self, field: FieldId) {
        let (format, list) = (self.format, self.format[field].list);
        let Kind::Integer(bounds) = &format[field].kind else {
            return;
        };
        for other in earlier_integers(format, field) {
            if !bounds.high.uses(other)
                && let Some(relation) = self.relation(other, field)
            {
                let [left, right] = [other, field].map(Expression::Field);
                self.offer(list, RuleKind::Compare(left, relation, right));
            }
        }
        // A value that names a row may not be allowed to name its own.
        let Some(count) = self.indexed_count(field) else {
            return;
        };
        let own = format
            .ancestors(list)
            .find(|&outer| format[outer].count == Count::Exact(Expression::Field(count)));
        if let Some(own) = own {
            let index = Expression::Index(own).plus(self.reach(field).0.clamp(0, 1) - 1);
            [Relation::Greater, Relation::NotEqual]
                .into_iter()
                .any(|relation| {
                    self.offer(
                        list,
                        RuleKind::Compare(Expression::Field(field), relation, index.clone()),
                    )
                });
        }
    }

    /// The relation that may hold between `left` and the later field `right`.
    fn relation(&self, left: FieldId, right: FieldId) -> Option<Relation> {
        let format = self.format;
        let ((left_low, left_high), (right_low, right_high)) =
            (self.reach(left), self.reach(right));
        if left_high < right_low
            || right_high < left_low
            || left_low == left_high && right_low == right_high
        {
            return None;
        }
        let (seen, is_same_row) = (
            self.evidence.row_count(format[left].list),
            format[left].list == format[right].list,
        );
        let [index, other_index] = [left, right].map(|field| self.indexed_count(field));
        let are_indices = index.is_some() && other_index.is_some();
        let Some(gap) = self.evidence.gap(format, right, &Expression::Field(left)) else {
            return (is_same_row && are_indices && index == other_index)
                .then_some(Relation::NotEqual);
        };
        let is_sure = seen >= ENOUGH;
        let (is_left_count, is_right_count) = (format.is_count(left), format.is_count(right));
        if (gap.least, gap.greatest) == (0, 0) {
            // Either of two equal numbers on a line may be the real count.
            return (is_sure || format.share_a_line(left, right)).then_some(Relation::Equal);
        }
        if gap.greatest <= 0 {
            let is_reached = gap.greatest >= -1;
            let is_likely = match (is_left_count, is_right_count) {
                (_, true) => is_sure && is_reached,
                (true, false) => other_index.is_some() && (is_reached || gap.best_share > 0.9),
                (false, false) => is_same_row && (is_sure || are_indices) || is_sure && is_reached,
            };
            let is_strict = gap.greatest < 0 && (is_sure || is_left_count);
            return is_likely.then_some(if is_strict {
                Relation::Greater
            } else {
                Relation::GreaterOrEqual
            });
        }
        if gap.least >= 0 {
            let is_likely = if is_left_count || is_right_count || !is_same_row {
                let is_long = self.evidence.row_count(format[right].list) >= 4 * ENOUGH;
                gap.least <= 1 && (is_sure || is_long && !is_left_count && left_high > 1)
            } else {
                is_sure || are_indices
            };
            let is_strict = gap.least > 0 && is_sure;
            return is_likely.then_some(if is_strict {
                Relation::Less
            } else {
                Relation::LessOrEqual
            });
        }
        (is_same_row && are_indices && index == other_index).then_some(Relation::NotEqual)
    }

    /// Whether the sum of a column is given, or is always the same.
    fn totals(&mut self, field: FieldId) {
        let (format, evidence) = (self.format, self.evidence);
        let list = format[field].list;
        let Some(scope) = format[list].parent else {
            return;
        };
        let sums = evidence
            .rows(scope)
            .map(|(data, row)| Total::Sum.of(data.values_in(format, row, field)));
        let sums: Vec<i64> = sums.flatten().collect();
        let is_constant = evidence.span(field).is_none_or(|(low, high)| low == high);
        if is_constant || sums.len() < 2 && sums.iter().all(|&sum| sum < 20) {
            return;
        }
        let others = earlier_integers(format, field)
            .into_iter()
            .filter(|&other| format[other].list != list);
        let mut totals: Vec<_> = others.map(Expression::Field).collect();
        totals.extend((sums.len() >= 3).then(|| Expression::Number(sums[0])));
        let sum = Expression::Total(Total::Sum, field);
        totals.into_iter().any(|total| {
            self.offer(
                scope,
                RuleKind::Compare(sum.clone(), Relation::Equal, total),
            )
        });
    }

    /// The rules of a word or a table: what stands at its ends, and how often a letter occurs.
    fn places(&mut self, field: FieldId) {
        let (format, evidence) = (self.format, self.evidence);
        let list = format[field].list;
        let Some(line) = format[list]
            .parent
            .filter(|_| format[list].layout != Layout::Branch)
        else {
            return;
        };
        // In a table, the lines are alike in length and hold nothing else.
        let is_table = format[line].items.len() == 2
            && matches!(&format[list].count, Count::Exact(count) if count.innermost(format, ListId::ROOT) < line);
        let scope = format[line].parent.filter(|_| is_table).unwrap_or(line);
        let is_table = scope != line;
        if is_table && evidence.row_count(list) >= 9 {
            self.offer(scope, RuleKind::Symmetric(field));
        }
        if !(is_table && self.fixed(Position::Border, field, scope)) {
            self.fixed(Position::First, field, scope);
            self.fixed(Position::Last, field, scope);
        }
        if let Kind::Letter(letters) = &format[field].kind
            && letters.len() <= 10
            && !matches!(format[list].count, Count::Free(_))
            && (is_table || evidence.row_count(scope) >= ENOUGH)
        {
            for &letter in letters {
                self.occurrences(field, scope, u32::from(letter).into());
            }
        }
    }

    fn fixed(&mut self, position: Position, field: FieldId, scope: ListId) -> bool {
        let (format, evidence) = (self.format, self.evidence);
        let (mut wanted, mut chance) = (None, 1.0);
        for (data, row) in evidence.rows(scope) {
            let (values, places) = (
                data.values_in(format, row, field),
                position.rows(format, data, row, field),
            );
            let Some(value) = places.first().map(|&number| data[field][number]) else {
                continue;
            };
            if *wanted.get_or_insert(value) != value {
                return false;
            }
            let share = Total::Count(value).of(values).unwrap_or(0) as f64 / values.len() as f64;
            chance *= share.powi(places.len().min(100) as i32);
        }
        let is_letter = matches!(format[field].kind, Kind::Letter(_));
        // Whatever stands at one end of a single list stands there every time.
        let is_repeated = position == Position::Border
            || evidence.row_count(scope) >= 2 * ENOUGH
            || is_letter && evidence.row_count(scope) >= 4;
        wanted.is_some_and(|value| {
            is_repeated
                && chance < MAX_CHANCE
                && self.offer(
                    scope,
                    RuleKind::Fixed(position, field, Expression::Number(value)),
                )
        })
    }

    fn occurrences(&mut self, field: FieldId, scope: ListId, letter: i64) {
        let (format, evidence, total) = (self.format, self.evidence, Total::Count(letter));
        let counts = evidence
            .rows(scope)
            .filter_map(|(data, row)| total.of(data.values_in(format, row, field)));
        let counts: Vec<i64> = counts.collect();
        let letters = evidence.row_count(format[field].list);
        let mut offer = |relation, value| {
            self.offer(
                scope,
                RuleKind::Compare(Expression::Total(total, field), relation, value),
            )
        };
        let is_marker =
            char::from_u32(letter as u32).is_some_and(|letter| !letter.is_ascii_digit());
        if is_marker && letters >= 6 * counts.len() && offer(Relation::Equal, Expression::Number(1))
        {
            return;
        }
        let is_telling = counts.len() >= 2 || counts.iter().any(|&count| count >= 10);
        let stated = earlier_integers(format, field)
            .into_iter()
            .filter(|&other| format.is_within(scope, format[other].list));
        if is_telling
            && stated
                .map(Expression::Field)
                .any(|stated| offer(Relation::Equal, stated))
        {
            return;
        }
        if counts.len() >= 2 * ENOUGH && counts.contains(&1) {
            offer(Relation::GreaterOrEqual, Expression::Number(1));
        }
        // A grid may have to hold something besides empty cells.
        let cells = format
            .ancestors(format[field].list)
            .take_while(|&list| list != scope);
        let cells = cells.map(|list| match &format[list].count {
            Count::Exact(count) => Some(count.clone()),
            Count::Free(_) => None,
        });
        let cells = cells.reduce(|inner, outer| Some(outer?.with(Operator::Multiply, inner?)));
        if let Some(cells) = cells.flatten().filter(|_| letter == i64::from(b'.')) {
            offer(Relation::Less, cells);
        }
    }
}
