//! Finds the rules that hold on all the samples. A rule that follows from the ranges or from
//! another rule is left out, and so is one that the samples had next to no chance to break.

mod comparisons;
mod graphs;
mod letters;
mod order;
mod remainders;
mod sets;

use super::evidence::{Evidence, earlier_integers};
use crate::format::{Expression, FieldId, Format, Kind, Layout, ListId, Relation, Rule, RuleKind};

/// With this many values, a relation between two fields does not hold by chance.
const ENOUGH: usize = 5;
/// What would happen by chance less often than this is taken to be a rule.
const RARE: f64 = 1.0 / 500.0;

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
            learner.remainder(field);
        }
        learner.places(field);
    }
    learner.sets();
    format.rules = learner.rules;
    sets::widen_members(format);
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

    /// Adds the first of the rules that holds, and returns whether one does.
    fn offer_first(&mut self, scope: ListId, kinds: impl IntoIterator<Item = RuleKind>) -> bool {
        kinds.into_iter().any(|kind| self.offer(scope, kind))
    }

    /// The count that bounds `field`, if that is what makes it an index.
    fn indexed_count(&self, field: FieldId) -> Option<FieldId> {
        let bounds = self.format[field].kind.bounds()?;
        let mut counts = earlier_integers(self.format, field).into_iter();
        counts.find(|&count| bounds.high.uses(count))
    }

    fn is_constant(&self, field: FieldId) -> bool {
        (self.evidence.span(field)).is_none_or(|(low, high)| low == high)
    }

    /// The integer fields that are directly in the rows of `list`.
    fn integers(&self, list: ListId) -> Vec<FieldId> {
        let is_integer = |&field: &FieldId| self.format[field].kind.bounds().is_some();
        self.format.fields_of(list).filter(is_integer).collect()
    }
}

fn comparison(left: FieldId, relation: Relation, right: FieldId) -> RuleKind {
    RuleKind::Compare(Expression::Field(left), relation, Expression::Field(right))
}
