//! Finds the columns of a list that are sorted or distinct.
//!
//! The evidence is counted in steps from one row to the next, since each could break such a rule.

use super::Learner;
use crate::format::{FieldId, Kind, ListId, Order, RuleKind};

const STEPS_FOR_SORTED: i64 = 4;
/// People write the edges of a small graph in order, although no rule asks for it.
const STEPS_FOR_SORTED_EDGES: i64 = 20;
const STEPS_FOR_DISTINCT: i64 = 3;
/// When the rows are known to differ, one more distinct column is more likely a coincidence.
const STEPS_FOR_ALSO_DISTINCT: i64 = 10;

impl Learner<'_> {
    pub(super) fn order(&mut self, list: ListId, scope: ListId, is_graph: bool) {
        let format = self.format;
        // Test cases have nothing to do with each other.
        if format.is_header(list)
            && format[list].parent == Some(ListId::ROOT)
            && format
                .lists()
                .all(|other| other == ListId::ROOT || format.is_within(other, list))
        {
            return;
        }
        let sizes = self.evidence.sizes(format, list).into_iter();
        let steps: i64 = sizes.map(|size| (size - 1).max(0)).sum();
        let columns: Vec<_> = (format.fields())
            .filter(|&field| format.token_list(field) == list && !format.is_count(field))
            .collect();
        let steps_for_sorted = if is_graph {
            STEPS_FOR_SORTED_EDGES
        } else {
            STEPS_FOR_SORTED
        };
        let mut has_distinct_rows = is_graph;
        for &field in &columns {
            if steps >= steps_for_sorted {
                self.sorted(field, scope);
            }
            if steps >= STEPS_FOR_DISTINCT && !has_distinct_rows {
                has_distinct_rows = self.permutation_or_distinct(field, scope);
            } else if steps >= STEPS_FOR_ALSO_DISTINCT {
                self.offer(scope, RuleKind::Distinct(vec![field]));
            }
        }
        if steps >= STEPS_FOR_DISTINCT && !has_distinct_rows {
            // The first columns say what a row is about, as the coordinates of a point do.
            let starts = (2..=columns.len()).map(|end| columns[..end].to_vec());
            self.offer_first(scope, starts.map(RuleKind::Distinct));
        }
    }

    fn sorted(&mut self, field: FieldId, scope: ListId) {
        // The order of keywords means nothing.
        if !self.is_constant(field) && !matches!(self.format[field].kind, Kind::Word(_)) {
            let orders = [Order::Ascending, Order::Descending];
            self.offer_first(scope, orders.map(|order| RuleKind::Sorted(field, order)));
        }
    }

    fn permutation_or_distinct(&mut self, field: FieldId, scope: ListId) -> bool {
        let is_index = self.indexed_count(field).is_some();
        is_index && self.offer(scope, RuleKind::Permutation(field))
            || self.offer(scope, RuleKind::Distinct(vec![field]))
    }
}
