//! The worker's side of one run: it sends the request to its supervisor, and reads the output.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::monitor::MAX_WALL_FACTOR;
use super::pipe::Pipe;
use super::protocol::{self, Connection, RawGrants, Reply, Request, RunRequest, Update};
use crate::exec::capture::Capture;
use crate::exec::invocation::Invocation;
use crate::exec::{Outcome, Run, Stdout, interrupt};
use crate::model::Time;

const BUFFER_SIZE: usize = 64 << 10;
/// A pause after a short read lets many tiny writes gather, so that each does not wake the worker.
const PAUSE: Duration = Duration::from_millis(1);
/// The pipes are not read for this long, so a short run that prints little wakes the worker only once.
const FIRST_PAUSE: Duration = Duration::from_millis(2);
/// A supervisor that has not answered this long after the wall-clock limit is stuck.
const OVERDUE: Duration = Duration::from_secs(30);

/// The outer error means that the supervisor cannot be used again. The inner error is the
/// supervisor's own report that it could not run the program. `last` is the last request that it got.
pub fn run(
    connection: &Connection,
    last: &mut Option<RunRequest>,
    run: Run,
) -> io::Result<Reply<Outcome>> {
    let request = request_for(&run, last);
    let ((stdout, stdout_end), sink) = match run.stdout {
        Stdout::Sink(sink) => (Pipe::new()?, Some(sink)),
        Stdout::Pipe(end) => ((Pipe::closed(), end.into()), None),
    };
    let (given_stderr, stderr_copy) = run.stderr.into_parts();
    let (stderr, stderr_end) = match given_stderr {
        Some(end) => (Pipe::closed(), end.into()),
        None => Pipe::new()?,
    };
    let stdin = run.stdin.map_or_else(|| File::open("/dev/null"), Ok)?;
    let streams = [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
    connection.send(&request, &streams).map_err(lost)?;
    drop((stdin, stdout_end, stderr_end));

    let factor = if run.excuse_cpu_wait {
        MAX_WALL_FACTOR
    } else {
        1
    };
    let deadline = run.limits.wall.0 * factor + OVERDUE;
    let start = Instant::now();
    let mut pipes = [stdout, stderr];
    let mut buffer = Vec::with_capacity(BUFFER_SIZE);
    let mut capture = Capture::new(sink, run.limits.output);
    capture.stderr_copy = stderr_copy.map(|copy| copy as _);
    let mut stopping = false;
    let (mut stalled, mut turn) = (Duration::ZERO, start);
    protocol::readable([Some(connection.as_fd())], FIRST_PAUSE)?;
    let reply = loop {
        let [stdout, stderr] = pipes.each_ref().map(Pipe::descriptor);
        let files = [Some(connection.as_fd()), stdout, stderr];
        let [has_update, ..] = protocol::readable(files, interrupt::POLL_INTERVAL)?;
        let lengths = read_pipes(&mut pipes, &mut buffer, &mut capture)?;
        let began = std::mem::replace(&mut turn, Instant::now());
        if turn - began > interrupt::STALL_THRESHOLD {
            stalled += turn - began;
        } else if !has_update && turn - start - stalled > deadline {
            let message = "the supervisor stopped answering";
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        }
        if has_update {
            match connection.receive().map_err(lost)?.0 {
                Update::Ended(reply) => break reply,
                Update::Waiting(moment) => run.on_wait.map_or((), |on_wait| on_wait(moment)),
            }
        }
        if !stopping && (capture.overflowed || (run.cancelled)()) {
            stopping = true;
            connection.send(&Request::Stop, &[]).map_err(lost)?;
        }
        let can_pause = |(pipe, read): (&Pipe, _)| read == 0 || pipe.is_large && read < BUFFER_SIZE;
        if pipes.iter().zip(lengths).all(can_pause) {
            protocol::readable([Some(connection.as_fd())], PAUSE)?;
        }
    };
    // Every writer is dead, so nothing more will be added to the pipes.
    while !capture.overflowed && read_pipes(&mut pipes, &mut buffer, &mut capture)? != [0, 0] {}
    Ok(reply.map(|mut measured| {
        measured.waited = measured.waited.map(|waited| Time(waited.0 + stalled));
        capture.into_outcome(measured)
    }))
}

/// Reads what has arrived on stdout and on stderr, and returns the two lengths.
fn read_pipes(
    [stdout, stderr]: &mut [Pipe; 2],
    buffer: &mut Vec<u8>,
    capture: &mut Capture,
) -> io::Result<[usize; 2]> {
    let bytes = stdout.read(buffer)?;
    capture.push_stdout(bytes)?;
    let stdout_length = bytes.len();
    let bytes = stderr.read(buffer)?;
    capture.push_stderr(bytes);
    Ok([stdout_length, bytes.len()])
}

fn request_for(run: &Run, last: &mut Option<RunRequest>) -> Request {
    let grants = &run.program.grants;
    let raw = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(Into::into));
    let request = RunRequest {
        invocation: Invocation::new(run),
        grants: RawGrants {
            read: [raw(&grants.read), raw(&run.reads)].concat(),
            list: raw(&grants.list),
            write: raw(&grants.write),
        },
        limits: run.limits,
        provided_size: run.provided_size,
        excuse_cpu_wait: run.excuse_cpu_wait,
        report_waits: run.on_wait.is_some(),
    };
    if last.as_ref() == Some(&request) {
        return Request::Again;
    }
    Request::Run(Box::new(last.insert(request).clone()))
}

/// The error to report when the connection to the supervisor breaks.
pub fn lost(_: io::Error) -> io::Error {
    io::Error::other("the supervisor was killed")
}
