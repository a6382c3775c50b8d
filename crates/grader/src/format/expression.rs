//! The arithmetic in counts, bounds and rules, such as `n-1` or `sum(a)`.

use super::data::{Data, Row};
use super::structure::{FieldId, Format, ListId};

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i64),
    /// An integer field of the row, or of a row that holds it.
    Field(FieldId),
    /// The position of the row in this list, from 1.
    Index(ListId),
    /// How many letters a word has. The word is in the row, or in a row that holds it.
    Length(FieldId),
    /// A figure for all the values of a field that are inside the row. Only rules have these.
    Total(Total, FieldId),
    Binary(Box<Self>, Operator, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Leaves a remainder that is never negative, so it rounds down if the divisor is positive.
    Divide,
    /// It is never negative.
    Remainder,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    Sum,
    Min,
    Max,
    /// How many of the values are this one.
    Count(i64),
    /// How many letters the words have together.
    Letters,
}

/// Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
}

impl Bounds {
    pub fn of(low: i64, high: i64) -> Self {
        Self {
            low: Expression::Number(low),
            high: Expression::Number(high),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(
            (&self.low, &self.high),
            (Expression::Number(_), Expression::Number(_))
        )
    }

    pub fn at(&self, format: &Format, data: &Data, row: Row) -> Option<(i64, i64)> {
        let (low, high) = (&self.low, &self.high);
        Some((low.at(format, data, row)?, high.at(format, data, row)?))
    }
}

impl Operator {
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }
}

impl Total {
    /// `None` for the least or greatest of no values. A sum stops at the ends of `i64`.
    pub fn of(self, values: &[i64]) -> Option<i64> {
        let values = values.iter().copied();
        match self {
            Self::Sum => {
                let sum: i128 = values.map(i128::from).sum();
                Some(sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
            }
            Self::Min => values.min(),
            Self::Max => values.max(),
            Self::Count(wanted) => Some(values.filter(|&value| value == wanted).count() as i64),
            Self::Letters => Some(values.len() as i64),
        }
    }
}

impl Expression {
    pub fn with(self, operator: Operator, right: Self) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    pub fn plus(self, offset: i64) -> Self {
        match offset {
            0 => self,
            1.. => self.with(Operator::Add, Self::Number(offset)),
            _ => self.with(Operator::Subtract, Self::Number(offset.saturating_neg())),
        }
    }

    /// The expression without a number that is added to it or taken from it.
    pub fn without_offset(&self) -> &Self {
        match self {
            Self::Binary(left, Operator::Add | Operator::Subtract, right)
                if matches!(**right, Self::Number(_)) =>
            {
                left
            }
            _ => self,
        }
    }

    /// The value in `row`. There is none after an overflow or a division by zero.
    pub fn at(&self, format: &Format, data: &Data, row: Row) -> Option<i64> {
        self.evaluate(&|leaf| match *leaf {
            Self::Field(field) => {
                let holder = data.holder(format, row, format[field].list)?;
                data[field].get(holder.number).copied()
            }
            Self::Index(list) => Some(data.position(data.holder(format, row, list)?) as i64 + 1),
            Self::Length(field) => {
                let word = data.holder(format, row, format.token_list(field))?;
                Some(data.numbers_in(format, word, format[field].list).len() as i64)
            }
            Self::Total(total, field) => total.of(data.values_in(format, row, field)),
            _ => None,
        })
    }

    /// `value_of` gives the value of each field, index, length and total.
    pub fn evaluate(&self, value_of: &impl Fn(&Self) -> Option<i64>) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Binary(left, operator, right) => {
                operator.apply(left.evaluate(value_of)?, right.evaluate(value_of)?)
            }
            leaf => value_of(leaf),
        }
    }

    /// A copy in which each total is replaced by its value in `row`.
    pub fn with_totals(&self, format: &Format, data: &Data, row: Row) -> Option<Self> {
        let replace = |part: &Self| part.with_totals(format, data, row);
        Some(match self {
            Self::Total(..) => Self::Number(self.at(format, data, row)?),
            Self::Binary(left, operator, right) => replace(left)?.with(*operator, replace(right)?),
            leaf => leaf.clone(),
        })
    }

    /// The numbers, fields, indices, lengths and totals in it, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(left, _, right) => [left.leaves(), right.leaves()].concat(),
            leaf => vec![leaf],
        }
    }

    /// Whether the value of `field` is in it, other than through a total.
    pub fn uses(&self, field: FieldId) -> bool {
        match self {
            Self::Binary(left, _, right) => left.uses(field) || right.uses(field),
            leaf => *leaf == Self::Field(field),
        }
    }

    /// Whether a remainder is taken in it, so that it may rise and fall as a field grows.
    pub fn has_remainder(&self) -> bool {
        matches!(self, Self::Binary(left, operator, right)
            if *operator == Operator::Remainder || left.has_remainder() || right.has_remainder())
    }

    /// The innermost of `outer` and the lists of its fields, indices and words. It has one value
    /// for each row of that list.
    pub fn innermost(&self, format: &Format, outer: ListId) -> ListId {
        let lists = self.leaves().into_iter().filter_map(|leaf| match *leaf {
            Self::Field(field) => Some(format[field].list),
            Self::Index(list) => Some(list),
            Self::Length(field) => Some(format.token_list(field)),
            _ => None,
        });
        // A list starts later than the lists that hold it.
        lists.fold(outer, ListId::max)
    }
}
