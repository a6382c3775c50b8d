//! Keeps the best input so far, and asks the caller whether each new candidate still fails.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::rc::Rc;

use super::text::Text;

/// The caller's answer about a candidate. An invalid candidate counts as `DoesNotFail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Fails,
    DoesNotFail,
    Stop,
}

/// The caller has ended the search, and wants the best input so far.
pub struct Stopped;

/// Whether a candidate became the best input.
pub type Taken = Result<bool, Stopped>;

pub struct Search<'a> {
    pub has_validator: bool,
    best: Rc<Text>,
    improvements: usize,
    asked: BTreeSet<u64>,
    ask: &'a mut dyn FnMut(&[u8]) -> Answer,
}

impl<'a> Search<'a> {
    pub fn new(input: &[u8], has_validator: bool, ask: &'a mut dyn FnMut(&[u8]) -> Answer) -> Self {
        Self {
            has_validator,
            best: Rc::new(Text::new(input.to_vec())),
            improvements: 0,
            asked: BTreeSet::new(),
            ask,
        }
    }

    pub fn best(&self) -> Rc<Text> {
        Rc::clone(&self.best)
    }

    /// How many candidates have become the best input.
    pub fn improvements(&self) -> usize {
        self.improvements
    }

    pub fn offer(&mut self, candidate: Vec<u8>) -> Taken {
        self.offer_if(candidate, |_| true)
    }

    /// Asks about `candidate` if it is new and `fits`. It must also be shorter than the best input,
    /// or as long and earlier in byte order, so that every search ends.
    pub fn offer_if(&mut self, candidate: Vec<u8>, fits: impl FnOnce(&Text) -> bool) -> Taken {
        let best = self.best.bytes();
        if (candidate.len(), &candidate[..]) >= (best.len(), best) {
            return Ok(false);
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(&candidate);
        if self.asked.contains(&hasher.finish()) {
            return Ok(false);
        }
        let text = Text::new(candidate);
        if !fits(&text) {
            return Ok(false);
        }
        self.asked.insert(hasher.finish());
        match (self.ask)(text.bytes()) {
            Answer::Fails => {
                self.best = Rc::new(text);
                self.improvements += 1;
                Ok(true)
            }
            Answer::DoesNotFail => Ok(false),
            Answer::Stop => Err(Stopped),
        }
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
