//! Meets `among` and `disjoint` row by row, while the rows are filled.

use std::collections::HashMap;

use fastrand::Rng;

use crate::format::data::{Data, Row};
use crate::format::rule::RuleKind;
use crate::format::sets::Key;
use crate::format::structure::{FieldId, Format, Kind};

/// For some fields and a key, the number of a row that had it. That row may have been thrown away.
#[derive(Default)]
pub(super) struct Sets<'a>(HashMap<(usize, &'a [FieldId], Key), usize>);

impl<'a> Sets<'a> {
    /// Whether `row`, which is complete, agrees with the rows before it.
    pub fn admit(&mut self, format: &'a Format, data: &Data, row: Row) -> bool {
        let is_here = |fields: &[FieldId]| format.token_list(fields[0]) == row.list;
        for (at, rule) in format.rules.iter().enumerate() {
            let Some((set, others, is_wanted)) = rule.kind.lookup() else {
                continue;
            };
            let Some(scope) = data.holder(format, row, rule.scope) else {
                continue;
            };
            let has = |sets: &Self, fields: &'a [FieldId], key: &Key| {
                let list = format.token_list(fields[0]);
                (sets.0.get(&(at, fields, key.clone()))).is_some_and(|&number| {
                    // A row around this one is not complete, but it is not noted yet either.
                    let is_complete = list == row.list || !format.is_within(row.list, list);
                    is_complete
                        && data.numbers_in(format, scope, list).contains(&number)
                        && data.key(format, Row { list, number }, fields) == *key
                })
            };
            for fields in [set, others].into_iter().filter(|fields| is_here(fields)) {
                let key = data.key(format, row, fields);
                if !has(self, fields, &key) {
                    self.0.insert((at, fields, key), row.number);
                }
            }
            let is_wrong = |own, other| {
                is_here(own) && has(self, other, &data.key(format, row, own)) != is_wanted
            };
            // A pool around this row is only known when the rule's whole scope is.
            let is_early = is_wanted && format.is_within(row.list, format.token_list(set[0]));
            if !is_early && is_wrong(others, set) || !is_wanted && is_wrong(set, others) {
                return false;
            }
        }
        true
    }
}

/// The spelling of a token for `field`, which is next in `row`, if an `among` has one to offer.
pub(super) fn suggestion(
    format: &Format,
    data: &Data,
    (row, field): (Row, FieldId),
    rng: &mut Rng,
) -> Option<Vec<i64>> {
    format.rules.iter().find_map(|rule| match rule.kind {
        RuleKind::Among { member, pool } if member == field => {
            let scope = data.holder(format, row, rule.scope)?;
            let pool_row = rng.choice(data.rows_in(format, scope, format.token_list(pool)))?;
            Some(data.spelling(format, pool_row, pool))
        }
        // A member that is one of a few words needs some of those in its pool.
        RuleKind::Among { member, pool } if pool == field && rng.u8(..4) > 0 => {
            let Kind::Word(words) = &format[member].kind else {
                return None;
            };
            let letters = rng.choice(words)?.chars();
            Some(letters.map(|letter| u32::from(letter).into()).collect())
        }
        _ => None,
    })
}

/// How a field that is not of letters stores the token with this spelling.
pub(super) fn stored(kind: &Kind, spelling: &[i64]) -> Option<i64> {
    if !kind.is_text() {
        return spelling.first().copied();
    }
    let letters = spelling.iter().map(|&code| char::from_u32(code as u32));
    kind.parse(&letters.collect::<Option<String>>()?)
}
