//! The new indices of items after some are removed. An index to a removed item is given to a
//! replacement: the nearest remaining vertex in a graph, an ancestor in a tree, or else the
//! previous item.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::links::{Kind, Link};
use super::text::Text;

pub struct Renumbering {
    size: usize,
    removed: Range<usize>,
    replacements: BTreeMap<usize, usize>,
}

impl Renumbering {
    pub fn new(size: usize, removed: Range<usize>) -> Self {
        Self {
            size,
            removed,
            replacements: BTreeMap::new(),
        }
    }

    /// Finds replacements along the edges or parents in `items`, unless an earlier list gave some.
    pub fn follow(&mut self, text: &Text, link: &Link, items: &[Range<usize>]) {
        if !self.replacements.is_empty() {
            return;
        }
        let mut arcs = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut ends = link.tokens(item).map(|at| link.target(text, at, self.size));
            match (link.kind, ends.next().flatten(), ends.next().flatten()) {
                (Kind::Edges, Some(a), Some(b)) => arcs.extend([(a, b), (b, a)]),
                // The root may be left out of the list.
                (Kind::Parents, Some(parent), _) => {
                    arcs.push((parent, index + self.size - items.len()));
                }
                _ => {}
            }
        }
        arcs.retain(|(_, to)| self.removed.contains(to));
        arcs.sort_unstable();
        let from_kept = arcs.iter().filter(|(from, _)| !self.removed.contains(from));
        let mut queue: VecDeque<_> = from_kept.copied().collect();
        while let Some((replacement, vertex)) = queue.pop_front() {
            if self.replacements.contains_key(&vertex) {
                continue;
            }
            self.replacements.insert(vertex, replacement);
            let onward = arcs[arcs.partition_point(|&(from, _)| from < vertex)..].iter();
            let onward = onward.take_while(|&&(from, _)| from == vertex);
            queue.extend(onward.map(|&(_, next)| (replacement, next)));
        }
    }

    pub fn replaces_all(&self) -> bool {
        self.replacements.len() == self.removed.len()
    }

    pub fn new_index(&self, old: usize) -> usize {
        match *self.replacements.get(&old).unwrap_or(&old) {
            old if old < self.removed.start => old,
            old if old >= self.removed.end => old - self.removed.len(),
            _ => self.removed.start.saturating_sub(1),
        }
    }
}
