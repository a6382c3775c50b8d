//! Gives the fields of an inferred format the names that a statement would use.

use std::collections::BTreeSet;

use crate::format::{Expression, FieldId, Format, Item, Kind, Layout, RuleKind};

pub fn give(format: &mut Format) {
    let mut taken = BTreeSet::new();
    for field in format.fields() {
        if format.fixed_word(&Item::Field(field)).is_some() {
            continue;
        }
        let choices = usual_names(format, field);
        let numbered =
            (2..).flat_map(|number| choices.iter().map(move |name| format!("{name}{number}")));
        let mut names = choices.iter().map(|&name| name.to_owned()).chain(numbered);
        format[field].name = names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default();
    }
}

fn usual_names(format: &Format, field: FieldId) -> &'static [&'static str] {
    let counts_cases = format.counted_by(field).any(|list| format.is_header(list));
    let is_vertex = format.rules.iter().any(|rule| {
        matches!(&rule.kind, RuleKind::Graph { ends, .. } if ends.contains(&Expression::Field(field)))
    });
    match format[field].kind {
        Kind::Letter(_) => &["s"],
        Kind::Word(_) => &["w"],
        _ if counts_cases => &["t"],
        _ if format.is_count(field) => &["n", "m", "q", "k"],
        _ if is_vertex => &["u", "v"],
        _ if format[format[field].list].layout == Layout::Words => &["a", "b", "c", "d"],
        _ => &["x", "y", "z", "p", "r", "e", "f", "g", "h"],
    }
}
