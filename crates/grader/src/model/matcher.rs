//! Comparisons that take the output as a whole, and tell wrong content from wrong presentation.

#[derive(Clone, Debug)]
pub struct Matcher {
    pub shape: Shape,
    /// The verdict for output that is right but for whitespace and letter case.
    pub loose_verdict: super::Verdict,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Text,
    /// The pieces between these separators may come in any order.
    Pieces(String),
    /// So may the items within each piece, which lie between `start` and `end`.
    Nested {
        outer: String,
        inner: String,
        start: String,
        end: String,
    },
    /// A number on each line, within so much, plus that share, of the answer's.
    Numbers {
        absolute: f64,
        relative: f64,
    },
}
