//! The values of one input, stored by column: a vector for each field, with a value for each row
//! of the field's list.

use std::ops::{Index, IndexMut, Range};

use super::structure::{FieldId, Format, ListId};

/// A row of a list. The rows of a list are numbered through the whole input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub list: ListId,
    pub number: usize,
}

impl Row {
    pub const ROOT: Self = Self {
        list: ListId::ROOT,
        number: 0,
    };
}

/// Belongs to the `Format` that it was made for, or to one that differs only in ranges and rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    /// For each list and each of its rows, the number of the row that holds it. These never fall.
    parents: Vec<Vec<u32>>,
    columns: Vec<Vec<i64>>,
}

impl Data {
    /// Has the root's row, and no values yet.
    pub fn new(format: &Format) -> Self {
        let mut parents: Vec<_> = format.lists().map(|_| Vec::new()).collect();
        parents[ListId::ROOT.0].push(0);
        Self {
            parents,
            columns: format.fields().map(|_| Vec::new()).collect(),
        }
    }

    /// Rows are added in the order of the input. The caller then pushes a value for each field.
    pub fn add_row(&mut self, list: ListId, parent: Row) -> Row {
        self.parents[list.0].push(parent.number as u32);
        let number = self.row_count(list) - 1;
        Row { list, number }
    }

    /// How many rows `list` has in the whole input.
    pub fn row_count(&self, list: ListId) -> usize {
        self.parents[list.0].len()
    }

    pub fn rows(&self, list: ListId) -> impl DoubleEndedIterator<Item = Row> + use<> {
        (0..self.row_count(list)).map(move |number| Row { list, number })
    }

    /// The row of `list` that holds `row`, or is `row`.
    pub fn holder(&self, format: &Format, mut row: Row, list: ListId) -> Option<Row> {
        while row.list != list {
            row = Row {
                number: self.parents[row.list.0][row.number] as usize,
                list: format[row.list].parent?,
            };
        }
        Some(row)
    }

    /// The position of `row` among those with the same parent, from 0.
    pub fn position(&self, row: Row) -> usize {
        let parents = &self.parents[row.list.0];
        row.number - parents.partition_point(|&parent| parent < parents[row.number])
    }

    /// The numbers of the rows of `list` that are inside `row`, at any depth.
    pub fn numbers_in(&self, format: &Format, row: Row, list: ListId) -> Range<usize> {
        if list == row.list {
            return row.number..row.number + 1;
        }
        let Some(parent) = format[list].parent else {
            return 0..0;
        };
        let outer = self.numbers_in(format, row, parent);
        let first = |end| self.parents[list.0].partition_point(|&parent| (parent as usize) < end);
        first(outer.start)..first(outer.end)
    }

    pub fn rows_in(
        &self,
        format: &Format,
        row: Row,
        list: ListId,
    ) -> impl DoubleEndedIterator<Item = Row> + ExactSizeIterator + use<> {
        (self.numbers_in(format, row, list)).map(move |number| Row { list, number })
    }

    pub fn values_in(&self, format: &Format, row: Row, field: FieldId) -> &[i64] {
        &self[field][self.numbers_in(format, row, format[field].list)]
    }

    /// The values of a field that lies two lists deep in `row`, as the lines of a table.
    pub fn table(&self, format: &Format, row: Row, field: FieldId) -> Vec<&[i64]> {
        let lines = format[format[field].list].parent.unwrap_or(ListId::ROOT);
        let lines = self.rows_in(format, row, lines);
        lines
            .map(|line| self.values_in(format, line, field))
            .collect()
    }

    /// Removes the values of `row`, which is the last of its list, and the rows inside it.
    pub fn clear(&mut self, format: &Format, row: Row) {
        for field in format.fields_of(row.list) {
            self[field].truncate(row.number);
        }
        for list in format.children(row.list) {
            let number = self.parents[list.0].partition_point(|&at| (at as usize) < row.number);
            self.clear(format, Row { list, number });
            self.parents[list.0].truncate(number);
        }
    }

    /// Removes the rows of `list` for which `keep` is false, with everything inside them. The
    /// fields that count them are not changed.
    pub fn retain(&mut self, format: &Format, list: ListId, keep: &[bool]) {
        for child in format.children(list) {
            let parents = self.parents[child.0].iter();
            let inner: Vec<bool> = parents.map(|&parent| keep[parent as usize]).collect();
            self.retain(format, child, &inner);
            let mut kept = 0;
            let mut renumbered = Vec::with_capacity(keep.len());
            for &is_kept in keep {
                renumbered.push(kept);
                kept += u32::from(is_kept);
            }
            for parent in &mut self.parents[child.0] {
                *parent = renumbered[*parent as usize];
            }
        }
        retain_marked(&mut self.parents[list.0], keep);
        for field in format.fields_of(list) {
            retain_marked(&mut self[field], keep);
        }
    }
}

fn retain_marked<T>(values: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    values.retain(|_| keep.next() == Some(&true));
}

impl Index<FieldId> for Data {
    type Output = Vec<i64>;

    fn index(&self, field: FieldId) -> &Vec<i64> {
        &self.columns[field.0]
    }
}

impl IndexMut<FieldId> for Data {
    fn index_mut(&mut self, field: FieldId) -> &mut Vec<i64> {
        &mut self.columns[field.0]
    }
}
