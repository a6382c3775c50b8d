//! The runner for any system. It enforces the wall-clock and output limits,
//! measures neither CPU time nor memory, and confines nothing.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::panic::resume_unwind;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::invocation::Invocation;
use super::outcome::Measurement;
use super::{Ending, Outcome, Run, Runner, Scratch, Stdout, StopReason, interrupt, trusted};
use crate::model::{Time, Usage};

/// How long a leftover child process may keep the pipes open after the program has ended.
pub const MAX_LINGER: Duration = Duration::from_secs(2);

pub struct Portable;

pub enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Runner for Portable {
    fn folder(&mut self) -> io::Result<Scratch> {
        Scratch::new()
    }

    fn run(&mut self, run: Run) -> io::Result<Outcome> {
        let invocation = Invocation::new(&run);
        let (stdout, sink) = match run.stdout {
            Stdout::Sink(sink) => (Stdio::piped(), Some(sink)),
            Stdout::Pipe(pipe) => (pipe.into(), None),
        };
        let (stderr, stderr_copy) = run.stderr.into_parts();
        let stderr = stderr.map_or(Stdio::piped(), Stdio::from);
        let start = Instant::now();
        let mut child = spawn(&invocation, run.stdin, stdout, stderr)
            .map_err(|cause| invocation.start_error(&cause))?;
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.stdout.take(), sender.clone(), Chunk::Stdout);
        forward(child.stderr.take(), sender, Chunk::Stderr);

        let stop = AtomicBool::new(false);
        let mut capture = Capture::new(sink, run.limits.output);
        capture.stderr_copy = stderr_copy.map(|copy| copy as _);
        let mut usage = Usage::default();
        let (stalled, ending) = thread::scope(|scope| {
            let waiter = scope.spawn(|| {
                let cancelled = || {
                    stop.load(Ordering::Relaxed)
                        .then_some(StopReason::Cancelled)
                };
                let ending = trusted::wait(&mut child, run.limits.wall.0, cancelled);
                usage.wall = Time(start.elapsed());
                trusted::kill_group(&child);
                ending
            });
            let has_ended = || waiter.is_finished();
            let stalled = collect(&chunks, &mut capture, has_ended, run.cancelled, &stop);
            let ending = waiter.join().unwrap_or_else(|panic| resume_unwind(panic));
            (stalled, ending)
        });
        let waited = Some(Time(stalled?)).filter(|time| !time.0.is_zero());
        let ending = match ending {
            Err(_) if capture.overflowed => Ending::Stopped(StopReason::Output),
            ending => ending?,
        };
        Ok(capture.into_outcome(Measurement {
            ending,
            usage,
            waited,
        }))
    }
}

/// Starts the program in a process group of its own. Our copies of its pipes are closed on return.
fn spawn(
    invocation: &Invocation,
    stdin: Option<File>,
    stdout: Stdio,
    stderr: Stdio,
) -> io::Result<Child> {
    let reads_terminal = stdin.as_ref().is_some_and(File::is_terminal);
    let stdin = stdin.map_or(Stdio::null(), Stdio::from);
    let mut command = invocation.command([stdin, stdout, stderr]);
    if reads_terminal {
        // Another group of our session would be stopped for reading the terminal. Another session is not.
        #[cfg(unix)]
        super::sys::start_in_new_session(&mut command);
        return command.spawn();
    }
    trusted::spawn_group(&mut command)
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
