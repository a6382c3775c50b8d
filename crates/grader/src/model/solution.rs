//! A program to be graded.

use super::{Expectation, Source};

#[derive(Clone, Debug)]
pub struct Solution {
    /// The solution's path as the project knows it, such as `crates/turron`.
    pub name: String,
    pub source: Source,
    /// Only the jury's solutions have one.
    pub expectation: Option<Expectation>,
}
