//! Carries the dialogue between a solution and its interactor, and remembers its end.

use std::collections::VecDeque;
use std::io::{ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::SystemTime;

use crate::exec::readiness;
use crate::model::{DialogueLine, Speaker};

const KEPT_LINES: usize = 10;
const KEPT_BYTES: usize = 200;

pub struct Relay(Mutex<Record>);

pub struct Record {
    lines: VecDeque<DialogueLine>,
    /// Whether the last line has yet to end.
    open: bool,
    /// The interactor has said its last, and what follows explains nothing.
    is_over: bool,
    /// When bytes last moved, either way.
    pub last_traffic: SystemTime,
    /// How much the solution has printed.
    pub printed: u64,
}

/// One direction of a dialogue, as the referee sees it. It keeps neither pipe open.
pub struct Lane {
    from: Weak<PipeReader>,
    to: Weak<PipeWriter>,
    /// Set before bytes are taken, until they are passed on.
    is_loaded: AtomicBool,
}

impl Lane {
    pub fn new(from: &Arc<PipeReader>, to: &Arc<PipeWriter>) -> Self {
        Self {
            from: Arc::downgrade(from),
            to: Arc::downgrade(to),
            is_loaded: AtomicBool::new(false),
        }
    }

    /// Whether bytes wait for nothing but the relay's thread, as on a busy machine.
    pub fn is_behind(&self) -> bool {
        let has_come = self
            .from
            .upgrade()
            .is_some_and(|from| readiness::can_read(&from));
        match self.is_loaded.load(SeqCst) {
            // A lane whose source is gone has ended.
            true => {
                self.from.strong_count() > 0
                    && self
                        .to
                        .upgrade()
                        .is_some_and(|to| readiness::can_write(&to))
            }
            false => has_come,
        }
    }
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
        lane: &Lane,
        mut from: &PipeReader,
        mut to: &PipeWriter,
        mut most: u64,
    ) -> bool {
        let mut buffer = vec![0; 64 << 10];
        let mut is_heard = true;
        loop {
            lane.is_loaded.store(false, SeqCst);
            readiness::wait_to_read(from);
            lane.is_loaded.store(true, SeqCst);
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
            self.lines.push_back(DialogueLine { speaker, text });
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
            }
        }
    }

    pub fn take_lines(&mut self) -> Vec<DialogueLine> {
        self.lines.drain(..).collect()
    }
}
