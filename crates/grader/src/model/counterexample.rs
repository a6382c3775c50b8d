//! What came of trying a solution on an input that is no case yet.

use super::{Usage, Verdict};

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    /// The reference's; none for an interactive problem with no reference.
    pub answer: Option<Vec<u8>>,
    pub result: RunResult,
}

#[derive(Clone, Debug)]
pub struct RunResult {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub usage: Usage,
    /// The start of its output, and the end of its stderr.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Counterexample {
    pub fn tokens(&self) -> usize {
        self.input
            .split(|&byte| super::is_space(byte))
            .filter(|token| !token.is_empty())
            .count()
    }
}
