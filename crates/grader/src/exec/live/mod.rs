//! Runs a program for a person who watches: its output is passed on as it arrives, and its input
//! may come slowly. This works with either runner.

mod streams;
mod terminal;

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub use self::streams::{OwnStreams, keyboard};
use super::capture::Capture;
use super::outcome::Measurement;
use super::portable::{Chunk, MAX_LINGER, forward};
use super::{Ending, Outcome, Run, Runner, Scratch, Stderr, Stdout, StopReason};
use super::{interrupt, pipe_poll};
use crate::model::{Limits, Program, Size, Time};

/// Where the program's output goes.
pub struct Screen<'a> {
    pub stdout: &'a mut dyn Write,
    /// `None` if stderr goes to the same place as stdout. The program then has one stream for both,
    /// which keeps its lines in order.
    pub stderr: Option<&'a mut dyn Write>,
    /// If so, the program gets a terminal too, so that its runtime does not hold lines back.
    pub is_terminal: bool,
}

pub struct LiveRun<'a> {
    pub program: &'a Program,
    pub folder: &'a Scratch,
    pub provided_size: Size,
    /// The program reads this itself, so no input is taken that it did not ask for.
    pub stdin: Option<File>,
    /// The wall clock stands still while more input may come, and while the screen is being written.
    pub limits: Limits,
}

impl LiveRun<'_> {
    /// An error in writing to the screen's stdout stops the program, and is returned.
    pub fn run(self, runner: &mut dyn Runner, screen: &mut Screen) -> io::Result<Outcome> {
        let (mut program, mut stdin) = (self.program.clone(), self.stdin);
        // With these grants, the program can open /dev/stdin and /dev/stdout.
        if let Some(keyboard) = stdin.as_mut().filter(|stdin| stdin.is_terminal()) {
            *keyboard = terminal::lend(keyboard)?;
            program.grants.read.extend(terminal::path(keyboard));
        }
        // Some runtimes take over a terminal to edit lines, which the sandbox does not allow.
        let needs_terminal = screen.is_terminal && !program.flushes_lines;
        let terminal = needs_terminal.then(terminal::open).and_then(Result::ok);
        let (from_stdout, stdout) = terminal.map_or_else(streams::pipe, Ok)?;
        program.grants.write.extend(terminal::path(&stdout));
        let (from_stderr, stderr) = match screen.stderr {
            Some(_) => streams::pipe().map(|(from, to)| (Some(from), to))?,
            None => (None, stdout.try_clone()?),
        };
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(Some(from_stdout), sender.clone(), Chunk::Stdout);
        forward(from_stderr, sender.clone(), Chunk::Stderr);

        let stop = OnceLock::new();
        let mut watcher = Watcher {
            is_one_stream: screen.stderr.is_none(),
            capture: Capture::new(Some(screen.stdout), self.limits.output),
            stdin: stdin.as_ref().map(File::try_clone).transpose()?,
            time_left: self.limits.wall.0,
            stop: &stop,
        };
        watcher.capture.stderr_copy = screen.stderr.as_mut().map(|copy| &mut **copy as _);
        let limits = Limits {
            wall: Time(Time::MAX),
            ..self.limits
        };
        let run = || {
            let _open_until_the_end = sender;
            let cancelled = || stop.get().is_some() || interrupt::received().is_some();
            runner.run(Run {
                stdin,
                stderr: Stderr::Pipe(stderr),
                provided_size: self.provided_size,
                ..Run::new(
                    &program,
                    self.folder,
                    limits,
                    Stdout::Pipe(stdout),
                    &cancelled,
                )
            })
        };
        let outcome = thread::scope(|scope| {
            let running = thread::Builder::new().spawn_scoped(scope, run)?;
            let written = watcher.watch(&chunks, || running.is_finished());
            written.and(running.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })?;
        Ok(watcher.finish(outcome))
    }
}

/// Passes the output on, and enforces the output limit and the wall-clock limit.
struct Watcher<'a> {
    capture: Capture<'a>,
    is_one_stream: bool,
    stdin: Option<File>,
    time_left: Duration,
    stop: &'a OnceLock<StopReason>,
}

impl Watcher<'_> {
    /// Returns when the program has ended and all its output has been passed on.
    fn watch(&mut self, chunks: &Receiver<Chunk>, has_ended: impl Fn() -> bool) -> io::Result<()> {
        let (mut written, mut lingered) = (Ok(()), Duration::ZERO);
        while lingered < MAX_LINGER {
            let turn = Instant::now();
            let chunk = chunks.recv_timeout(interrupt::POLL_INTERVAL);
            // A longer wait means that the grader was suspended.
            let waited = turn.elapsed().min(interrupt::STALL_THRESHOLD);
            match chunk {
                Ok(Chunk::Stdout(bytes)) => {
                    if self.is_one_stream {
                        self.capture.push_stderr(&bytes);
                    }
                    written = written.and_then(|()| self.capture.push_stdout(&bytes));
                }
                Ok(Chunk::Stderr(bytes)) => self.capture.push_stderr(&bytes),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if has_ended() {
                lingered += waited;
            } else if self.has_all_input() {
                self.time_left = self.time_left.saturating_sub(waited);
            }
            if written.is_err() || self.capture.overflowed {
                self.stop.get_or_init(|| StopReason::Output);
            } else if self.time_left.is_zero() {
                self.stop.get_or_init(|| StopReason::Wall);
            }
        }
        written
    }

    /// A file holds all of the input from the start, and a pipe does once its writer has closed it.
    fn has_all_input(&mut self) -> bool {
        self.stdin.as_mut().is_none_or(|stdin| {
            !stdin.is_terminal() && (stdin.stream_position().is_ok() || pipe_poll::is_closed(stdin))
        })
    }

    fn finish(self, outcome: Outcome) -> Outcome {
        let ending = match (outcome.ending, self.stop.get()) {
            (Ending::Stopped(StopReason::Cancelled), Some(&reason)) => Ending::Stopped(reason),
            (ending, _) => ending,
        };
        self.capture.into_outcome(Measurement {
            ending,
            usage: outcome.usage,
            waited: outcome.waited,
        })
    }
}
