//! Makes random inputs that follow a format.
//!
//! Rows are filled in the order of the input (`fill`). Each value is drawn in its field's `style`,
//! within its range and the comparisons with earlier values (`limits`), or is taken from an earlier
//! list (`sets`). A rule over many values is met afterwards: `mend` edits a `draft` of the rule's
//! row, and the row is filled again from that.
//! A row that cannot be completed is drawn anew, a bounded number of times. Distinct values that
//! fill most of their range come from those that are still `unused`.

mod draft;
mod edges;
mod fill;
mod limits;
mod mend;
mod sets;
mod style;
#[cfg(test)]
mod tests;
mod unused;

use self::fill::Filler;
pub(super) use self::limits::Limits;
use super::data::Data;
use super::structure::Format;

impl Format {
    /// An input that the format allows, and the same one for the same arguments. `size` is about
    /// the longest that a list gets; with 1, each is as short as it may be. There is none if the
    /// format is impossible, too hard to meet by chance, or has only huge inputs.
    pub fn generate(&self, seed: u64, size: usize) -> Option<Data> {
        self.generate_until(None, seed, size, &|| false)
    }

    /// Like `generate`, but it asks `is_stopped` now and then, and gives no input once that says so.
    /// It keeps much of `base`, if there is one. Rules that the format lacks then often still hold.
    pub fn generate_until(
        &self,
        base: Option<&Data>,
        seed: u64,
        size: usize,
        is_stopped: &dyn Fn() -> bool,
    ) -> Option<Data> {
        Filler::new(self, seed, size, is_stopped).input(base)
    }
}
