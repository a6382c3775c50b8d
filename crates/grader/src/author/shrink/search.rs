//! Keeps the best input so far, and asks the caller whether each new candidate still fails.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use crate::format::{Data, Format};
use crate::model::count_tokens;

/// After this many candidates of about one size were too slow, others of that size are skipped.
const MAX_TOO_SLOW: u32 = 3;

/// The caller's answer about a candidate. An invalid candidate counts as `DoesNotFail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Fails,
    DoesNotFail,
    /// A program ran for far longer than on the given input, and was stopped.
    TooSlow,
    Stop,
}

/// The caller has ended the search, and wants the best input so far.
pub struct Stopped;

/// Whether a candidate became the best input.
pub type Taken = Result<bool, Stopped>;

pub struct Search<'a> {
    best: Vec<u8>,
    tokens: usize,
    /// How many candidates were asked about, and how many of them became the best input.
    pub attempts: usize,
    pub improvements: usize,
    asked: HashSet<u64>,
    /// By the logarithm of the size, how many candidates were too slow and how many were not.
    speeds: BTreeMap<u32, (u32, u32)>,
    has_crlf: bool,
    ask: &'a mut dyn FnMut(&[u8]) -> Answer,
}

impl<'a> Search<'a> {
    pub fn new(input: &[u8], ask: &'a mut dyn FnMut(&[u8]) -> Answer) -> Self {
        Self {
            best: input.to_vec(),
            tokens: count_tokens(input),
            attempts: 0,
            improvements: 0,
            asked: HashSet::new(),
            speeds: BTreeMap::new(),
            has_crlf: memchr::memmem::find(input, b"\r\n").is_some(),
            ask,
        }
    }

    pub fn best(&self) -> &[u8] {
        &self.best
    }

    /// The line end of the given input, which candidates keep.
    pub fn line_end(&self) -> &'static str {
        if self.has_crlf { "\r\n" } else { "\n" }
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// Asks about `candidate` if it is new and simpler than the best input. It is simpler if it has
    /// fewer tokens, or else fewer bytes, or else lower bytes. So every search ends.
    pub fn offer(&mut self, candidate: Vec<u8>) -> Taken {
        let tokens = count_tokens(&candidate);
        // A dot is the empty cell of a grid.
        let weight = |&byte: &u8| if byte == b'.' { 0 } else { byte };
        let size = (tokens, candidate.len()).cmp(&(self.tokens, self.best.len()));
        let bytes = || (candidate.iter().map(weight)).cmp(self.best.iter().map(weight));
        if size.then_with(bytes).is_ge() {
            return Ok(false);
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(&candidate);
        let (slow, quick) = self.speeds.entry((tokens + 1).ilog2()).or_default();
        if *slow >= MAX_TOO_SLOW + *quick || !self.asked.insert(hasher.finish()) {
            return Ok(false);
        }
        self.attempts += 1;
        let answer = (self.ask)(&candidate);
        *(if answer == Answer::TooSlow {
            slow
        } else {
            quick
        }) += 1;
        match answer {
            Answer::Fails => {
                (self.best, self.tokens) = (candidate, tokens);
                self.improvements += 1;
                Ok(true)
            }
            Answer::DoesNotFail | Answer::TooSlow => Ok(false),
            Answer::Stop => Err(Stopped),
        }
    }
}

/// A search, with its best input as one format reads it.
pub struct FormatSearch<'s, 'a> {
    pub search: &'s mut Search<'a>,
    pub format: &'s Format,
    pub data: Data,
    /// Nothing will tell if a candidate is invalid, so edits stay close to what has been seen.
    pub is_unchecked: bool,
}

impl<'s, 'a> FormatSearch<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, format: &'s Format, is_unchecked: bool) -> Option<Self> {
        let data = format.read(str::from_utf8(&search.best).ok()?).ok()?;
        Some(Self {
            search,
            format,
            data,
            is_unchecked,
        })
    }

    /// Offers `candidate`, if there is one and the format allows it.
    pub fn offer(&mut self, candidate: Option<Data>) -> Taken {
        let Some(data) = candidate.filter(|data| self.format.allows(data)) else {
            return Ok(false);
        };
        let text = self
            .format
            .write(&data)
            .replace('\n', self.search.line_end());
        let is_taken = self.search.offer(text.into_bytes())?;
        if is_taken {
            self.data = data;
        }
        Ok(is_taken)
    }
}

/// Calls `remove` on ever smaller chunks of a list of `size` items, starting from the back. Stops
/// when there would be more than `max_chunks` chunks.
pub fn remove_chunks(
    mut size: usize,
    max_chunks: usize,
    mut remove: impl FnMut(Range<usize>) -> Taken,
) -> Result<(), Stopped> {
    let mut chunk = size.div_ceil(2);
    while chunk > 0 && size / chunk <= max_chunks {
        let mut end = size;
        while end > 0 {
            let start = end.saturating_sub(chunk);
            if remove(start..end)? {
                size -= end - start;
            }
            end = start;
        }
        chunk = match chunk {
            1 => 0,
            _ => chunk.min(size).div_ceil(2),
        };
    }
    Ok(())
}

/// Looks for the value nearest to `target` that `try_value` takes, given that it takes `current`.
pub fn approach(
    current: i128,
    target: i128,
    mut try_value: impl FnMut(i128) -> Taken,
) -> Result<(), Stopped> {
    let (step, distance) = ((current - target).signum(), (current - target).abs());
    // Small values are the likeliest, so the distance doubles before it is halved.
    let (mut refused, mut taken) = (-1, distance);
    while taken - refused > 1 {
        let doubled = if refused < 3 {
            refused + 1
        } else {
            refused.saturating_mul(refused.min(1000))
        };
        let next = doubled.min(refused + (taken - refused) / 2);
        if try_value(target + step * next)? {
            taken = next;
        } else {
            refused = next;
        }
    }
    Ok(())
}
