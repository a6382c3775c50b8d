//! Carries the dialogue between a solution and its interactor, and remembers its end.

use std::collections::VecDeque;
use std::io::{ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::model::{Remark, Speaker};

const KEPT_LINES: usize = 10;
const KEPT_BYTES: usize = 200;

pub struct Relay(Mutex<Record>);

pub struct Record {
    lines: VecDeque<Remark>,
    /// Whether the last line has yet to end.
    open: bool,
    /// The interactor has said its last, and what follows explains nothing.
    is_over: bool,
    /// When bytes last moved, either way.
    pub last_traffic: SystemTime,
    /// How much the solution has printed.
    pub printed: u64,
}

impl Relay {
    pub fn new() -> Self {
        Self(Mutex::new(Record {
            lines: VecDeque::new(),
            open: false,
            is_over: false,
            last_traffic: SystemTime::now(),
            printed: 0,
        }))
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Passes on what `speaker` says, until it ends or has said more than `most`
    /// bytes, which gives false. It reads on if the listener has left, so that
    /// nobody dies of SIGPIPE.
    pub fn carry(
        &self,
        speaker: Speaker,
        from: &mut PipeReader,
        to: &mut PipeWriter,
        mut most: u64,
    ) -> bool {
        let mut buffer = vec![0; 64 << 10];
        let mut is_heard = true;
        loop {
            let length = match from.read(&mut buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => {
                    self.record().is_over |= speaker == Speaker::Interactor;
                    return true;
                }
                Ok(length) => length,
            };
            let piece = &buffer[..most.min(length as u64) as usize];
            most -= piece.len() as u64;
            self.record().note(speaker, piece);
            is_heard = is_heard && to.write_all(piece).is_ok();
            self.record().last_traffic = SystemTime::now();
            if piece.len() < length {
                return false;
            }
        }
    }
}

impl Record {
    fn note(&mut self, speaker: Speaker, piece: &[u8]) {
        self.last_traffic = SystemTime::now();
        if speaker == Speaker::Solution {
            self.printed += piece.len() as u64;
        }
        if self.is_over {
            return;
        }
        let old = memchr::memrchr_iter(b'\n', piece)
            .nth(KEPT_LINES)
            .unwrap_or(0);
        for line in piece[old..].split_inclusive(|&byte| byte == b'\n') {
            let goes_on = self.open
                && self
                    .lines
                    .back()
                    .is_some_and(|last| last.speaker == speaker);
            let goes_on = goes_on.then(|| self.lines.pop_back()).flatten();
            let mut text = goes_on.map(|last| last.text).unwrap_or_default();
            text.extend(line.iter().take(KEPT_BYTES - text.len()));
            self.open = !line.ends_with(b"\n");
            self.lines.push_back(Remark { speaker, text });
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
            }
        }
    }

    pub fn take_lines(&mut self) -> Vec<Remark> {
        self.lines.drain(..).collect()
    }
}
