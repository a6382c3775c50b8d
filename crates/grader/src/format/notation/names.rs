//! Which names a value may have, and which value a name means.
//!
//! A name is free again once the repetition or the alternative of its value has ended. So a value
//! that can still be used in a bound is always the latest one with its name.

use std::collections::{HashMap, HashSet};

use super::fault::{Built, Fault};
use super::shorthand::is_position;
use crate::format::structure::{FieldId, Format, ListId};

pub fn latest(format: &Format, name: &str) -> Option<FieldId> {
    format.fields().rfind(|&field| format[field].name == name)
}

/// Fails unless a new value in `list` may have this name.
pub fn check_free<'a>(format: &Format, list: ListId, name: &'a str) -> Built<'a, ()> {
    let is_in_reach = |field| format.is_within(list, format.token_list(field));
    let message = if is_position(name) {
        format!("`{name}` stands for a position")
    } else if latest(format, name).is_some_and(is_in_reach) {
        format!("an earlier value is also named `{name}`")
    } else {
        return Ok(());
    };
    Err(Fault::new(name, message, "give this value another name"))
}

/// Renames the second `v` to `v_2`, and so on. A rule can then be printed at any later place.
pub fn make_unique(format: &mut Format) {
    let written = format.fields().map(|field| format[field].name.clone());
    let written: HashSet<String> = written.collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for field in format.fields() {
        let name = &mut format[field].name;
        let number = uses.entry(name.clone()).or_default();
        *number += 1;
        if *number > 1 && !name.is_empty() {
            while written.contains(&format!("{name}_{number}")) {
                *number += 1;
            }
            *name = format!("{name}_{number}");
        }
    }
}
