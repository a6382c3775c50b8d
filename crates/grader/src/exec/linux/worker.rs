//! The worker's side of one run: it orders it, and takes its output.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::pipe::Pipe;
use super::watch::PATIENCE;
use super::wire::{self, Granted, Order, Reply, Request, Update, Wire};
use crate::exec::invocation::Invocation;
use crate::exec::streams::{Capped, Ends};
use crate::exec::{Ending, Outcome, Run, Stdout, StopReason, interrupt};
use crate::model::Time;

const BUFFER: usize = 64 << 10;
/// After a short read, a pause lets many tiny writes gather, each without a wake-up.
const PAUSE: Duration = Duration::from_millis(1);
const HEAD_START: Duration = Duration::from_millis(2);
/// A supervisor this far past the wall-clock limit is stuck.
const OVERDUE: Duration = Duration::from_secs(30);

/// The inner error is the supervisor's word that the program did not start.
pub fn run(wire: &Wire, run: Run) -> io::Result<Reply<Outcome>> {
    let order = order(&run);
    let mut nowhere = io::sink();
    let (mut stdout, stdout_end, sink): (_, _, &mut dyn io::Write) = match run.stdout {
        Stdout::Sink(sink) => Pipe::new().map(|(pipe, end)| (pipe, end, sink))?,
        Stdout::Pipe(end) => (Pipe::closed(), end.into(), &mut nowhere),
    };
    let (mut stderr, stderr_end) = Pipe::new()?;
    let stdin = run.stdin.map_or_else(|| File::open("/dev/null"), Ok)?;
    wire.send(
        &order,
        &[stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()],
    )
    .map_err(lost)?;
    drop((stdin, stdout_end, stderr_end));

    let deadline = run.limits.wall.0 * if run.excuse_cpu_wait { PATIENCE } else { 1 } + OVERDUE;
    let start = Instant::now();
    let mut buffer = Vec::with_capacity(BUFFER);
    let mut output = Capped::new(sink, run.limits.output);
    let mut errors = Ends::new();
    // Takes what has arrived, and says how much that was on each stream.
    let mut take =
        |stdout: &mut Pipe, stderr: &mut Pipe, output: &mut Capped| -> io::Result<[usize; 2]> {
            let printed = stdout.read(&mut buffer)?;
            output.push(printed)?;
            let printed = printed.len();
            let complained = stderr.read(&mut buffer)?;
            errors.push(complained);
            Ok([printed, complained.len()])
        };
    let mut stopping = false;
    let (mut stalled, mut turn) = (Duration::ZERO, start);
    // A short run that prints little then wakes us only once.
    wire::readable([Some(wire.as_fd())], HEAD_START)?;
    let reply = loop {
        let files = [Some(wire.as_fd()), stdout.descriptor(), stderr.descriptor()];
        let [has_update, ..] = wire::readable(files, interrupt::POLL_INTERVAL)?;
        let [printed, complained] = take(&mut stdout, &mut stderr, &mut output)?;
        let began = std::mem::replace(&mut turn, Instant::now());
        if turn - began > interrupt::STALL {
            stalled += turn - began;
        } else if !has_update && turn - start - stalled > deadline {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                "the supervisor stopped answering",
            ));
        }
        if has_update {
            match wire.receive().map_err(lost)?.0 {
                Update::Ended(reply) => break reply,
                Update::Waiting(moment) => run.on_wait.map_or((), |hear| hear(moment)),
            }
        }
        if !stopping && (output.overflowed || (run.cancelled)()) {
            stopping = true;
            wire.send(&Request::Stop, &[]).map_err(lost)?;
        }
        let can_pause = |pipe: &Pipe, read: usize| read == 0 || pipe.is_large() && read < BUFFER;
        if can_pause(&stdout, printed) && can_pause(&stderr, complained) {
            wire::readable([Some(wire.as_fd())], PAUSE)?;
        }
    };
    // Every writer is dead, so what is in the pipes is all there will be.
    while !output.overflowed && take(&mut stdout, &mut stderr, &mut output)? != [0, 0] {}
    Ok(reply.map(|outcome| Outcome {
        ending: if output.overflowed {
            Ending::Stopped(StopReason::Output)
        } else {
            outcome.ending
        },
        usage: outcome.usage,
        waited: outcome.waited.map(|waited| Time(waited.0 + stalled)),
        stderr_start: errors.start.bytes().to_vec(),
        stderr: errors.end,
        stderr_length: errors.length,
    }))
}

fn order(run: &Run) -> Request {
    let grants = &run.program.grants;
    let spelt = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| path.clone().into())
            .collect::<Vec<_>>()
    };
    Request::Run(Box::new(Order {
        invocation: Invocation::of(run),
        grants: Granted {
            read: [spelt(&grants.read), spelt(&run.reads)].concat(),
            list: spelt(&grants.list),
            write: spelt(&grants.write),
        },
        limits: run.limits,
        provided_size: run.provided_size,
        excuse_cpu_wait: run.excuse_cpu_wait,
        report_waits: run.on_wait.is_some(),
    }))
}

fn lost(_: io::Error) -> io::Error {
    io::Error::other("the supervisor was killed")
}
