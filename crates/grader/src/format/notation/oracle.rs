//! What printing must achieve. The property tests and the fuzz target check it.

use crate::format::Format;

/// Panics unless `format`, printed in either layout, reads back as itself. The order of its rules
/// does not matter.
pub fn assert_reads_back(format: &Format) {
    let in_order = |mut format: Format| {
        format.rules.sort_by_cached_key(|rule| format!("{rule:?}"));
        format
    };
    for text in [format!("{format}"), format!("{format:#}")] {
        let read = Format::parse(&text).unwrap_or_else(|error| panic!("{text}\n{error:?}"));
        assert_eq!(in_order(read), in_order(format.clone()), "{text}");
    }
}
