//! Builds a graph with the shapes that the rules ask for, and puts it in a draft as a list of
//! edges, as adjacency lists or as an array of parents.

use std::collections::HashSet;

use fastrand::Rng;

use super::limits::fields_in;
use super::mend::Mender;
use crate::format::expression::{Bounds, Expression};
use crate::format::rule::{GraphShape, RuleKind};
use crate::format::structure::{FieldId, ListId};

/// The vertices are numbered from 0.
type Edge = [usize; 2];

/// What the graph must be like.
struct Wanted {
    vertices: usize,
    shapes: Vec<GraphShape>,
    /// The end of each edge that has the lower number, if the comparisons may ask for that.
    lower_end: Option<usize>,
    has_loops: bool,
}

impl Mender<'_> {
    pub fn graph(&mut self, ends: &[Expression; 2], vertices: &Bounds) -> Option<()> {
        let (format, data, scope) = (self.format, self.data, self.scope);
        let (low, high) = vertices.at(format, data, scope)?;
        let lists = ends.each_ref().map(|end| end.innermost(format, scope.list));
        let list = lists[0].max(lists[1]);
        let edge = |row| {
            Some([
                ends[0].at(format, data, row)?,
                ends[1].at(format, data, row)?,
            ])
        };
        let drawn = data.rows_in(format, scope, list).map(edge);
        let drawn: Vec<[i64; 2]> = drawn.collect::<Option<_>>()?;
        let shapes = format.rules.iter().filter_map(|rule| match &rule.kind {
            RuleKind::Graph {
                shape, ends: of, ..
            } if of == ends => Some(*shape),
            _ => None,
        });
        // The values that were drawn follow comparisons such as `u<v`, so the new ones imitate them.
        let wanted = Wanted {
            vertices: usize::try_from(high.checked_sub(low)?).ok()? + 1,
            shapes: shapes.collect(),
            lower_end: (0..2).find(|&end| drawn.iter().all(|edge| edge[end] <= edge[1 - end])),
            has_loops: drawn.iter().any(|[a, b]| a == b),
        };
        let field = |end: usize| fields_in(&ends[end]).find(|&field| format[field].list == list);
        let (end, edges) = match [field(0), field(1)] {
            [None, None] => return None,
            [Some(first), Some(_)] => {
                let edges = wanted.edges(drawn.len(), self.rng)?;
                self.set_ends(first, &ends[0], low, edges.iter().map(|edge| edge[0]))?;
                (1, edges)
            }
            [first, _] => {
                let end = usize::from(first.is_none());
                if lists[0] == lists[1] {
                    let source =
                        |edge: &[i64; 2]| usize::try_from(edge[1 - end].checked_sub(low)?).ok();
                    let sources: Vec<_> = drawn.iter().map(source).collect::<Option<_>>()?;
                    let parents = wanted.parents(&sources, self.rng)?;
                    return self.set_ends(field(end)?, &ends[end], low, parents.into_iter());
                }
                let edges = self.adjacency(&wanted, list, 1 - end, drawn.len())?;
                if let Some(source) = fields_in(&ends[1 - end]).max() {
                    self.set_ends(source, &ends[1 - end], low, 0..wanted.vertices)?;
                }
                (end, edges)
            }
        };
        let vertices = edges.iter().map(|edge| edge[end]);
        self.set_ends(field(end)?, &ends[end], low, vertices)
    }

    /// About `count` edges, sorted by their end `source`. Each vertex gets a row that lists its own.
    fn adjacency(
        &mut self,
        wanted: &Wanted,
        list: ListId,
        source: usize,
        count: usize,
    ) -> Option<Vec<Edge>> {
        let (format, vertices) = (self.format, wanted.vertices);
        if self
            .data
            .numbers_in(format, self.scope, format[list].parent?)
            .len()
            != vertices
        {
            return None;
        }
        let (listings, spanning) = (wanted.listings(), vertices - 1);
        let count = if wanted.is(GraphShape::Tree) {
            spanning
        } else {
            let least = if wanted.is_spanning() { spanning } else { 0 };
            (count / listings)
                .min(spanning.saturating_mul(vertices) / 2)
                .max(least)
        };
        let mut edges = wanted.edges(count * listings, self.rng)?;
        edges.sort_by_key(|edge| edge[source]);
        let mut degrees = vec![0; vertices];
        for edge in &edges {
            degrees[edge[source]] += 1;
        }
        self.draft.set_counts(format, list, degrees);
        Some(edges)
    }

    /// Sets `field` so that `end`, which is the field plus some number, names these vertices.
    fn set_ends(
        &mut self,
        field: FieldId,
        end: &Expression,
        low: i64,
        vertices: impl Iterator<Item = usize>,
    ) -> Option<()> {
        let offset = end.evaluate(&|leaf| match leaf {
            Expression::Field(other) if *other == field => Some(0),
            _ => leaf.at(self.format, self.data, self.scope),
        })?;
        let first = low.checked_sub(offset)?;
        let values = vertices.map(|vertex| first.checked_add(vertex as i64));
        *self.draft.values(field) = values.collect::<Option<_>>()?;
        Some(())
    }
}

