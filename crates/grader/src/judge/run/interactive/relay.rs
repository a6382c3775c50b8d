//! Passes the dialogue between a solution and its interactor.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
#[cfg(unix)]
use std::os::fd::OwnedFd as OwnedPipe;
#[cfg(windows)]
use std::os::windows::io::OwnedHandle as OwnedPipe;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::SystemTime;

use crate::exec::{Outcome, pipe_poll};
use crate::judge::check::result::CheckResult;
use crate::judge::run::transcript::Transcript;
use crate::model::{Size, Speaker};
use crate::support::parallel::lock;

/// What the relay, and the threads that run the two programs, tell the monitor.
pub enum Event {
    SolutionEnded(io::Result<Outcome>),
    InteractorEnded(Box<io::Result<(Outcome, CheckResult)>>),
    /// All of the solution's output has been passed on. Dropping the pipe closes the interactor's stdin.
    Delivered(Arc<PipeWriter>),
    OverOutputLimit(Speaker),
}

pub struct Relay {
    transcript: Arc<Mutex<Transcript>>,
    directions: Vec<Arc<Direction>>,
}

impl Relay {
    /// All that is said is also sent to `spectator`.
    pub fn new(spectator: Option<Sender<(Speaker, Vec<u8>)>>) -> Self {
        Self {
            transcript: Arc::new(Mutex::new(Transcript::new(spectator))),
            directions: Vec::new(),
        }
    }

    pub fn transcript(&self) -> MutexGuard<'_, Transcript> {
        lock(&self.transcript)
    }

    /// Starts to pass on what `speaker` prints. Returns the speaker's stdout and the other program's stdin.
    pub fn connect(
        &mut self,
        speaker: Speaker,
        limit: Size,
        events: &Sender<Event>,
    ) -> io::Result<(File, File)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        let (from, to) = (Arc::new(from), Arc::new(to));
        let direction = Arc::new(Direction {
            speaker,
            transcript: Arc::clone(&self.transcript),
            from: Arc::downgrade(&from),
            to: Arc::downgrade(&to),
            is_copying: AtomicBool::new(false),
        });
        self.directions.push(Arc::clone(&direction));
        let events = events.clone();
        // The thread is never joined, since a child that escaped the portable runner may hold a pipe open.
        thread::Builder::new().spawn(move || {
            if !direction.copy_within(limit.0, &from, &to) {
                let _ = events.send(Event::OverOutputLimit(speaker));
            }
            if speaker == Speaker::Solution {
                let _ = events.send(Event::Delivered(to));
            }
        })?;
        Ok((
            OwnedPipe::from(stdout).into(),
            OwnedPipe::from(stdin).into(),
        ))
    }

    /// Whether no bytes have moved since `traffic`, and none are about to.
    pub fn is_idle_since(&self, traffic: SystemTime) -> bool {
        let is_behind = self
            .directions
            .iter()
            .any(|direction| direction.is_behind());
        !is_behind && self.transcript().last_traffic == traffic
    }
}

/// One direction of the dialogue. Its thread owns the pipes, so that they close when the thread ends.
struct Direction {
    speaker: Speaker,
    transcript: Arc<Mutex<Transcript>>,
    from: Weak<PipeReader>,
    to: Weak<PipeWriter>,
    /// Set from just before bytes are read until they have been written.
    is_copying: AtomicBool,
}

impl Direction {
    /// Whether bytes are waiting only for the relay's thread, as happens on a busy machine.
    fn is_behind(&self) -> bool {
        let has_input = matches!(self.from.upgrade(), Some(from) if pipe_poll::can_read(&from));
        if !self.is_copying.load(SeqCst) {
            return has_input;
        }
        let has_ended = self.from.strong_count() == 0;
        !has_ended && matches!(self.to.upgrade(), Some(to) if pipe_poll::can_write(&to))
    }

    /// Copies until the speaker ends, or exceeds `limit` bytes, which returns false. It goes on
    /// reading after the listener has exited, so that the speaker does not die of SIGPIPE.
    fn copy_within(&self, mut limit: u64, mut from: &PipeReader, mut to: &PipeWriter) -> bool {
        let mut buffer = vec![0; 64 << 10];
        let mut has_listener = true;
        loop {
            self.is_copying.store(false, SeqCst);
            pipe_poll::wait_to_read(from);
            self.is_copying.store(true, SeqCst);
            let length = match from.read(&mut buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(length) => length,
            };
            let bytes = &buffer[..limit.min(length as u64) as usize];
            limit -= bytes.len() as u64;
            lock(&self.transcript).add(self.speaker, bytes);
            has_listener = has_listener && to.write_all(bytes).is_ok();
            lock(&self.transcript).last_traffic = SystemTime::now();
            if bytes.len() < length {
                return false;
            }
        }
        lock(&self.transcript).interactor_has_ended |= self.speaker == Speaker::Interactor;
        true
    }
}
