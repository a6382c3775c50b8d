//! Finds the numbers that are indices: vertices, parents, positions, permutations.

use std::ops::Range;

use super::format::{Format, Item, Layout, Step, Var};
use super::text::Text;

/// Columns of a list whose numbers are indices of the items that `var` counts.
#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    pub step: usize,
    pub columns: Vec<usize>,
    pub var: Var,
    /// The index of the first item, 0 or 1.
    pub base: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Edges,
    Parents,
    Permutation,
    Positions,
}

impl Link {
    /// The tokens of `item` that are indices.
    pub fn tokens(&self, item: &Range<usize>) -> impl Iterator<Item = usize> {
        let tokens = self.columns.iter().map(|column| item.start + column);
        tokens.filter(|&at| at < item.end)
    }

    /// The token `at` as an index counted from 0, if it is below `size`.
    pub fn target(&self, text: &Text, at: usize, size: usize) -> Option<usize> {
        let target = text.size(at)?.checked_sub(self.base)?;
        (target < size).then_some(target)
    }
}

/// Finds the links in the longest case, where numbers are least likely to look like indices by
/// chance.
pub fn find(text: &Text, format: &Format, layout: &Layout) -> Vec<Link> {
    let length = |case: &&[Range<usize>]| case.iter().map(Range::len).sum::<usize>();
    let Some(case) = layout.cases().max_by_key(length) else {
        return Vec::new();
    };
    let vars = format.vars(case);
    let mut links = Vec::new();
    for step in 0..case.len() {
        let items = format.items(text, case, step);
        let earlier = vars.iter().take_while(|&&at| at < case[step].start);
        links.extend(
            earlier
                .enumerate()
                .find_map(|(var, &at)| link(text, format, step, &items, var, text.size(at)?)),
        );
    }
    links
}

fn link(
    text: &Text,
    format: &Format,
    step: usize,
    items: &[Range<usize>],
    var: Var,
    size: usize,
) -> Option<Link> {
    let Step::List { count, less, item } = format.steps[step] else {
        return None;
    };
    let width = match item {
        Item::Token => 1,
        Item::Record(width) => width.min(4),
        Item::Line => 3,
        Item::Cells(_) | Item::Letters(_) => return None,
    };
    let (own, size) = (count == var, size as i128);
    let tree = own && less == 1;
    let column = |column: usize| {
        let cells = items.iter().filter_map(|item| item.clone().nth(column));
        let index = |at| text.integer(at).filter(|value| (-1..=size).contains(value));
        let values: Vec<i128> = cells.map(index).collect::<Option<_>>()?;
        let (low, high) = (*values.iter().min()?, *values.iter().max()?);
        // Small numbers that stop far short of the size are weights or kinds of query.
        let hub = width == 2 && low == high;
        let plausible = tree || hub || 2 * high > size;
        (plausible && (low >= 0 || own && width == 1)).then_some((column, values))
    };
    let (columns, values): (Vec<_>, Vec<_>) = (0..width).filter_map(column).take(2).unzip();
    let mut sorted = values.concat();
    sorted.sort_unstable();
    let mut base = usize::from(*sorted.first()? > 0);
    let kind = match &values[..] {
        [_] if width == 1 && tree => Kind::Parents,
        [_] if own
            && less == 0
            && sorted
                .iter()
                .copied()
                .eq((base as i128..).take(items.len())) =>
        {
            Kind::Permutation
        }
        // One root, whose parent is 0 or -1.
        [_] if width == 1 && own && base == 0 && sorted.get(1) > sorted.first() => {
            base = usize::from(sorted[1] > 0);
            Kind::Parents
        }
        [from, to] if tree || !format.counts(var) || from.iter().zip(to).any(|(a, b)| a > b) => {
            if own && !tree {
                Kind::Positions
            } else {
                Kind::Edges
            }
        }
        // A scalar that counts nothing is at most an upper bound on a single column.
        [_] if !format.counts(var) => return None,
        // The same holds for the list's own length, unless the values start at 0 or 1.
        _ if own && sorted[0] > 1 => return None,
        _ => Kind::Positions,
    };
    Some(Link {
        step,
        columns,
        var,
        base,
        kind,
    })
}

#[cfg(test)]
mod tests {
    use super::super::infer;
    use super::*;

    #[test]
    fn indices_are_told_from_values() {
        for (input, expected) in [
            ("4\n1 2\n1 3\n3 4\n", Some((Kind::Edges, 1))),
            ("5 3\n0 4 70\n3 1 80\n2 4 90\n", Some((Kind::Edges, 0))),
            ("5\n1 1 2 2\n", Some((Kind::Parents, 1))),
            ("5\n0 1 1 3 3\n", Some((Kind::Parents, 1))),
            ("4\n2 4 1 3\n", Some((Kind::Permutation, 1))),
            ("4 3\n7 8 9 6\n1 3\n2 4\n3 3\n", Some((Kind::Positions, 1))),
            ("4\n20 40 10 30\n", None),
        ] {
            let text = Text::new(input.into());
            let format = infer::formats(&text).remove(0);
            let links = find(&text, &format, &format.read(&text).unwrap());
            let found = links.first().map(|link| (link.kind, link.base));
            assert_eq!(found, expected, "{input}");
        }
    }
}
