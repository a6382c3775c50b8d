//! Changes the indices that refer to a dimension's items, when some of those items are taken out.

use std::collections::VecDeque;

use crate::format::{Count, Data, Expression, FieldId, Format, Graph, Row, RuleKind};

/// Stands in for an index whose item is gone, until its row is removed too.
pub const GONE: i64 = i64::MIN;

/// What becomes of an index whose item is taken out. A format does not say what a number means, so
/// each of these is tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orphans {
    /// It is a vertex, and merges with the nearest vertex that is kept.
    Merge,
    /// It is an item's name, and its row goes too.
    Drop,
    /// It is a position, and moves to the last kept item before it.
    Shift,
    /// It is only a value that happens to have this bound. See `compress`.
    Compress,
}

impl Orphans {
    pub const ALL: [Self; 4] = [Self::Merge, Self::Drop, Self::Shift, Self::Compress];
}

/// The indices of one dimension.
pub struct Indices<'f> {
    format: &'f Format,
    size: FieldId,
    pub fields: Vec<FieldId>,
    /// The index of the first item.
    base: i64,
    /// Each index names one item. That is not so with a bound such as `n*m`.
    pub name_items: bool,
}

impl<'f> Indices<'f> {
    pub fn new(format: &'f Format, size: FieldId) -> Self {
        let fields: Vec<_> = format.indices(size).collect();
        let bounds = || {
            fields
                .iter()
                .filter_map(|&field| format[field].kind.bounds())
        };
        let reaches_size = bounds().any(|bounds| bounds.high == Expression::Field(size));
        let has_zero = bounds().any(|bounds| matches!(bounds.low, Expression::Number(..=0)));
        let is_plain = |high: &Expression| !matches!(high.without_offset(), Expression::Binary(..));
        Self {
            format,
            size,
            base: i64::from(reaches_size || !has_zero),
            name_items: bounds().all(|bounds| is_plain(&bounds.high)),
            fields,
        }
    }

    /// The graph on the items of `owner`, if the format has one.
    pub fn graph(&self, data: &Data, owner: Row) -> Option<Graph> {
        let mut rules = self
            .format
            .rules
            .iter()
            .filter(|rule| rule.scope == owner.list);
        let graph = rules.find_map(|rule| match &rule.kind {
            RuleKind::Graph { ends, vertices, .. } if vertices.high.uses(self.size) => {
                Graph::read(self.format, data, owner, ends, vertices)
            }
            _ => None,
        });
        graph.filter(|graph| graph.size as i64 == data[self.size][owner.number])
    }

    /// Gives the kept items of `owner` the first indices. This comes before any row is removed.
    pub fn renumber(&self, data: &mut Data, owner: Row, keep: &[bool], orphans: Orphans) {
        if self.fields.is_empty() || !self.name_items || orphans == Orphans::Compress {
            return;
        }
        let mut kept = 0;
        let mut shifted = Vec::with_capacity(keep.len());
        for &is_kept in keep {
            kept += i64::from(is_kept);
            shifted.push(self.base + (kept - 1).max(0));
        }
        let heirs = match (orphans, self.graph(data, owner)) {
            (Orphans::Merge, Some(graph)) => nearest_kept(&graph, keep),
            (Orphans::Merge, None) => self.follow_pointers(data, owner, keep),
            _ => Vec::new(),
        };
        for &field in &self.fields {
            let is_header = self.format[field].list == owner.list;
            let numbers = data.numbers_in(self.format, owner, self.format[field].list);
            for value in &mut data[field][numbers] {
                let Some(item) = self.item(*value, keep.len()) else {
                    continue;
                };
                *value = if orphans == Orphans::Drop && !keep[item] && !is_header {
                    GONE
                } else {
                    shifted[heirs.get(item).copied().flatten().unwrap_or(item)]
                };
            }
        }
    }

    /// A value outside the items, such as 0 for "no parent", is not an index.
    fn item(&self, value: i64, size: usize) -> Option<usize> {
        let item = usize::try_from(value.checked_sub(self.base)?).ok()?;
        (item < size).then_some(item)
    }

    /// Where each item points at another, as in an array of parents or a permutation, the first
    /// kept item that is reached from it.
    fn follow_pointers(&self, data: &Data, owner: Row, keep: &[bool]) -> Vec<Option<usize>> {
        let (format, size) = (self.format, keep.len());
        let is_aligned = |&&field: &&FieldId| {
            matches!(&format[format[field].list].count,
                Count::Exact(count) if *count.without_offset() == Expression::Field(self.size))
        };
        let pointers = self.fields.iter().find(is_aligned);
        let pointers = pointers.map_or(&[][..], |&field| data.values_in(format, owner, field));
        let Some(skipped @ ..=1) = size.checked_sub(pointers.len()) else {
            return Vec::new();
        };
        let mut sources = vec![Vec::new(); size];
        for (item, &pointer) in (skipped..).zip(pointers) {
            if let Some(target) = self.item(pointer, size) {
                sources[target].push(item);
            }
        }
        spread(&sources, keep)
    }

    /// If an index of `owner` is now too large, replaces all of them by their ranks. That keeps
    /// their order, and which of them are equal. This comes after the rows are removed.
    pub fn compress(&self, data: &mut Data, owner: Row) {
        let format = self.format;
        let inner = self
            .fields
            .iter()
            .filter(|&&field| format[field].list != owner.list);
        let inner: Vec<FieldId> = inner.copied().collect();
        let values = inner
            .iter()
            .flat_map(|&field| data.values_in(format, owner, field));
        let mut values: Vec<i64> = values
            .copied()
            .filter(|&value| value >= self.base)
            .collect();
        values.sort_unstable();
        values.dedup();
        if values.last() < Some(&(data[self.size][owner.number] + self.base)) {
            return;
        }
        for field in inner {
            let numbers = data.numbers_in(format, owner, format[field].list);
            for value in &mut data[field][numbers] {
                if let Ok(rank) = values.binary_search(value) {
                    *value = self.base + rank as i64;
                }
            }
        }
    }
}

fn nearest_kept(graph: &Graph, keep: &[bool]) -> Vec<Option<usize>> {
    spread(&graph.neighbours(), keep)
}

/// For each item, the kept item from which the fewest steps along `next` lead to it.
fn spread(next: &[Vec<usize>], keep: &[bool]) -> Vec<Option<usize>> {
    let mut heirs: Vec<_> = (0..keep.len())
        .map(|item| keep[item].then_some(item))
        .collect();
    let mut queue: VecDeque<usize> = heirs.iter().copied().flatten().collect();
    while let Some(item) = queue.pop_front() {
        for &other in &next[item] {
            if heirs[other].is_none() {
                heirs[other] = heirs[item];
                queue.push_back(other);
            }
        }
    }
    heirs
}
