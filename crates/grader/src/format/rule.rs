//! The rules between an input's values, beyond the range of each field.

use super::expression::{Bounds, Expression, Operator};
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
    /// Each token of `member` is also a token of `pool`, which is an earlier field.
    Among { member: FieldId, pool: FieldId },
    /// No row has the tokens in the first fields that any row has in the second. Each side shares a
    /// `Format::token_list`, and has as many fields as the other.
    Disjoint(Vec<FieldId>, Vec<FieldId>),
}

/// The integers that leave `rest` when they are divided by `modulus`, which is positive.
#[derive(Clone, Copy)]
pub struct Remainder {
    pub modulus: i64,
    pub rest: i64,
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

impl Remainder {
    pub fn rule(self, field: FieldId) -> RuleKind {
        let modulus = Expression::Number(self.modulus);
        let left = Expression::Field(field).with(Operator::Remainder, modulus);
        RuleKind::Compare(left, Relation::Equal, Expression::Number(self.rest))
    }

    /// What a comparison such as `x%25==0` says, and about which field.
    pub fn of(kind: &RuleKind) -> Option<(FieldId, Self)> {
        use Expression::{Binary, Field, Number};
        let RuleKind::Compare(
            Binary(left, Operator::Remainder, right),
            Relation::Equal,
            Number(rest),
        ) = kind
        else {
            return None;
        };
        match (&**left, &**right, *rest) {
            (&Field(field), &Number(modulus), rest) if (0..modulus).contains(&rest) => {
                Some((field, Self { modulus, rest }))
            }
            _ => None,
        }
    }

    /// The greatest of them that is at most `value`.
    pub fn below(self, value: i64) -> Option<i64> {
        value.checked_sub((value.rem_euclid(self.modulus) - self.rest).rem_euclid(self.modulus))
    }

    /// The least of them that is at least `value`.
    pub fn above(self, value: i64) -> Option<i64> {
        value.checked_add((self.rest - value.rem_euclid(self.modulus)).rem_euclid(self.modulus))
    }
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
