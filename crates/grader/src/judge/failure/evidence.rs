//! Reads the evidence for a failure: the input, the end of stderr, and the line that crashed.
//! The verdict stands even if some of it cannot be read.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::model::{Encoding, Input, Problem, Program, Reading, Size, SourceLine, Suite, text};
use crate::support::text_file;

/// An input of up to this many bytes is kept with a failure.
const MAX_SHORT_INPUT: u64 = 600;
/// The size of the preview of one input, and of all previews together.
const MAX_PREVIEW: u64 = 1 << 10;
const MAX_ALL_PREVIEWS: u64 = 1 << 20;
/// About how many failures of a whole run keep their evidence.
const MAX_EXPLAINED: usize = 4000;
const MAX_STDERR: usize = 2 << 10;
const MAX_SOURCE_LINE: usize = 300;

const ENCODING_HINT: &str = r#"the case holds NUL bytes: if it is UTF-16 with no byte-order mark, set encoding = "utf-16le" or "utf-16be" (--encoding)"#;

/// The size of the case's input, with its content if the input is short.
pub fn short_input(context: CaseContext) -> io::Result<Input> {
    let mut input = read_start(context.suite, &context.case.input, MAX_SHORT_INPUT)?;
    if !input.is_whole {
        input.start = Vec::new();
    }
    Ok(input)
}

/// A hint for a failed case whose data may be UTF-16 with no byte-order mark.
pub fn encoding_hint(context: CaseContext) -> Option<&'static str> {
    let start = |file| read_start(context.suite, file, MAX_SHORT_INPUT);
    let has_nul = |file| start(file).is_ok_and(|input| input.start.contains(&0));
    let is_read_as_utf8 = context.suite.reading() == Reading::Text(Encoding::Utf8);
    (is_read_as_utf8 && context.case.files().any(has_nul)).then_some(ENCODING_HINT)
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

/// The end of stderr, without the map of memory that ends a sanitizer's report.
pub fn stderr_tail(stderr: &[u8]) -> Vec<u8> {
    let end = memchr::memmem::rfind(stderr, b"\nShadow bytes around").unwrap_or(stderr.len());
    stderr[end.saturating_sub(MAX_STDERR)..end].to_vec()
}

/// The first line of `program` that `stderr` names as `file:line`, as sanitizers, panics and stack
/// traces do.
pub fn source_line(program: &Program, stderr: &str) -> Option<SourceLine> {
    let mentions = program.sources.iter().filter_map(|source| {
        let file = text::name(source.file_name()?);
        Some((first_mention(&file, stderr)?, file, source))
    });
    let ((_, number), file, source) = mentions.min()?;
    let code = fs::read(source).ok()?;
    let mut lines = code.split(|&byte| byte == b'\n');
    let line = lines.nth(number.checked_sub(1)?)?.trim_ascii();
    let text = line[..line.len().min(MAX_SOURCE_LINE)].to_vec();
    Some(SourceLine { file, number, text })
}

/// The offset of the first `file:line` in `stderr`, and its line number.
fn first_mention(file: &str, stderr: &str) -> Option<(usize, usize)> {
    let prefix = format!("{file}:");
    let is_in_name = |char: char| char.is_alphanumeric() || char == '_';
    let offsets = stderr.match_indices(&prefix).map(|(at, _)| at);
    let mut whole_names = offsets.filter(|&at| !stderr[..at].ends_with(is_in_name));
    whole_names.find_map(|at| {
        let mut digits = stderr[at + prefix.len()..].split(|char: char| !char.is_ascii_digit());
        Some((at, digits.next()?.parse().ok()?))
    })
}
