//! The rules that take columns for sets: `among` and `disjoint`.

use std::collections::HashSet;

use super::data::{Data, Row};
use super::rule::{Rule, RuleKind};
use super::structure::{FieldId, Format, Kind};

/// Ends each token of a key. It is no letter, so words of any lengths stay apart.
const END_OF_TOKEN: i64 = -1;

/// Some tokens of one row, in a form that can be compared with those of other fields.
pub type Key = Vec<i64>;

impl Kind {
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Letter(_))
    }

    /// Whether tokens of the two kinds are equal exactly if their keys are.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(_), Self::Integer(_)) => true,
            (Self::Real { decimals: a, .. }, Self::Real { decimals: b, .. }) => a == b,
            _ => self.is_text() && other.is_text(),
        }
    }
}

impl Data {
    /// The number, or the code points of the word, that `field` has in a row of its token list.
    pub fn spelling(&self, format: &Format, row: Row, field: FieldId) -> Vec<i64> {
        match (&format[field].kind, self.values_in(format, row, field)) {
            (Kind::Word(words), &[at]) => {
                let letters = words.get(at as usize).into_iter().flat_map(|it| it.chars());
                letters.map(|letter| u32::from(letter).into()).collect()
            }
            (_, values) => values.to_vec(),
        }
    }

    pub fn key(&self, format: &Format, row: Row, fields: &[FieldId]) -> Key {
        let mut key = Key::new();
        for &field in fields {
            key.extend(self.spelling(format, row, field));
            key.push(END_OF_TOKEN);
        }
        key
    }

    /// The different keys inside `scope`. The fields share a token list.
    pub fn keys(&self, format: &Format, scope: Row, fields: &[FieldId]) -> HashSet<Key> {
        let rows = self.rows_in(format, scope, format.token_list(fields[0]));
        rows.map(|row| self.key(format, row, fields)).collect()
    }
}

impl RuleKind {
    /// The fields that make a set, those that are looked up in it, and whether they must be there.
    pub fn lookup(&self) -> Option<(&[FieldId], &[FieldId], bool)> {
        use std::slice::from_ref;
        match self {
            Self::Among { member, pool } => Some((from_ref(pool), from_ref(member), true)),
            Self::Disjoint(first, second) if first <= second => Some((first, second, false)),
            Self::Disjoint(second, first) => Some((first, second, false)),
            _ => None,
        }
    }
}

impl Rule {
    /// The rows inside `scope` that break an `among` or a `disjoint`. They are of the later list.
    pub fn strays<'a>(
        &'a self,
        format: &'a Format,
        data: &'a Data,
        scope: Row,
    ) -> impl Iterator<Item = Row> + 'a {
        let lookup = self.kind.lookup().into_iter();
        lookup.flat_map(move |(set, fields, is_wanted)| {
            let set = data.keys(format, scope, set);
            let rows = data.rows_in(format, scope, format.token_list(fields[0]));
            rows.filter(move |&row| set.contains(&data.key(format, row, fields)) != is_wanted)
        })
    }
}