impl Wanted {
    fn is(&self, shape: GraphShape) -> bool {
        self.shapes.contains(&shape)
    }

    fn is_spanning(&self) -> bool {
        self.is(GraphShape::Tree) || self.is(GraphShape::Connected)
    }

    /// How many times each edge is listed.
    fn listings(&self) -> usize {
        1 + usize::from(self.is(GraphShape::Mutual))
    }

    fn edges(&self, count: usize, rng: &mut Rng) -> Option<Vec<Edge>> {
        let count = count / self.listings();
        let mut edges = Vec::new();
        if self.is_spanning() {
            if self.vertices > count + 1 {
                return None;
            }
            let mut order: Vec<_> = (0..self.vertices).collect();
            let kept = [0, 1, self.vertices][rng.usize(..3)];
            rng.shuffle(&mut order[kept..]);
            edges = tree(&order, rng);
        }
        self.add_edges(&mut edges, count, rng)?;
        let (is_shuffled, salt) = (rng.bool(), rng.u64(..));
        for edge in &mut edges {
            if let Some(end) = self.lower_end {
                edge.sort_unstable();
                edge.rotate_left(end);
            } else if self.is(GraphShape::Acyclic) {
                edge.sort_by_key(|&vertex| (vertex as u64).wrapping_mul(salt | 1));
            } else if is_shuffled {
                rng.shuffle(edge);
            }
        }
        if self.is(GraphShape::Mutual) {
            edges = (edges.iter())
                .flat_map(|&[a, b]| [[a, b], [b, a]])
                .collect();
        }
        if is_shuffled {
            rng.shuffle(&mut edges);
        }
        Some(edges)
    }

    /// Adds random edges until there are `count`. They are new ones for as long as there are any.
    fn add_edges(&self, edges: &mut Vec<Edge>, count: usize, rng: &mut Rng) -> Option<()> {
        let is_simple = self.is(GraphShape::Simple);
        let has_loops = self.has_loops && !is_simple && !self.is(GraphShape::Acyclic);
        let pairs = self.vertices.saturating_mul(self.vertices - 1) / 2;
        if (is_simple && count > pairs) || (!has_loops && pairs == 0 && count > 0) {
            return None;
        }
        let key = |[a, b]: Edge| [a.min(b), a.max(b)];
        let mut seen: HashSet<Edge> = edges.iter().copied().map(key).collect();
        while edges.len() < count {
            let edge = [rng.usize(..self.vertices), rng.usize(..self.vertices)];
            if has_loops || (edge[0] != edge[1] && (seen.len() >= pairs || seen.insert(key(edge))))
            {
                edges.push(edge);
            }
        }
        Some(())
    }

    /// For each of `sources`, its parent in a tree whose root is a vertex that is not among them.
    fn parents(&self, sources: &[usize], rng: &mut Rng) -> Option<Vec<usize>> {
        let known: HashSet<_> = sources.iter().collect();
        let root = (0..self.vertices).find(|vertex| !known.contains(vertex));
        let mut order: Vec<usize> = root.iter().chain(sources).copied().collect();
        if self.lower_end.is_none() {
            rng.shuffle(&mut order[root.iter().len()..]);
        }
        // With no root, the first vertex closes a cycle.
        let mut edges = vec![[*rng.choice(&order)?, order[0]]];
        edges.extend(tree(&order, rng));
        edges.sort_by_key(|&[_, child]| child);
        let parent = |source: &usize| edges[edges.partition_point(|edge| edge[1] < *source)][0];
        Some(sources.iter().map(parent).collect())
    }
}

/// Joins each vertex to an earlier one in `order`, which is the first end of the edge.
fn tree(order: &[usize], rng: &mut Rng) -> Vec<Edge> {
    let shape = rng.u8(..8);
    let edge = |at: usize| {
        let parent = match shape {
            0 => at - 1,
            1 => 0,
            2 => (at - 1) / 2,
            3 => rng.usize(at.saturating_sub(3)..at),
            _ => rng.usize(..at),
        };
        [order[parent], order[at]]
    };
    (1..order.len()).map(edge).collect()
}
