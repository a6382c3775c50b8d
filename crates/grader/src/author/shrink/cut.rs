//! One removal: lowers a count, takes out what it counted, and mends what refers to that.

use std::collections::BTreeSet;
use std::ops::Range;

use super::format::{Item, Step, Var};
use super::links::{Kind, Link};
use super::renumber::Renumbering;
use super::shaped::Shaped;
use super::text::{Edit, Text};

/// What becomes of an index to a thing that is gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indices {
    /// It names a neighbour, which contracts an edge.
    Merge,
    /// Its item goes too.
    Remove,
    /// They were values after all.
    Keep,
}

/// What becomes of a scalar `k` that counts nothing, when the count `n` goes down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// `k ≤ n` stays true.
    Clamp,
    /// `n - k` stays the same.
    Shift,
    /// `k / n` stays the same.
    Scale,
    /// It is an index.
    Renumber,
    Keep,
}

/// Of the `size` things that `var` counts in `case`, those in `gone` go.
pub struct Cut {
    pub case: usize,
    pub var: Var,
    pub size: usize,
    pub gone: Range<usize>,
    pub indices: Indices,
    pub bounds: Bounds,
}

impl Cut {
    /// The counts may come out false, as when two lists share one; reading it again tells.
    pub fn apply(&self, shaped: &Shaped) -> Option<Vec<u8>> {
        let (text, format) = (&*shaped.search.best(), &shaped.format);
        let case = shaped.layout.case(self.case);
        let vars = format.vars(case);
        let links: Vec<&Link> = (shaped.links.iter())
            .filter(|link| link.var == self.var && self.indices != Indices::Keep)
            .collect();
        let mut names = Renumbering::new(self.size, self.gone.clone());
        for link in &links {
            names.follow(text, link, &format.items(text, case, link.step));
        }
        // A root has no ancestor to take its children.
        if links.iter().any(|link| link.kind == Kind::Parents) && !names.all_have_heirs() {
            return None;
        }

        let mut edit = text.edit();
        edit.set(vars[self.var], self.size - self.gone.len());
        for (step, &shape) in format.steps.iter().enumerate() {
            let link = links.iter().find(|link| link.step == step);
            if shape == Step::Word(self.var) {
                (self.gone.len() < self.size).then_some(())?;
                edit.remove_letters(case[step].start, self.gone.clone());
            }
            let Step::List { count, less, item } = shape else {
                continue;
            };
            if !shape.uses(self.var) && link.is_none() {
                continue;
            }
            let items = format.items(text, case, step);
            if count == self.var && link.is_none_or(|link| link.kind != Kind::Edges) {
                let first = self.gone.start.checked_sub(less)?;
                for item in &items[first..first + self.gone.len()] {
                    edit.remove(item.clone());
                }
            }
            for row in &items {
                if item == Item::Cells(self.var) {
                    edit.remove(row.start + self.gone.start..row.start + self.gone.end);
                } else if item == Item::Letters(self.var) {
                    edit.remove_letters(row.start, self.gone.clone());
                }
            }
            match link {
                Some(link) if link.kind == Kind::Permutation => {
                    self.rank(text, &mut edit, link, &items);
                }
                Some(link) => {
                    let left = self.relink(text, &mut edit, link, &items, &names);
                    if count != self.var {
                        (left > 0 || shaped.search.validated).then_some(())?;
                        edit.set(vars[count], left + less);
                    }
                }
                None => {}
            }
        }

        let base = links.first().map_or(1, |link| link.base);
        for (var, &at) in vars.iter().enumerate() {
            let free = !format.counts(var) && shaped.links.iter().all(|link| link.var != var);
            if let Some(k) = text.size(at).filter(|&k| free && k > 0)
                && (k <= self.size || shaped.search.validated)
            {
                edit.set(at, self.bound(k, base, &names));
            }
        }
        Some(edit.finish())
    }

    fn bound(&self, k: usize, base: usize, names: &Renumbering) -> usize {
        let left = self.size - self.gone.len();
        match self.bounds {
            Bounds::Clamp if k <= self.size => k.min(left).max(1),
            Bounds::Shift => k.saturating_sub(self.gone.len()).max(1),
            Bounds::Scale => (k as u64 * left as u64).div_ceil(self.size as u64) as usize,
            Bounds::Renumber if k - base < self.size => names.of(k - base) + base,
            _ => k,
        }
    }

    /// Keeps a permutation one, in the same order.
    fn rank(&self, text: &Text, edit: &mut Edit, link: &Link, items: &[Range<usize>]) {
        let kept = (items.iter().enumerate()).filter(|(index, _)| !self.gone.contains(index));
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
        names: &Renumbering,
    ) -> usize {
        let targets = |item| {
            let target = |at| Some((at, link.target(text, at, self.size)?));
            link.tokens(item).filter_map(target)
        };
        let touched = |item: &&Range<usize>| {
            (link
                .tokens(item)
                .filter_map(|at| link.target(text, at, self.size)))
            .any(|old| self.gone.contains(&old))
        };
        let ends = |item| {
            let mut ends = targets(item).map(|(_, old)| names.of(old));
            let (a, b) = (ends.next()?, ends.next()?);
            (link.kind == Kind::Edges).then_some((a.min(b), a.max(b)))
        };
        let untouched = items.iter().filter(|item| !touched(item));
        let mut edges: BTreeSet<_> = untouched.filter_map(ends).collect();
        let mut left = 0;
        for item in items {
            // Merging makes no loops and no parallel edges.
            if touched(&item)
                && (self.indices == Indices::Remove
                    || ends(item).is_some_and(|(a, b)| a == b || !edges.insert((a, b))))
            {
                edit.remove(item.clone());
                continue;
            }
            left += 1;
            for (at, old) in targets(item) {
                edit.set(at, names.of(old) + link.base);
            }
        }
        left
    }
}
