//! The rules between an input's values, beyond the range of each field.

use super::expression::{Bounds, Expression};
use super::structure::{FieldId, ListId};

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The rule holds for each row of this list by itself, over all the values inside that row.
    pub scope: ListId,
    pub kind: RuleKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RuleKind {
    /// Holds in every row of the innermost list that it mentions, as `a!=i` does.
    Compare(Expression, Relation, Expression),
    /// No two rows agree in all these fields, which share a `Format::token_list`. A field of
    /// letters stands for its whole word.
    Distinct(Vec<FieldId>),
    /// Equal neighbours are allowed. A field of letters stands for its whole word.
    Sorted(FieldId, Order),
    /// Each integer of the field's range is there once.
    Permutation(FieldId),
    Graph {
        shape: GraphShape,
        /// There is an edge for each row of the innermost list that these mention.
        ends: [Expression; 2],
        /// These bounds have one value in each row of the scope.
        vertices: Bounds,
    },
    /// The values at a position all equal the expression, which has one value in each row of the
    /// scope. For a word or a letter, it is the `Number` that stores it.
    Fixed(Position, FieldId, Expression),
    /// The field fills a square table that equals its transpose.
    Symmetric(FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphShape {
    /// Connected, and with no cycle. With `Mutual`, each edge is listed twice.
    Tree,
    /// The direction of the edges does not matter.
    Connected,
    /// No edge is a loop, and no two edges join the same vertices, in either direction.
    Simple,
    /// No directed cycle.
    Acyclic,
    /// Each edge is also listed in the other direction, as in adjacency lists.
    Mutual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    First,
    Last,
    /// The first and last row and column of a table.
    Border,
}

impl Relation {
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::GreaterOrEqual => left >= right,
            Self::Greater => left > right,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::GreaterOrEqual => ">=",
            Self::Greater => ">",
        }
    }
}
