//! The ways in which an input can be made shorter.

use crate::format::{
    Count, Data, Expression, FieldId, Format, Kind, Layout, ListId, Row, Rule, RuleKind,
};

/// A larger size is a bound on values, and not a number of things. A cut has a mark for each item,
/// so the sizes of all test cases share this limit.
const MAX_SIZE: usize = 50_000_000;

/// A number of items, any of which can be taken out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    /// A field that counts rows, or that bounds indices, as the number of vertices does.
    Stated(FieldId),
    /// The rows of a list whose count the input does not state.
    Free(ListId),
}

impl Dimension {
    /// Those of outer lists come first. Then come those that nothing refers to, such as queries.
    pub fn all(format: &Format) -> Vec<Self> {
        let is_size = |&field: &FieldId| {
            let mut indices = format.indices(field);
            format.is_count(field) || indices.any(|index| format[index].list != format[field].list)
        };
        let stated = format.fields().filter(is_size).map(Self::Stated);
        let free = format.lists().filter_map(|list| Self::of(format, list));
        let mut all: Vec<_> = stated.collect();
        all.extend(free.filter(|dimension| matches!(dimension, Self::Free(_))));
        all.sort_by_key(|&dimension| {
            let has_indices =
                matches!(dimension, Self::Stated(size) if format.indices(size).next().is_some());
            (
                format.ancestors(dimension.owner(format)).count(),
                has_indices,
            )
        });
        all
    }

    /// The dimension whose items are exactly the rows of `list`.
    pub fn of(format: &Format, list: ListId) -> Option<Self> {
        match (&format[list].count, format[list].parent) {
            (_, None) => None,
            _ if format[list].layout == Layout::Branch => None,
            (Count::Free(_), _) => Some(Self::Free(list)),
            (Count::Exact(Expression::Field(count)), parent) => {
                (Some(format[*count].list) == parent).then_some(Self::Stated(*count))
            }
            (Count::Exact(_), _) => None,
        }
    }

    /// Each row of this list has its own items.
    pub fn owner(self, format: &Format) -> ListId {
        match self {
            Self::Stated(field) => format[field].list,
            Self::Free(list) => format[list].parent.unwrap_or(list),
        }
    }

    /// How many items `owner` has. It is 0 if they cannot be cut.
    pub fn size(self, format: &Format, data: &Data, owner: Row) -> usize {
        match self {
            Self::Stated(field) => {
                let limit = if format.is_count(field) {
                    MAX_SIZE
                } else {
                    MAX_SIZE / 50 / data.row_count(owner.list).max(1)
                };
                let size = usize::try_from(data[field][owner.number]).ok();
                size.filter(|&size| size <= limit).unwrap_or(0)
            }
            Self::Free(list) => data.numbers_in(format, owner, list).len(),
        }
    }

    /// The fewest items that `owner` may have.
    pub fn least(self, format: &Format, data: &Data, owner: Row) -> usize {
        let bounds = match self {
            Self::Stated(field) => format[field].kind.bounds(),
            Self::Free(list) => match &format[list].count {
                Count::Free(bounds) => Some(bounds),
                Count::Exact(_) => None,
            },
        };
        let least = bounds.and_then(|bounds| bounds.low.at(format, data, owner));
        least.unwrap_or(0).max(0) as usize
    }

    /// Whether cutting it is likely to give an invalid input: it may have a count that was not
    /// found, it is a word with a syntax, or it only bounds values, which a cut would merge.
    pub fn is_doubtful(self, format: &Format) -> bool {
        let list = match self {
            Self::Free(list) => list,
            Self::Stated(size) => {
                let has_vertices = |rule: &Rule| matches!(&rule.kind, RuleKind::Graph { vertices, .. } if vertices.high.uses(size));
                return !format.is_count(size) && !format.rules.iter().any(has_vertices);
            }
        };
        let has_syntax = |field: FieldId| {
            matches!(format[field].kind, Kind::Letter(_)) && !format[field].kind.has_plain_letters()
        };
        format.is_unexplained(list) || format.fields_of(list).any(has_syntax)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_of_all_test_cases_share_one_limit() {
        let format = Format::parse("t:1..99 / (n:1..1e6 m:1..9 / a:1..n*m)*t").unwrap();
        let bound = Dimension::Stated(format.fields().nth(1).unwrap());
        for (cases, size) in [(1, 100_000), (99, 0)] {
            let input = format!("{cases}\n{}", "100000 1\n7\n".repeat(cases));
            let data = format.read(&input).unwrap();
            let owner = data.rows(bound.owner(&format)).next().unwrap();
            assert_eq!(bound.size(&format, &data, owner), size);
        }
    }
}
