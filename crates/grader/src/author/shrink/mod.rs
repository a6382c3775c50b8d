//! Makes a failing input small, guided by its format.
//!
//! `cut` takes items out of a `dimension` of the input. It has `renumber` keep the indices right,
//! and `refit` restore the rules. `remove` looks for cuts that still fail, `lower` makes the values
//! small, `vary` makes random changes when those two are stuck, and `blind` edits the text with no
//! format. `passes` runs them in turn, and `search` keeps the best input.
//!
//! All of that is pure. Only `driver`, `trial` and `thread` run programs or read a clock.

mod blind;
mod cut;
mod dimension;
mod driver;
mod lower;
mod passes;
mod refit;
mod remove;
mod renumber;
mod search;
#[cfg(test)]
mod tests;
mod thread;
mod trial;
mod vary;

pub use self::driver::{Origin, Stop, from_file, minimise};
