//! A place in an input's data, and the line on which it stands.

use std::slice;

use super::data::{Data, Row};
use super::expression::Expression;
use super::structure::{FieldId, Format, Item, Layout, ListId};

#[derive(Clone, Copy)]
pub struct Spot {
    pub row: Row,
    /// A row may have many lines. If it does not hold this part, its first line is meant.
    part: Part,
}

#[derive(Clone, Copy)]
enum Part {
    Field(FieldId),
    List(ListId),
}

impl Spot {
    pub fn of_field(row: Row, field: FieldId) -> Self {
        let part = Part::Field(field);
        Self { row, part }
    }

    pub fn of_list(row: Row, list: ListId) -> Self {
        let part = Part::List(list);
        Self { row, part }
    }

    /// The last of the fields that the two sides mention.
    pub fn of_comparison(row: Row, sides: [&Expression; 2]) -> Self {
        let leaves = sides.into_iter().flat_map(Expression::leaves);
        let fields = leaves.filter_map(|leaf| match *leaf {
            Expression::Field(field) | Expression::Length(field) | Expression::Total(_, field) => {
                Some(field)
            }
            _ => None,
        });
        (fields.max()).map_or(Self::of_list(row, row.list), |last| {
            Self::of_field(row, last)
        })
    }

    /// Counted from 1.
    pub fn line(self, format: &Format, data: &Data) -> usize {
        let (Self { mut row, mut part }, mut line) = (self, 1);
        loop {
            let items = &format[row.list].items;
            let at = items.iter().position(|item| part.is_in(format, item));
            line += lines_in(format, data, row, &items[..at.unwrap_or(0)]);
            let parent = format[row.list].parent;
            let Some(outer) = parent.and_then(|parent| data.holder(format, row, parent)) else {
                return line;
            };
            let earlier = data.rows_in(format, outer, row.list);
            let earlier = earlier.take_while(|other| *other != row);
            let lines = earlier.map(|row| lines_in(format, data, row, items));
            line += lines.sum::<usize>();
            (row, part) = (outer, Part::List(row.list));
        }
    }
}

impl Part {
    fn is_in(self, format: &Format, item: &Item) -> bool {
        let inner = match self {
            Self::Field(field) if *item == Item::Field(field) => return true,
            Self::Field(field) => format[field].list,
            Self::List(list) => list,
        };
        (lists_of(item).iter()).any(|&list| format.is_within(inner, list))
    }
}

fn lists_of(item: &Item) -> &[ListId] {
    match item {
        Item::List(list) => slice::from_ref(list),
        Item::Choice(branches) => branches,
        Item::Field(_) | Item::EndOfLine => &[],
    }
}

/// How many lines end in `items`, which are a part of `row`.
fn lines_in(format: &Format, data: &Data, row: Row, items: &[Item]) -> usize {
    let lists = items.iter().flat_map(lists_of);
    let groups =
        lists.filter(|&&list| matches!(format[list].layout, Layout::Lines | Layout::Branch));
    let rows = groups.flat_map(|&list| data.rows_in(format, row, list));
    let inner = rows.map(|row| lines_in(format, data, row, &format[row.list].items));
    inner.sum::<usize>()
        + items
            .iter()
            .filter(|&item| *item == Item::EndOfLine)
            .count()
}
