//! The runner for any system. It measures and limits a program, and confines nothing.
//!
//! This file reads the program's output. `unix/` or `windows/` starts the program and measures it.

use std::io::{self, Read};
use std::panic::resume_unwind;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::capture::Capture;
use super::invocation::Invocation;
#[cfg(unix)]
use super::unix::Running;
#[cfg(windows)]
use super::windows::Running;
use super::{
    Ending, MAX_PROCESSES, Outcome, Purpose, Run, Runner, Scratch, Stdout, StopReason, cpu_cutoff,
    interrupt,
};
use crate::model::{Limits, Size, Time};

/// How long a leftover child process may keep the pipes open after the program has ended.
pub const MAX_LINGER: Duration = Duration::from_secs(2);

pub struct Portable(pub Purpose);

/// What the system's part of the runner needs to start a program.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub invocation: Invocation,
    pub limits: Limits,
    pub purpose: Purpose,
    pub provided_size: Size,
}

/// What a running program has used. An amount that the system does not tell is `None`.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Option<Time>,
    pub memory: Option<Size>,
    pub threads: usize,
}

impl Sample {
    pub fn raise_to(&mut self, other: Self) {
        self.cpu = self.cpu.max(other.cpu);
        self.memory = self.memory.max(other.memory);
        self.threads = self.threads.max(other.threads);
    }

    pub fn passed_limit(&self, elapsed: Duration, limits: &Limits) -> Option<StopReason> {
        if self.threads > MAX_PROCESSES {
            Some(StopReason::Processes)
        } else if self.memory > Some(limits.memory) {
            Some(StopReason::Memory)
        } else if self.cpu > Some(cpu_cutoff(limits.cpu)) {
            Some(StopReason::Cpu)
        } else {
            (elapsed >= limits.wall.0).then_some(StopReason::Wall)
        }
    }
}

pub enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Runner for Portable {
    fn folder(&mut self) -> io::Result<Scratch> {
        Scratch::new()
    }

    fn run(&mut self, run: Run) -> io::Result<Outcome> {
        let launch = Launch {
            invocation: Invocation::new(&run),
            limits: run.limits,
            purpose: self.0,
            provided_size: run.provided_size,
        };
        let stdin = run.stdin.map_or(Stdio::null(), Stdio::from);
        let (stdout, sink) = match run.stdout {
            Stdout::Sink(sink) => (Stdio::piped(), Some(sink)),
            Stdout::Pipe(pipe) => (pipe.into(), None),
        };
        let (stderr, stderr_copy) = run.stderr.into_parts();
        let stderr = stderr.map_or(Stdio::piped(), Stdio::from);
        let mut running = Running::start(launch, [stdin, stdout, stderr])?;
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(running.child.stdout.take(), sender.clone(), Chunk::Stdout);
        forward(running.child.stderr.take(), sender, Chunk::Stderr);

        let stop = AtomicBool::new(false);
        let mut capture = Capture::new(sink, run.limits.output);
        capture.stderr_copy = stderr_copy.map(|copy| copy as _);
        let (stalled, measured) = thread::scope(|scope| {
            let waiter = scope.spawn(|| running.finish(|| stop.load(Ordering::Relaxed)));
            let has_ended = || waiter.is_finished();
            let stalled = collect(&chunks, &mut capture, has_ended, run.cancelled, &stop);
            let measured = waiter.join().unwrap_or_else(|panic| resume_unwind(panic));
            (stalled, measured)
        });
        let (stalled, mut measured) = (stalled?, measured?);
        if interrupt::received().is_some() {
            // Some of the output may not have been read.
            measured.ending = Ending::Stopped(StopReason::Cancelled);
        }
        measured.waited = Some(Time(stalled)).filter(|time| !time.0.is_zero());
        Ok(capture.into_outcome(measured))
    }
}

/// Takes in the program's output until it has ended, and sets `stop` if it must be stopped.
/// Returns how long this thread was stalled, or the error from writing to the sink.
fn collect(
    chunks: &Receiver<Chunk>,
    capture: &mut Capture,
    has_ended: impl Fn() -> bool,
    cancelled: &dyn Fn() -> bool,
    stop: &AtomicBool,
) -> io::Result<Duration> {
    let (mut stalled, mut lingered) = (Duration::ZERO, Duration::ZERO);
    let mut written = Ok(());
    while lingered < MAX_LINGER {
        let turn = Instant::now();
        match chunks.recv_timeout(interrupt::POLL_INTERVAL) {
            Ok(Chunk::Stdout(bytes)) => {
                written = written.and_then(|()| capture.push_stdout(&bytes))
            }
            Ok(Chunk::Stderr(bytes)) => capture.push_stderr(&bytes),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if has_ended() => break,
            // The program closed both streams, but is still running.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(Duration::from_millis(1)),
        }
        if turn.elapsed() > interrupt::STALL_THRESHOLD {
            stalled += turn.elapsed();
        }
        if has_ended() {
            lingered += turn.elapsed().min(interrupt::POLL_INTERVAL);
        }
        if capture.overflowed || written.is_err() || cancelled() {
            stop.store(true, Ordering::Relaxed);
        }
        // Nobody wants the rest of the output, so a leftover child must not hold up an interrupt.
        if has_ended() && interrupt::received().is_some() {
            break;
        }
    }
    written.map(|()| stalled)
}

/// Sends on what arrives in a pipe. The thread is never joined, because the pipe may never close.
pub fn forward(
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<Chunk>,
    chunk: fn(Vec<u8>) -> Chunk,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send(chunk(buffer[..length].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    });
}
