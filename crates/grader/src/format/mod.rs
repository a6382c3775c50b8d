//! The format of a problem's input: its structure, and the rules that its values follow.
//!
//! One `Format` serves to validate, generate and shrink. `read` turns an input into `Data`, `check`
//! tests that against the rules, and `write` turns it back into text. This layer does no I/O.

mod check;
mod data;
mod expression;
mod generate;
mod graph;
mod hunches;
mod infer;
mod loosen;
mod notation;
#[cfg(test)]
pub mod random;
mod reach;
mod read;
mod rule;
mod sets;
mod spot;
mod structure;
#[cfg(test)]
mod tests;
mod widen;
mod write;

pub use self::data::{Data, Row};
pub use self::expression::{Bounds, Expression, Operator, Total};
pub use self::graph::Graph;
pub use self::infer::{Growth, Probe, infer};
pub use self::loosen::Loosening;
#[cfg(any(test, fuzzing))]
pub use self::notation::oracle::assert_reads_back;
pub use self::reach::Reach;
pub use self::rule::{GraphShape, Order, Position, Relation, Remainder, Rule, RuleKind};
pub use self::structure::{Count, FieldId, Format, Item, Kind, Layout, ListId};
pub use self::widen::Widening;
