//! The structure of an input: lists within lists, whose rows hold fields.
//!
//! Everything that repeats is a list: test cases, lines, the numbers of an array and the letters
//! of a word. So one piece of code can count, cut or fill any of them.

use std::iter;
use std::ops::{Index, IndexMut};

use super::expression::{Bounds, Expression};
use super::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub(super) usize);

impl ListId {
    /// The list whose one row is the whole input.
    pub const ROOT: Self = Self(0);
}

/// Lists and fields are numbered in the order in which they start in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    lists: Vec<List>,
    fields: Vec<Field>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// Only the root has none.
    pub parent: Option<ListId>,
    pub layout: Layout,
    /// How many rows it has in one row of its parent.
    pub count: Count,
    /// What each row holds.
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each row is one or more whole lines.
    Lines,
    /// One alternative of a choice: whole lines that start with a fixed word.
    Branch,
    /// The rows follow each other on a line. Each holds one field, or one list of letters.
    Words,
    /// The rows make up one word. Each holds one field of the kind `Letter`.
    Letters,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Exact(Expression),
    /// The input does not state it. Letters go on to the end of the word, and words to the end of
    /// the line. Lines go on to the end of the input, or to a line of fixed words that follows.
    Free(Bounds),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Field(FieldId),
    List(ListId),
    /// Lists with the layout `Branch`. One of them has a row, and the others have none.
    Choice(Vec<ListId>),
    EndOfLine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Empty for a fixed word.
    pub name: String,
    pub list: ListId,
    pub kind: Kind,
}

/// What a field holds, and how that is stored in an `i64`.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Integer(Bounds),
    /// The value and both bounds are stored times ten to the power of `decimals`.
    Real {
        low: i64,
        high: i64,
        decimals: u32,
    },
    /// One of these words, stored as its position. With one word, this is a fixed word.
    Word(Vec<String>),
    /// One of these letters, which are sorted. It is stored as its code point.
    Letter(Vec<char>),
}

impl Kind {
    /// The range of an integer.
    pub fn bounds(&self) -> Option<&Bounds> {
        match self {
            Self::Integer(bounds) => Some(bounds),
            _ => None,
        }
    }
}

impl Default for Format {
    /// The format of an empty input.
    fn default() -> Self {
        let root = List {
            parent: None,
            layout: Layout::Lines,
            count: Count::Exact(Expression::Number(1)),
            items: Vec::new(),
        };
        Self {
            lists: vec![root],
            fields: Vec::new(),
            rules: Vec::new(),
        }
    }
}

impl Format {
    /// Appends a field to the items of `list`.
    pub fn add_field(&mut self, list: ListId, name: String, kind: Kind) -> FieldId {
        let id = FieldId(self.fields.len());
        self.fields.push(Field { name, list, kind });
        self[list].items.push(Item::Field(id));
        id
    }

    /// Appends a list to the items of `parent`. A branch joins the choice that is the last item, if
    /// there is one.
    pub fn add_list(&mut self, parent: ListId, layout: Layout, count: Count) -> ListId {
        let id = ListId(self.lists.len());
        self.lists.push(List {
            parent: Some(parent),
            layout,
            count,
            items: Vec::new(),
        });
        let items = &mut self[parent].items;
        match (layout, items.last_mut()) {
            (Layout::Branch, Some(Item::Choice(branches))) => branches.push(id),
            (Layout::Branch, _) => items.push(Item::Choice(vec![id])),
            _ => items.push(Item::List(id)),
        }
        id
    }

    pub fn add_branch(&mut self, parent: ListId) -> ListId {
        self.add_list(parent, Layout::Branch, Count::Free(Bounds::of(0, 1)))
    }

    pub fn end_line(&mut self, list: ListId) {
        self[list].items.push(Item::EndOfLine);
    }

