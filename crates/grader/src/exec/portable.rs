//! The runner for any system. It enforces the wall-clock and output limits,
//! measures neither CPU time nor memory, and confines nothing.

use std::io::{self, Read};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::invocation::Invocation;
use super::streams::{Capped, Ends};
use super::{Ending, Outcome, Run, Runner, Scratch, Stdout, StopReason, interrupt, trusted};
use crate::model::{Time, Usage};

/// How long a child that escaped may keep the pipes open after the program ends.
const LINGER: Duration = Duration::from_secs(2);

pub struct Portable;

enum Piece {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Runner for Portable {
    fn folder(&mut self) -> io::Result<Scratch> {
        Scratch::new()
    }

    fn run(&mut self, run: Run) -> io::Result<Outcome> {
        let invocation = Invocation::of(&run);
        let mut nowhere = io::sink();
        let (stdout, sink): (Stdio, &mut dyn io::Write) = match run.stdout {
            Stdout::Sink(sink) => (Stdio::piped(), sink),
            Stdout::Pipe(pipe) => (pipe.into(), &mut nowhere),
        };
        let stdin = run.stdin.map_or(Stdio::null(), Stdio::from);
        let start = Instant::now();
        let mut child = trusted::spawn_group(
            invocation
                .command()
                .stdin(stdin)
                .stdout(stdout)
                .stderr(Stdio::piped()),
        )
        .map_err(|cause| invocation.start_error(&cause))?;
        let (sender, pieces) = mpsc::sync_channel(16);
        forward(child.stdout.take(), sender.clone(), Piece::Stdout);
        forward(child.stderr.take(), sender, Piece::Stderr);

        let stop = AtomicBool::new(false);
        let mut output = Capped::new(sink, run.limits.output);
        let mut stalled = Duration::ZERO;
        let mut written = Ok(());
        let mut stderr = Ends::new();
        let (ending, wall) = thread::scope(|scope| {
            let waiter = scope.spawn(|| {
                let asked = || {
                    stop.load(Ordering::Relaxed)
                        .then_some(StopReason::Cancelled)
                };
                let ending = trusted::wait(&mut child, run.limits.wall.0, asked);
                let wall = Time(start.elapsed());
                trusted::kill_group(&child);
                (ending, wall)
            });
            let mut lingered = Duration::ZERO;
            while lingered < LINGER {
                let asked = Instant::now();
                match pieces.recv_timeout(interrupt::POLL_INTERVAL) {
                    Ok(Piece::Stdout(bytes)) if written.is_ok() => written = output.push(&bytes),
                    Ok(Piece::Stdout(_)) => {}
                    Ok(Piece::Stderr(bytes)) => stderr.push(&bytes),
                    Err(RecvTimeoutError::Timeout) => {}
                    // The program closed both streams, and may still be running.
                    Err(RecvTimeoutError::Disconnected) if waiter.is_finished() => break,
                    Err(RecvTimeoutError::Disconnected) => thread::sleep(Duration::from_millis(1)),
                }
                if asked.elapsed() > interrupt::STALL {
                    stalled += asked.elapsed();
                }
                if waiter.is_finished() {
                    lingered += asked.elapsed().min(interrupt::POLL_INTERVAL);
                }
                if output.overflowed || written.is_err() || (run.cancelled)() {
                    stop.store(true, Ordering::Relaxed);
                }
            }
            waiter
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        written?;
        Ok(Outcome {
            ending: if output.overflowed {
                Ending::Stopped(StopReason::Output)
            } else {
                ending?
            },
            usage: Usage {
                wall,
                ..Usage::default()
            },
            waited: (!stalled.is_zero()).then_some(Time(stalled)),
            stderr_start: stderr.start.bytes().to_vec(),
            stderr: stderr.end,
            stderr_length: stderr.length,
        })
    }
}

/// Reads a pipe on a thread that nobody joins, since the pipe may never close.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<Piece>,
    piece: fn(Vec<u8>) -> Piece,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send(piece(buffer[..length].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    });
}
