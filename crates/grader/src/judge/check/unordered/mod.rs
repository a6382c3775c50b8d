//! Compares an output with an answer whose lines may come in any order, in little memory.
//!
//! One reading of each gives the verdict: the lines are dealt into buckets, and each bucket
//! keeps only a fingerprint of its lines. If some buckets differ, a second reading looks at
//! the lines of those buckets alone, to name one that is extra or missing.

mod fingerprint;
mod normalise;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;

use self::fingerprint::{BUCKETS, Bucket, Keys, LineHash, each_line};
use crate::model::text::printable;

/// How many bytes of a line a message shows.
const MAX_SHOWN: usize = 60;
/// About how many of the answer's lines the second reading holds in memory.
const MAX_HELD_LINES: u64 = 100_000;

/// Returns a message if the output is wrong. Blank lines do not count.
pub fn compare(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    ignore_case: bool,
) -> io::Result<Option<String>> {
    let keys = Keys::random();
    let expected = buckets(answer, &keys, ignore_case)?;
    let got = buckets(output, &keys, ignore_case)?;
    if expected == got {
        return Ok(None);
    }
    let searched = buckets_to_search(&expected, &got);

    // For each line of the answer: its first line number, and how often the output has yet to give it.
    let mut wanted: HashMap<LineHash, (u64, u64)> = HashMap::new();
    each_line(answer, &keys, ignore_case, |line| {
        if searched[line.bucket] {
            wanted.entry(line.hash()).or_insert((line.number, 0)).1 += 1;
        }
        ControlFlow::<()>::Continue(())
    })?;
    let extra = each_line(output, &keys, ignore_case, |line| {
        if !searched[line.bucket] {
            return ControlFlow::Continue(());
        }
        let fault = match wanted.get_mut(&line.hash()) {
            Some((_, left @ 1..)) => {
                *left -= 1;
                return ControlFlow::Continue(());
            }
            Some(_) => "comes more often than in the answer",
            None => "is not in the answer",
        };
        ControlFlow::Break((line.number, fault))
    })?;
    if let Some((number, fault)) = extra {
        let line = start_of_line(output, number)?;
        return Ok(Some(format!("line {number} {fault}: {line}")));
    }
    let missing = wanted.values().filter(|(_, left)| *left > 0);
    let &(number, _) = missing
        .min()
        .ok_or_else(|| io::Error::other("the answer changed during the run"))?;
    let line = start_of_line(answer, number)?;
    let message = format!("line {number} of the answer is missing: {line}");
    Ok(Some(message))
}

fn buckets(
    text: &mut (impl Read + Seek),
    keys: &Keys,
    ignore_case: bool,
) -> io::Result<Box<[Bucket; BUCKETS]>> {
    let mut buckets = Box::new([Bucket::EMPTY; BUCKETS]);
    each_line(text, keys, ignore_case, |line| {
        buckets[line.bucket].add(&line, keys);
        ControlFlow::<()>::Continue(())
    })?;
    Ok(buckets)
}

/// Chooses as many of the differing buckets as fit in memory, and at least one.
fn buckets_to_search(expected: &[Bucket; BUCKETS], got: &[Bucket; BUCKETS]) -> [bool; BUCKETS] {
    let mut differing: Vec<usize> = (0..BUCKETS).filter(|&at| expected[at] != got[at]).collect();
    // An extra line says more than a missing one, so the buckets that must hold one go first.
    differing.sort_by_key(|&at| got[at].lines < expected[at].lines);
    let (mut searched, mut held) = ([false; BUCKETS], 0);
    for at in differing {
        searched[at] = true;
        held += expected[at].lines;
        if held > MAX_HELD_LINES {
            break;
        }
    }
    searched
}

/// The start of line `number`, for a message.
fn start_of_line(text: &mut (impl Read + Seek), number: u64) -> io::Result<String> {
    text.rewind()?;
    let mut text = BufReader::with_capacity(64 << 10, text);
    let mut to_skip = number - 1;
    // Counting the lines of a whole buffer is much faster than reading them one by one.
    while let piece @ [_, ..] = text.fill_buf()? {
        let (lines, length) = (memchr::memchr_iter(b'\n', piece).count(), piece.len());
        if lines as u64 >= to_skip {
            break;
        }
        to_skip -= lines as u64;
        text.consume(length);
    }
    for _ in 0..to_skip {
        text.skip_until(b'\n')?;
    }
    let mut line = Vec::new();
    text.take(4096).read_until(b'\n', &mut line)?;
    let line = line.trim_ascii();
    let dots = if line.len() > MAX_SHOWN { "…" } else { "" };
    Ok(printable(&line[..line.len().min(MAX_SHOWN)]) + dots)
}
