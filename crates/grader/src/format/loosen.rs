//! Changes how small an inferred format lets an input get.

use super::data::Data;
use super::expression::{Bounds, Expression};
use super::rule::{GraphShape, RuleKind};
use super::structure::{Count, FieldId, Format, Kind, Layout, ListId};

/// Statements seldom ask for more than this, as in `n>=3`.
pub(super) const MAX_LEAST: i64 = 3;

/// Each step is less likely to give valid inputs than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Loosening {
    /// Counts go down to 2.
    Counts,
    /// Counts and values go down to 0, and only the rules that guide a cut are kept.
    Values,
    /// No rule is kept, and no field is an index.
    All,
}

impl Format {
    /// Keeps the main sizes of `data` from going below `MAX_LEAST`. These are the first count of a
    /// case and the width of a table. The numbers of cases and of queries may still go lower.
    pub fn with_safe_sizes(&self, data: &Data) -> Self {
        let is_size = |field: FieldId| {
            let is_indexed = self
                .indices(field)
                .any(|index| self[index].list != self[field].list);
            let counts_items = self.counted_by(field).any(|list| !self.is_header(list));
            self.is_header(self[field].list)
                && (counts_items || is_indexed && !self.is_count(field))
        };
        let is_width = |field| {
            let is_in_table = |list: ListId| {
                self[list]
                    .parent
                    .is_some_and(|lines| !self.is_header(lines))
            };
            self.counted_by(field)
                .any(|list| self[list].layout != Layout::Lines && is_in_table(list))
        };
        let (mut safe, mut has_size) = (self.clone(), Vec::new());
        for field in self.fields().filter(|&field| is_size(field)) {
            let is_first = !has_size.contains(&self[field].list);
            has_size.push(self[field].list);
            if let Kind::Integer(Bounds {
                low: Expression::Number(low),
                ..
            }) = &mut safe[field].kind
                && let Some(&least) = data[field].iter().min()
                && (is_first || is_width(field))
            {
                *low = least.min(MAX_LEAST).max(*low);
            }
        }
        safe
    }

    pub fn loosened(&self, loosening: Loosening) -> Self {
        let (mut loose, is_slight) = (self.clone(), loosening == Loosening::Counts);
        let lower = |bounds: &mut Bounds, least: i64| {
            if let Expression::Number(low) = &mut bounds.low {
                *low = (*low).min(if is_slight { 2 } else { least });
            }
        };
        for field in self
            .fields()
            .filter(|&field| !is_slight || self.is_count(field))
        {
            match &mut loose[field].kind {
                Kind::Integer(bounds) => {
                    lower(bounds, 0);
                    if loosening == Loosening::All {
                        bounds.high = Expression::Number(i64::MAX);
                    }
                }
                Kind::Real { low, .. } => *low = (*low).min(0),
                Kind::Word(_) | Kind::Letter(_) => {}
            }
        }
        for list in self.lists() {
            if let Count::Free(bounds) = &mut loose[list].count {
                lower(bounds, 1);
            }
        }
        loose.rules.retain(|rule| {
            let guides_cuts = matches!(
                rule.kind,
                RuleKind::Permutation(_)
                    | RuleKind::Graph {
                        shape: GraphShape::Tree | GraphShape::Mutual,
                        ..
                    }
            );
            is_slight || guides_cuts && loosening == Loosening::Values
        });
        loose
    }
}
