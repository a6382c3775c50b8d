//! Lets an inferred format allow smaller inputs than any that was seen.

use super::expression::{Bounds, Expression};
use super::rule::{GraphShape, RuleKind};
use super::structure::{Count, Format, Kind};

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
