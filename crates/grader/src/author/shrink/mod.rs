//! Makes a failing input small, without a description of its format.
//!
//! `infer` guesses a `format` from the `text`, and `links` finds the numbers that are indices.
//! `remove` then takes parts out while keeping the counts right, `lower` makes the values small,
//! and `blind` tries edits that follow no format. `passes` runs these in turn, and `search` asks
//! the caller about each candidate. All of that is pure: only `driver` and `thread` run programs or
//! read a clock.

mod blind;
mod cut;
mod driver;
mod format;
mod format_search;
mod infer;
mod links;
mod lower;
mod passes;
mod remove;
mod renumber;
mod search;
#[cfg(test)]
mod tests;
mod text;
mod thread;

pub use self::driver::{minimise, reproduce};