    pub fn lists(&self) -> impl DoubleEndedIterator<Item = ListId> + use<> {
        (0..self.lists.len()).map(ListId)
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = FieldId> + use<> {
        (0..self.fields.len()).map(FieldId)
    }

    /// The fields that are directly in the rows of `list`.
    pub fn fields_of(&self, list: ListId) -> impl Iterator<Item = FieldId> {
        self[list].items.iter().filter_map(|item| match item {
            Item::Field(field) => Some(*field),
            _ => None,
        })
    }

    pub fn children(&self, list: ListId) -> impl Iterator<Item = ListId> {
        self.lists()
            .filter(move |&child| self[child].parent == Some(list))
    }

    /// `list`, its parent, and so on up to the root.
    pub fn ancestors(&self, list: ListId) -> impl Iterator<Item = ListId> {
        iter::successors(Some(list), |&list| self[list].parent)
    }

    /// Whether `inner` is `outer`, or lies inside it.
    pub fn is_within(&self, inner: ListId, outer: ListId) -> bool {
        self.ancestors(inner).any(|list| list == outer)
    }

    /// The list that has a row for each token of `field`. For letters, that is the list of the word.
    pub fn token_list(&self, field: FieldId) -> ListId {
        let list = self[field].list;
        match (self[list].layout, self[list].parent) {
            (Layout::Letters, Some(parent)) => parent,
            _ => list,
        }
    }

    /// Whether `list` is the whole input or its test cases, so that its fields are lone numbers
    /// and not the items of an array or a table.
    pub fn is_header(&self, list: ListId) -> bool {
        let lines = self[list]
            .items
            .iter()
            .filter(|item| **item == Item::EndOfLine);
        let mut groups = self
            .children(list)
            .filter(|&inner| self[inner].layout == Layout::Lines);
        list == ListId::ROOT || lines.count() > 1 || groups.next().is_some()
    }

    pub fn share_a_line(&self, first: FieldId, second: FieldId) -> bool {
        let mut lines = self[self[first].list]
            .items
            .split(|item| *item == Item::EndOfLine);
        lines.any(|line| {
            [first, second]
                .iter()
                .all(|&field| line.contains(&Item::Field(field)))
        })
    }

    /// The word, if `item` is a fixed word.
    pub fn fixed_word(&self, item: &Item) -> Option<&str> {
        match item {
            Item::Field(field) => match &self[*field].kind {
                Kind::Word(words) if words.len() == 1 => Some(&words[0]),
                _ => None,
            },
            _ => None,
        }
    }

    /// The words of the first line of `items`, if they are all fixed. Such a line ends a list of
    /// lines that has no count.
    pub fn terminator(&self, items: &[Item]) -> Option<Vec<&str>> {
        let end = items.iter().position(|item| *item == Item::EndOfLine)?;
        let words = items[..end].iter();
        words.map(|item| self.fixed_word(item)).collect()
    }

    /// The lists whose count depends on `field`.
    pub fn counted_by(&self, field: FieldId) -> impl Iterator<Item = ListId> {
        self.lists().filter(move |&list| match &self[list].count {
            Count::Exact(count) => count.uses(field),
            Count::Free(_) => false,
        })
    }

    /// The fields whose upper bound follows `size`, directly or as the position in a list that it
    /// counts.
    pub fn indices(&self, size: FieldId) -> impl Iterator<Item = FieldId> {
        let follows = move |leaf: &Expression| match leaf {
            Expression::Index(list) => self.counted_by(size).any(|counted| counted == *list),
            leaf => leaf.uses(size),
        };
        self.fields().filter(move |&field| {
            let high = self[field].kind.bounds().map(|bounds| bounds.high.leaves());
            high.is_some_and(|leaves| leaves.into_iter().any(follows)) && !self.is_count(field)
        })
    }

    pub fn is_count(&self, field: FieldId) -> bool {
        self.counted_by(field).next().is_some()
    }

    pub fn counts_cases(&self, field: FieldId) -> bool {
        self.is_count(field) && self.counted_by(field).all(|list| self.is_header(list))
    }
}

impl Index<ListId> for Format {
    type Output = List;

    fn index(&self, id: ListId) -> &List {
        &self.lists[id.0]
    }
}

impl IndexMut<ListId> for Format {
    fn index_mut(&mut self, id: ListId) -> &mut List {
        &mut self.lists[id.0]
    }
}

impl Index<FieldId> for Format {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id.0]
    }
}

impl IndexMut<FieldId> for Format {
    fn index_mut(&mut self, id: FieldId) -> &mut Field {
        &mut self.fields[id.0]
    }
}
