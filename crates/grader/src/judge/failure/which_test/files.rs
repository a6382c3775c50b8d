//! Reads the files of the failed case and of a few other cases, up to a bounded size.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::judge::test_data;
use crate::model::{Problem, Suite};

/// No larger input, answer or output is looked at.
pub const MAX_FILE: u64 = 8 << 20;
/// A format is inferred only from inputs of up to this size.
pub const MAX_EXAMPLE: u64 = 64 << 10;
const MAX_EXAMPLES: usize = 8;

/// Another case of the problem.
pub struct Example {
    pub input: String,
    pub answer: Vec<u8>,
}

/// Small cases whose inputs differ from each other and from `input`. They are spread over all the
/// sizes, since the smallest cases tend to be alike.
pub fn examples(problem: &Problem, input: &str) -> Vec<Example> {
    let cases = problem
        .unfiltered
        .as_deref()
        .unwrap_or(problem)
        .suite_cases();
    let mut small = Vec::from_iter(cases.filter_map(|(suite, case)| {
        let size = size(&case.input).filter(|&size| size <= MAX_EXAMPLE)?;
        Some((size, suite, case))
    }));
    small.sort_by_key(|(size, ..)| *size);
    let mut examples: Vec<Example> = Vec::new();
    let step = small.len().div_ceil(MAX_EXAMPLES).max(1);
    for (_, suite, case) in small.into_iter().step_by(step) {
        if let Some(Ok(other)) = read(suite, &case.input).map(String::from_utf8)
            && other != input
            && examples.iter().all(|example| example.input != other)
            && let Some(answer) = case.answer.as_ref().and_then(|path| read(suite, path))
        {
            examples.push(Example {
                input: other,
                answer,
            });
        }
    }
    examples
}

pub fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| file.len())
}

pub fn read(suite: &Suite, path: &Path) -> Option<Vec<u8>> {
    size(path).filter(|&size| size <= MAX_FILE)?;
    let (mut file, mut content) = (test_data::open(path, suite.reading()).ok()?, Vec::new());
    file.read_to_end(&mut content).ok().map(|_| content)
}
