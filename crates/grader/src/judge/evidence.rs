//! Gathers what explains a failed case. The verdict stands even if some cannot be had.

use std::fs;
use std::io::{self, Read};

use super::data;
use super::task::Task;
use crate::model::{Input, Program, Size, SourceLine, encoding, text};

/// An input up to this size is kept with a failure.
const SHORT_INPUT: u64 = 600;
const KEPT_STDERR: usize = 2 << 10;
const KEPT_SOURCE: usize = 300;

pub fn input(task: &Task) -> io::Result<Input> {
    let mut file = data::open_raw(&task.case.input)?;
    let size = Size(file.metadata()?.len());
    let mut text = None;
    if size.0 <= SHORT_INPUT {
        let mut bytes = Vec::new();
        file.by_ref().take(SHORT_INPUT).read_to_end(&mut bytes)?;
        text = Some(if task.suite.raw {
            bytes
        } else {
            encoding::clean(&bytes)
        });
    }
    Ok(Input { size, text })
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
