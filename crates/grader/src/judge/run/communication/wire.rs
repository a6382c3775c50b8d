//! One way of the talk between the manager and a copy: a FIFO for each, and the bytes in between.
//!
//! Under CMS the two share one FIFO, and tasks differ in which of them writes to it. So a wire has no
//! direction until one side has written.

use std::io;
use std::path::PathBuf;

use crate::exec::fifo::{Access, Fifo};
use crate::model::Speaker;

pub struct Wire {
    pub of_manager: Fifo,
    pub of_copy: Fifo,
    speaker: Option<Speaker>,
    /// What the speaker has said, and the listener's FIFO has had no room for.
    pending: Vec<u8>,
    /// The speaker has closed its FIFO.
    is_closed: bool,
}

impl Wire {
    pub fn new(of_manager: PathBuf, of_copy: PathBuf) -> io::Result<Self> {
        Ok(Self {
            of_manager: Fifo::create(of_manager)?,
            of_copy: Fifo::create(of_copy)?,
            speaker: None,
            pending: Vec::new(),
            is_closed: false,
        })
    }

    fn fifo(&self, side: Speaker) -> &Fifo {
        match side {
            Speaker::Solution => &self.of_copy,
            _ => &self.of_manager,
        }
    }

    fn fifo_mut(&mut self, side: Speaker) -> &mut Fifo {
        match side {
            Speaker::Solution => &mut self.of_copy,
            _ => &mut self.of_manager,
        }
    }

    /// The sides that may be the speaker.
    fn speakers(&self) -> impl Iterator<Item = Speaker> + use<> {
        let known = self.speaker;
        let sides = [Speaker::Manager, Speaker::Solution].into_iter();
        sides.filter(move |side| known.is_none_or(|known| known == *side))
    }

    /// What must happen before bytes can move. A FIFO with no writer is left out, since it always
    /// counts as ready.
    pub fn awaited(&self) -> impl Iterator<Item = (&Fifo, Access)> {
        self.speakers().filter_map(|side| match self.speaker {
            Some(_) if !self.pending.is_empty() => Some((self.fifo(other(side)), Access::Write)),
            Some(_) if self.is_closed => None,
            None if !self.fifo(side).is_held_open() => None,
            _ => Some((self.fifo(side), Access::Read)),
        })
    }

    /// Moves what can be moved at once, and returns whether anything was. `hear` gets what is said,
    /// and returns how much of it is passed on. What is said to a side that `has_ended` is dropped.
    pub fn pump(
        &mut self,
        buffer: &mut [u8],
        has_ended: impl Fn(Speaker) -> bool,
        mut hear: impl FnMut(Speaker, &[u8]) -> usize,
    ) -> io::Result<bool> {
        let mut has_moved = false;
        for side in self.speakers() {
            if !self.pending.is_empty() {
                break;
            }
            let read = self.fifo(side).read(buffer)?;
            self.is_closed = read == Some(0);
            if let Some(length @ 1..) = read {
                if self.speaker.replace(side).is_none() {
                    self.fifo_mut(side).release();
                }
                let passed = hear(side, &buffer[..length]);
                self.pending.extend(&buffer[..passed]);
                has_moved = true;
                break;
            }
        }
        if let (Some(speaker), false) = (self.speaker, self.pending.is_empty()) {
            let written = match other(speaker) {
                listener if has_ended(listener) => self.pending.len(),
                Speaker::Solution => self.of_copy.write(&self.pending)?,
                _ => self.of_manager.write(&self.pending)?,
            };
            self.pending.drain(..written);
            has_moved |= written > 0;
        }
        Ok(has_moved)
    }

    /// Gives the other side the end of its input, if `side` has finished with this wire and all that
    /// it said has been passed on. `has_ended` must have been known before a `pump` that moved
    /// nothing. Returns whether that end is news.
    pub fn pass_on_end(&mut self, side: Speaker, has_ended: bool) -> bool {
        let is_finished = match self.speaker {
            None => has_ended,
            Some(speaker) => {
                speaker == side && self.pending.is_empty() && (self.is_closed || has_ended)
            }
        };
        let listener = self.fifo_mut(other(side));
        let is_news = is_finished && listener.is_held_open();
        if is_finished {
            listener.release();
        }
        is_news
    }
}

fn other(side: Speaker) -> Speaker {
    match side {
        Speaker::Solution => Speaker::Manager,
        _ => Speaker::Solution,
    }
}
