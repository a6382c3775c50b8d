//! Finds the graph that the rows of a list describe, and its shapes.

use super::{ENOUGH, Learner};
use crate::format::{Bounds, Expression, FieldId, GraphShape, Layout, ListId, Relation, RuleKind};

/// One way to take the rows of a list for edges.
struct Reading {
    listing: Listing,
    scope: ListId,
    ends: [Expression; 2],
    vertices: Bounds,
}

#[derive(Clone, Copy, PartialEq)]
enum Listing {
    /// Each row has both ends of an edge.
    Edges,
    /// Each row has the parent of a vertex. The root has no row.
    Parents,
    /// Each vertex has a line with its neighbours.
    Neighbours,
}

impl Learner<'_> {
    /// Returns whether the rows of `list` are edges with no repeats.
    pub(super) fn graph(&mut self, list: ListId, scope: ListId) -> bool {
        for reading in self.readings(list, scope) {
            let is_mutual = reading.listing == Listing::Neighbours
                && self.offer_shape(&reading, GraphShape::Mutual);
            // A tree has every other shape that matters.
            if self.offer_shape(&reading, GraphShape::Tree) {
                return true;
            }
            if is_mutual {
                self.offer_shape(&reading, GraphShape::Connected);
                return false;
            }
            if reading.listing == Listing::Edges {
                let is_connected = self.offer_shape(&reading, GraphShape::Connected);
                let is_simple = self.offer_shape(&reading, GraphShape::Simple);
                self.acyclic(&reading);
                if is_simple || is_connected {
                    return is_simple;
                }
            }
        }
        false
    }

    /// The likeliest come first.
    fn readings(&self, list: ListId, scope: ListId) -> Vec<Reading> {
        let (format, fields) = (self.format, self.integers(list));
        let mut readings = Vec::new();
        let mut add = |listing, scope, ends, vertices: Bounds| {
            // All the edges of a graph must have the same vertices.
            if vertices.high.innermost(format, ListId::ROOT) <= scope {
                readings.push(Reading {
                    listing,
                    scope,
                    ends,
                    vertices,
                });
            }
        };
        for pair in fields.windows(2) {
            if let Some(vertices) = self.vertices(pair) {
                let ends = [pair[0], pair[1]].map(Expression::Field);
                add(Listing::Edges, scope, ends, vertices);
            }
        }
        if let Some(&field) = fields.first()
            && let Some(vertices) = self.vertices(&[field])
            && let Expression::Number(base) = vertices.low
        {
            let from = |other| [other, Expression::Field(field)];
            let child = Expression::Index(list).plus(base);
            add(Listing::Parents, scope, from(child), vertices.clone());
            if let (Layout::Words, Some(outer)) = (format[list].layout, format[scope].parent) {
                let owner = Expression::Index(scope).plus(base - 1);
                add(Listing::Neighbours, outer, from(owner), vertices);
            }
        }
        readings
    }

    /// The vertices that the values of `fields` may stand for: from 0 if one of them is 0.
    fn vertices(&self, fields: &[FieldId]) -> Option<Bounds> {
        let mut spans = fields.iter().filter_map(|&field| self.evidence.span(field));
        let is_from_zero = spans.any(|(low, _)| low == 0);
        let is_index = |field: &&FieldId| self.indexed_count(**field).is_some();
        let index = *fields.iter().rfind(is_index)?;
        let size = self.format[index].kind.bounds()?.high.without_offset();
        Some(Bounds {
            low: Expression::Number(i64::from(!is_from_zero)),
            high: size.clone().plus(-i64::from(is_from_zero)),
        })
    }

    fn offer_shape(&mut self, reading: &Reading, shape: GraphShape) -> bool {
        let kind = RuleKind::Graph {
            shape,
            ends: reading.ends.clone(),
            vertices: reading.vertices.clone(),
        };
        self.offer(reading.scope, kind)
    }

    fn acyclic(&mut self, reading: &Reading) {
        let [from, to] = &reading.ends;
        let always = |relation| {
            let kind = RuleKind::Compare(from.clone(), relation, to.clone());
            self.holds(reading.scope, kind).is_some()
        };
        // Edges that all lead the same way have no cycle anyhow, and a few edges seldom have one.
        let is_ordered = always(Relation::Less) || always(Relation::Greater);
        let edges = to.innermost(self.format, reading.scope);
        if !is_ordered && self.evidence.row_count(edges) >= 2 * ENOUGH {
            self.offer_shape(reading, GraphShape::Acyclic);
        }
    }
}
