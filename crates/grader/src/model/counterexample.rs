//! The result of trying a solution on an input that is not yet a test case.

use super::{DialogueLine, SourceLine, Usage, Verdict};

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    /// The output of the reference solution. There is none if there is no reference.
    pub answer: Option<Vec<u8>>,
    pub result: RunResult,
}

#[derive(Clone, Debug)]
pub struct RunResult {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub usage: Usage,
    /// The start of the solution's output.
    pub output: Vec<u8>,
    /// The last lines that were exchanged, in an interactive task.
    pub dialogue: Option<Vec<DialogueLine>>,
    /// The end of the solution's stderr.
    pub stderr: Vec<u8>,
    pub source_line: Option<SourceLine>,
}

impl RunResult {
    /// How many bytes of a failing output are kept for display.
    pub const MAX_OUTPUT: usize = 4096;
}

impl Counterexample {
    /// The number of tokens in the input.
    pub fn tokens(&self) -> usize {
        count_tokens(&self.input)
    }
}

pub fn count_tokens(text: &[u8]) -> usize {
    let words = text.split(|&byte| super::is_space(byte));
    words.filter(|word| !word.is_empty()).count()
}
