//! The new names of things after some are removed. One that is gone takes the name of an
//! heir: the nearest that is left in a graph, an ancestor in a tree, or else the one before it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::links::{Kind, Link};
use super::text::Text;

pub struct Renumbering {
    size: usize,
    gone: Range<usize>,
    heirs: BTreeMap<usize, usize>,
}

impl Renumbering {
    pub fn new(size: usize, gone: Range<usize>) -> Self {
        Self {
            size,
            gone,
            heirs: BTreeMap::new(),
        }
    }

    /// Finds heirs along the edges or parents in `items`. The first such list decides.
    pub fn follow(&mut self, text: &Text, link: &Link, items: &[Range<usize>]) {
        if !self.heirs.is_empty() {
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
        arcs.retain(|(_, to)| self.gone.contains(to));
        arcs.sort_unstable();
        let from_kept = arcs.iter().filter(|(from, _)| !self.gone.contains(from));
        let mut queue: VecDeque<_> = from_kept.copied().collect();
        while let Some((heir, vertex)) = queue.pop_front() {
            if self.heirs.contains_key(&vertex) {
                continue;
            }
            self.heirs.insert(vertex, heir);
            let onward = arcs[arcs.partition_point(|&(from, _)| from < vertex)..].iter();
            let onward = onward.take_while(|&&(from, _)| from == vertex);
            queue.extend(onward.map(|&(_, next)| (heir, next)));
        }
    }

    pub fn all_have_heirs(&self) -> bool {
        self.heirs.len() == self.gone.len()
    }

    pub fn of(&self, old: usize) -> usize {
        match *self.heirs.get(&old).unwrap_or(&old) {
            old if old < self.gone.start => old,
            old if old >= self.gone.end => old - self.gone.len(),
            _ => self.gone.start.saturating_sub(1),
        }
    }
}
