//! The settings of Jutge.org's built-in comparisons. They take the output as a whole, and tell
//! wrong content from wrong presentation.

#[derive(Clone, Debug)]
pub struct Matcher {
    pub shape: Shape,
    /// The verdict for an output that is right except for whitespace and letter case.
    pub loose_verdict: super::Verdict,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Text,
    /// The pieces between these separators may come in any order.
    Pieces(String),
    /// Like `Pieces`, and the items of each piece may come in any order too. The items lie between
    /// `start` and `end`.
    Nested {
        outer: String,
        inner: String,
        start: String,
        end: String,
    },
    /// One number on each line. It may differ from the answer's by `absolute` plus `relative` times
    /// the answer's.
    Numbers {
        absolute: f64,
        relative: f64,
    },
}
