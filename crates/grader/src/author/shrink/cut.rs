//! One removal: lowers a count, takes out the items that it counted, and updates the indices that
//! refer to those items.

use std::collections::BTreeSet;
use std::ops::Range;

use super::format::{Item, Step, Var};
use super::format_search::FormatSearch;
use super::links::{Kind, Link};
use super::renumber::Renumbering;
use super::text::{Edit, Text};

/// What happens to an index that refers to a removed item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indices {
    /// The index is changed to a neighbour. In a graph, this contracts an edge.
    Merge,
    /// The item that holds the index is removed too.
    Remove,
    /// The number is left alone, in case it is a value and not an index.
    Keep,
}

/// What happens to a scalar `k` that counts nothing, when the count `n` goes down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// `k ≤ n` stays true.
    Clamp,
    /// `n - k` stays the same.
    Shift,
    /// `k / n` stays the same.
    Scale,
    /// `k` is treated as an index.
    Renumber,
    Keep,
}

/// Removes the items in the range `removed`, out of the `size` items that `var` counts in `case`.
pub struct Cut {
    pub case: usize,
    pub var: Var,
    pub size: usize,
    pub removed: Range<usize>,
    pub indices: Indices,
    pub bounds: Bounds,
}

impl Cut {
    /// Returns the edited input. Its counts may be wrong, as when two lists share a count, so the
    /// caller must parse it again.
    pub fn apply(&self, state: &FormatSearch) -> Option<Vec<u8>> {
        let (text, format) = (&*state.search.best(), &state.format);
        let case = state.layout.case(self.case);
        let vars = format.vars(case);
        let links: Vec<&Link> = (state.links.iter())
            .filter(|link| link.var == self.var && self.indices != Indices::Keep)
            .collect();
        let mut renumbering = Renumbering::new(self.size, self.removed.clone());
        for link in &links {
            renumbering.follow(text, link, &format.items(text, case, link.step));
        }
        // A root cannot be removed, because it has no ancestor to adopt its children.
        if links.iter().any(|link| link.kind == Kind::Parents) && !renumbering.replaces_all() {
            return None;
        }

        let mut edit = text.edit();
        edit.set(vars[self.var], self.size - self.removed.len());
        for (step, &shape) in format.steps.iter().enumerate() {
            let link = links.iter().find(|link| link.step == step);
            if shape == Step::Word(self.var) {
                if self.removed.len() >= self.size {
                    return None;
                }
                edit.remove_letters(case[step].start, self.removed.clone());
            }
            let Step::List { count, less, item } = shape else {
                continue;
            };
            if !shape.uses(self.var) && link.is_none() {
                continue;
            }
            let items = format.items(text, case, step);
            if count == self.var && link.is_none_or(|link| link.kind != Kind::Edges) {
                let first = self.removed.start.checked_sub(less)?;
                for item in &items[first..first + self.removed.len()] {
                    edit.remove(item.clone());
                }
            }
            for row in &items {
                if item == Item::Cells(self.var) {
                    edit.remove(row.start + self.removed.start..row.start + self.removed.end);
                } else if item == Item::Letters(self.var) {
                    edit.remove_letters(row.start, self.removed.clone());
                }
            }
            match link {
                Some(link) if link.kind == Kind::Permutation => {
                    self.rank(text, &mut edit, link, &items);
                }
                Some(link) => {
                    let left = self.relink(text, &mut edit, link, &items, &renumbering);
                    if count != self.var {
                        if left == 0 && !state.search.has_validator {
                            return None;
                        }
                        edit.set(vars[count], left + less);
                    }
                }
                None => {}
            }
        }

        let base = links.first().map_or(1, |link| link.base);
        self.adjust_scalars(state, &mut edit, base, &renumbering);
        Some(edit.finish())
    }

    /// Applies `self.bounds` to each scalar of the case that is neither a count nor the size of a
    /// link.
    fn adjust_scalars(
        &self,
        state: &FormatSearch,
        edit: &mut Edit,
        base: usize,
        renumbering: &Renumbering,
    ) {
        let (text, format) = (state.search.best(), &state.format);
        let vars = format.vars(state.layout.case(self.case));
        for (var, &at) in vars.iter().enumerate() {
            let free = !format.counts(var) && state.links.iter().all(|link| link.var != var);
            if let Some(k) = text.size(at).filter(|&k| free && k > 0)
                && (k <= self.size || state.search.has_validator)
            {
                edit.set(at, self.bound(k, base, renumbering));
            }
        }
    }

    fn bound(&self, k: usize, base: usize, renumbering: &Renumbering) -> usize {
        let left = self.size - self.removed.len();
        match self.bounds {
            Bounds::Clamp if k <= self.size => k.min(left).max(1),
            Bounds::Shift => k.saturating_sub(self.removed.len()).max(1),
            Bounds::Scale => (k as u64 * left as u64).div_ceil(self.size as u64) as usize,
            Bounds::Renumber if k - base < self.size => renumbering.new_index(k - base) + base,
            _ => k,
        }
    }

    /// Renumbers what is left of a permutation, so that it is again a permutation in the same
    /// order.
    fn rank(&self, text: &Text, edit: &mut Edit, link: &Link, items: &[Range<usize>]) {
        let kept = (items.iter().enumerate()).filter(|(index, _)| !self.removed.contains(index));
        let mut tokens: Vec<usize> = kept.flat_map(|(_, item)| link.tokens(item)).collect();
        tokens.sort_by_cached_key(|&at| text.size(at));
        for (rank, at) in tokens.into_iter().enumerate() {
            edit.set(at, rank + link.base);
        }
    }

    /// Renumbers a list's indices, and returns how many of its items are left.
    fn relink(
        &self,
        text: &Text,
        edit: &mut Edit,
        link: &Link,
        items: &[Range<usize>],
        renumbering: &Renumbering,
    ) -> usize {
        let targets = |item| {
            let target = |at| Some((at, link.target(text, at, self.size)?));
            link.tokens(item).filter_map(target)
        };
        let touched = |item: &&Range<usize>| {
            (link
                .tokens(item)
                .filter_map(|at| link.target(text, at, self.size)))
            .any(|old| self.removed.contains(&old))
        };
        let ends = |item| {
            let mut ends = targets(item).map(|(_, old)| renumbering.new_index(old));
            let (a, b) = (ends.next()?, ends.next()?);
            (link.kind == Kind::Edges).then_some((a.min(b), a.max(b)))
        };
        let untouched = items.iter().filter(|item| !touched(item));
        let mut edges: BTreeSet<_> = untouched.filter_map(ends).collect();
        let mut left = 0;
        for item in items {
            // Merging two vertices must not create a loop or a parallel edge.
            if touched(&item)
                && (self.indices == Indices::Remove
                    || ends(item).is_some_and(|(a, b)| a == b || !edges.insert((a, b))))
            {
                edit.remove(item.clone());
                continue;
            }
            left += 1;
            for (at, old) in targets(item) {
                edit.set(at, renumbering.new_index(old) + link.base);
            }
        }
        left
    }
}
