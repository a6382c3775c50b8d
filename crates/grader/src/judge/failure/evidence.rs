//! Gathers what explains a failed case. The verdict stands even if some cannot be had.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::model::{
    Case, Encoding, Input, Problem, Program, Reading, Size, SourceLine, Suite, text,
};
use crate::support::text_file;

/// An input up to this size is kept with a failure.
const SHORT_INPUT: u64 = 600;
const MAX_START: u64 = 1 << 10;
const ALL_STARTS: u64 = 1 << 20;
const EXPLAINED_FAILURES: usize = 4000;
const KEPT_STDERR: usize = 2 << 10;
const KEPT_SOURCE: usize = 300;

pub fn input(context: &CaseContext) -> io::Result<Input> {
    let input = start_of(context.suite, &context.case.input, SHORT_INPUT)?;
    Ok(Input {
        start: if input.is_whole {
            input.start
        } else {
            Vec::new()
        },
        ..input
    })
}

/// A hint for a failed case whose data may be UTF-16 with no byte-order mark.
pub fn encoding_hint(context: CaseContext) -> Option<&'static str> {
    let has_nul = |file| {
        start_of(context.suite, file, SHORT_INPUT).is_ok_and(|input| input.start.contains(&0))
    };
    (context.suite.reading() == Reading::Text(Encoding::Utf8) && context.case.files().any(has_nul)).then_some(
        r#"the case holds NUL bytes: if it is UTF-16 with no byte-order mark, set encoding = "utf-16le" or "utf-16be" (--encoding)"#,
    )
}

fn start_of(suite: &Suite, file: &Path, most: u64) -> io::Result<Input> {
    let file = test_data::open_raw(file)?;
    let (size, mut start) = (Size(file.metadata()?.len()), Vec::new());
    file.take(most).read_to_end(&mut start)?;
    let start = text_file::read_as(&start, suite.reading());
    Ok(Input {
        size,
        start,
        is_whole: size.0 <= most,
    })
}

/// The size and the start of each input; of a hidden one, unless `shows_hidden`, only the size.
pub fn input_previews(problems: &[Problem], shows_hidden: bool) -> HashMap<PathBuf, Input> {
    let mut cases: Vec<_> = problems.iter().flat_map(Problem::suite_cases).collect();
    let most = (ALL_STARTS / cases.len().max(1) as u64).min(MAX_START);
    // A file may be in two suites, and then the later entry stands.
    cases.sort_by_key(|(suite, _)| !suite.hidden);
    let entry = |(suite, case): (&Suite, &Case)| {
        let most = if suite.hidden && !shows_hidden {
            0
        } else {
            most
        };
        Some((case.input.clone(), start_of(suite, &case.input, most).ok()?))
    };
    cases.into_iter().filter_map(entry).collect()
}

/// How many of a suite's failures keep their evidence, for each solution.
pub fn most_per_suite(problems: &[Problem]) -> usize {
    let cells = problems
        .iter()
        .map(|problem| problem.solutions.len() * problem.suites.len());
    (EXPLAINED_FAILURES / cells.sum::<usize>().max(1)).max(3)
}

/// A sanitizer's report ends in a map of memory, which explains nothing.
pub fn end_of(stderr: &[u8]) -> Vec<u8> {
    let end = memchr::memmem::rfind(stderr, b"\nShadow bytes around").unwrap_or(stderr.len());
    stderr[end.saturating_sub(KEPT_STDERR)..end].to_vec()
}

/// The first line of `program` that `stderr` names as `file:line`, as sanitizers,
/// panics and stack traces do.
pub fn source_line(program: &Program, stderr: &str) -> Option<SourceLine> {
    let mentions = program.sources.iter().filter_map(|source| {
        let file = text::name(source.file_name()?);
        let (at, number) = stderr
            .match_indices(&format!("{file}:"))
            .find_map(|(at, name)| {
                let is_whole = !stderr[..at]
                    .ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
                let digits = stderr[at + name.len()..]
                    .split(|letter: char| !letter.is_ascii_digit())
                    .next()?;
                Some((at, digits.parse::<usize>().ok().filter(|_| is_whole)?))
            })?;
        Some((at, number, file, source))
    });
    let (_, number, file, source) = mentions.min()?;
    let code = fs::read(source).ok()?;
    let line = code
        .split(|&byte| byte == b'\n')
        .nth(number.checked_sub(1)?)?
        .trim_ascii();
    Some(SourceLine {
        file,
        number,
        text: line[..line.len().min(KEPT_SOURCE)].to_vec(),
    })
}
