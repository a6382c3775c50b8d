//! Reads the evidence for a failure: the input, and the end of stderr.
//! The verdict stands even if some of it cannot be read.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::judge::verdict::crash_report;
use crate::model::{Encoding, Input, Problem, Reading, Size, Suite};
use crate::support::text_file;

/// An input of up to this many bytes is kept with a failure.
pub const MAX_SHORT_INPUT: u64 = 1 << 10;
/// The size of the preview of one input, and of all previews together.
const MAX_PREVIEW: u64 = 1 << 10;
const MAX_ALL_PREVIEWS: u64 = 1 << 20;
/// About how many failures of a whole run keep their evidence.
const MAX_EXPLAINED: usize = 4000;
const MAX_STDERR: usize = 2 << 10;

/// The size of the case's input, with its content if the input is short.
pub fn short_input(context: CaseContext) -> io::Result<Input> {
    let mut input = read_start(context.suite, &context.case.input, MAX_SHORT_INPUT)?;
    if !input.is_whole {
        input.start = Vec::new();
    }
    Ok(input)
}

/// Whether the case's data may be UTF-16 with no byte-order mark.
pub fn has_nul_bytes(context: CaseContext) -> bool {
    let start = |file| read_start(context.suite, file, MAX_SHORT_INPUT);
    let has_nul = |file| start(file).is_ok_and(|input| input.start.contains(&0));
    let is_read_as_utf8 = context.suite.reading() == Reading::Text(Encoding::Utf8);
    is_read_as_utf8 && context.case.files().any(has_nul)
}

fn read_start(suite: &Suite, path: &Path, max_bytes: u64) -> io::Result<Input> {
    let file = test_data::open_raw(path)?;
    let (size, mut start) = (Size(file.metadata()?.len()), Vec::new());
    file.take(max_bytes).read_to_end(&mut start)?;
    Ok(Input {
        size,
        start: text_file::read_as(&start, suite.reading()),
        is_whole: size.0 <= max_bytes,
    })
}

/// The size and the start of each input. A hidden input has only its size, unless `shows_hidden` is set.
pub fn input_previews(problems: &[Problem], shows_hidden: bool) -> HashMap<PathBuf, Input> {
    let mut cases: Vec<_> = problems.iter().flat_map(Problem::suite_cases).collect();
    let max_bytes = (MAX_ALL_PREVIEWS / cases.len().max(1) as u64).min(MAX_PREVIEW);
    // A file may be in a hidden suite and in a visible one. The visible entry comes last, and so is kept.
    cases.sort_by_key(|(suite, _)| !suite.hidden);
    let previews = cases.into_iter().filter_map(|(suite, case)| {
        let is_shown = shows_hidden || !suite.hidden;
        let preview = read_start(suite, &case.input, if is_shown { max_bytes } else { 0 });
        Some((case.input.clone(), preview.ok()?))
    });
    previews.collect()
}

/// How many of a suite's failures keep their evidence, for each solution.
pub fn max_explained_per_suite(problems: &[Problem]) -> usize {
    let suite_results = |problem: &Problem| problem.solutions.len() * problem.suites.len();
    (MAX_EXPLAINED / problems.iter().map(suite_results).sum::<usize>().max(1)).max(3)
}

/// The end of stderr, without the long stack trace of a sanitizer or a panic.
pub fn stderr_tail(stderr: &[u8]) -> Vec<u8> {
    let stderr = crash_report::before_trace(stderr);
    stderr[stderr.len().saturating_sub(MAX_STDERR)..].to_vec()
}
