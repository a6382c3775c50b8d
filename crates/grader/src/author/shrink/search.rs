//! The best input so far, and the only place where the caller is asked.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::rc::Rc;

use super::Answer;
use super::text::Text;

/// The caller wants the best so far.
pub struct Stopped;

/// Whether a candidate became the best.
pub type Taken = Result<bool, Stopped>;

pub struct Search<'a> {
    pub validated: bool,
    best: Rc<Text>,
    gains: usize,
    asked: BTreeSet<u64>,
    ask: &'a mut dyn FnMut(&[u8]) -> Answer,
}

impl<'a> Search<'a> {
    pub fn new(input: &[u8], validated: bool, ask: &'a mut dyn FnMut(&[u8]) -> Answer) -> Self {
        Self {
            validated,
            best: Rc::new(Text::new(input.to_vec())),
            gains: 0,
            asked: BTreeSet::new(),
            ask,
        }
    }

    pub fn best(&self) -> Rc<Text> {
        Rc::clone(&self.best)
    }

    /// How many candidates were taken.
    pub fn gains(&self) -> usize {
        self.gains
    }

    pub fn offer(&mut self, candidate: Vec<u8>) -> Taken {
        self.offer_if(candidate, |_| true)
    }

    /// Only what is shorter, or as long and sorts earlier, is asked, so every search ends.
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
                self.gains += 1;
                Ok(true)
            }
            Answer::DoesNot => Ok(false),
            Answer::Stop => Err(Stopped),
        }
    }
}

/// Offers `remove` ever smaller chunks of `size` things, from the back, until there would be
/// more than `reach` chunks.
pub fn sweep(
    mut size: usize,
    reach: usize,
    mut remove: impl FnMut(Range<usize>) -> Taken,
) -> Result<(), Stopped> {
    let mut chunk = size.div_ceil(2);
    while chunk > 0 && size / chunk <= reach {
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
