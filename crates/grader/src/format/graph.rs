//! The graph that some of an input's values describe, and whether it has a given shape.

use super::data::{Data, Row};
use super::expression::{Bounds, Expression};
use super::rule::GraphShape;
use super::structure::Format;

/// The vertices are numbered from 0.
pub struct Graph {
    /// How many vertices there are. This may be far more than the edges touch.
    pub size: usize,
    pub edges: Vec<[usize; 2]>,
}

impl Graph {
    /// The graph inside `scope`, unless an edge ends outside `vertices`.
    pub fn read(
        format: &Format,
        data: &Data,
        scope: Row,
        ends: &[Expression; 2],
        vertices: &Bounds,
    ) -> Option<Self> {
        let (low, high) = vertices.at(format, data, scope)?;
        let list = ends[1].innermost(format, ends[0].innermost(format, scope.list));
        let vertex = |end: &Expression, row| {
            let value = end.at(format, data, row)?;
            (low..=high)
                .contains(&value)
                .then(|| value.abs_diff(low) as usize)
        };
        let edge = |row| Some([vertex(&ends[0], row)?, vertex(&ends[1], row)?]);
        let edges = data.rows_in(format, scope, list).map(edge);
        Some(Self {
            size: usize::try_from(high.checked_sub(low)?.checked_add(1)?).ok()?,
            edges: edges.collect::<Option<_>>()?,
        })
    }

    pub fn has_shape(&self, shape: GraphShape) -> bool {
        match shape {
            GraphShape::Connected => self.is_connected(),
            GraphShape::Tree => {
                let listed = self.edges.len();
                let is_listed_twice = || listed == 2 * (self.size - 1) && self.is_mutual();
                self.size > 0
                    && self.is_connected()
                    && (listed + 1 == self.size || is_listed_twice())
            }
            GraphShape::Simple => {
                let pairs = self.sorted_edges(|[a, b]| [a.min(b), a.max(b)]);
                pairs.iter().all(|[a, b]| a != b) && pairs.is_sorted_by(|a, b| a < b)
            }
            GraphShape::Acyclic => self.is_acyclic(),
            GraphShape::Mutual => self.is_mutual(),
        }
    }

    /// For each vertex, the vertices that share an edge with it, in either direction.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.size];
        for &[a, b] in &self.edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        neighbours
    }

    fn sorted_edges(&self, turn: impl Fn([usize; 2]) -> [usize; 2]) -> Vec<[usize; 2]> {
        let mut edges: Vec<_> = self.edges.iter().copied().map(turn).collect();
        edges.sort_unstable();
        edges
    }

    fn is_mutual(&self) -> bool {
        self.sorted_edges(|edge| edge) == self.sorted_edges(|[a, b]| [b, a])
    }

    fn is_connected(&self) -> bool {
        if self.size <= 1 || self.size > self.edges.len() + 1 {
            return self.size <= 1;
        }
        let (neighbours, mut is_reached) = (self.neighbours(), vec![false; self.size]);
        let mut stack = vec![0];
        while let Some(vertex) = stack.pop() {
            if !std::mem::replace(&mut is_reached[vertex], true) {
                stack.extend(&neighbours[vertex]);
            }
        }
        !is_reached.contains(&false)
    }

    /// Takes away edges that leave a vertex which no edge enters, for as long as there are any.
    fn is_acyclic(&self) -> bool {
        let edges = self.sorted_edges(|edge| edge);
        // A vertex is known by its first edge, so memory does not depend on the number of vertices.
        let first_edge = |vertex| {
            let at = edges.partition_point(|edge| edge[0] < vertex);
            edges.get(at).filter(|edge| edge[0] == vertex).map(|_| at)
        };
        let mut entering = vec![0usize; edges.len()];
        for at in edges.iter().filter_map(|edge| first_edge(edge[1])) {
            entering[at] += 1;
        }
        let is_source = |&at: &usize| entering[at] == 0 && first_edge(edges[at][0]) == Some(at);
        let mut sources: Vec<usize> = (0..edges.len()).filter(is_source).collect();
        let mut taken = 0;
        while let Some(at) = sources.pop() {
            for edge in edges[at..]
                .iter()
                .take_while(|edge| edge[0] == edges[at][0])
            {
                taken += 1;
                if let Some(next) = first_edge(edge[1]) {
                    entering[next] -= 1;
                    sources.extend((entering[next] == 0).then_some(next));
                }
            }
        }
        taken == edges.len()
    }
}
