//! The worker's side of one run: it orders it, and takes its output.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::pipe::Pipe;
use super::watch::PATIENCE;
use super::wire::{self, Order, Reply, Request, Wire};
use crate::exec::streams::{Capped, Ends};
use crate::exec::{Cause, Ending, Outcome, Run, interrupt};
use crate::model::Time;

const BUFFER: usize = 64 << 10;
/// After a short read, a pause lets many tiny writes gather, each without a wake-up.
const PAUSE: Duration = Duration::from_millis(1);
/// A supervisor this far past the wall-clock limit is stuck.
const OVERDUE: Duration = Duration::from_secs(30);

/// The inner error is the supervisor's word that the program did not start.
pub fn run(wire: &Wire, run: Run) -> io::Result<Reply<Outcome>> {
    let (mut stdout, stdout_end) = Pipe::new()?;
    let (mut stderr, stderr_end) = Pipe::new()?;
    let order = Request::Run(Order {
        program: run.program.path.clone().into(),
        limits: run.limits,
        patient: run.patient,
    });
    wire.send(
        &order,
        &[run.stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()],
    )
    .map_err(lost)?;
    drop((stdout_end, stderr_end));

    let deadline = run.limits.wall.0 * if run.patient { PATIENCE } else { 1 } + OVERDUE;
    let start = Instant::now();
    let mut buffer = [0; BUFFER];
    let mut output = Capped::new(run.stdout, run.limits.output);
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
    let (mut stopping, mut ended) = (false, false);
    let (mut stalled, mut turn) = (Duration::ZERO, start);
    while !ended {
        let files = [Some(wire.as_fd()), stdout.descriptor(), stderr.descriptor()];
        [ended, ..] = wire::readable(files, interrupt::GLANCE)?;
        let [printed, complained] = take(&mut stdout, &mut stderr, &mut output)?;
        if !ended && !stopping && (output.overflowed || (run.cancelled)()) {
            stopping = true;
            wire.send(&Request::Stop, &[]).map_err(lost)?;
        }
        let can_pause = |pipe: &Pipe, read: usize| read == 0 || pipe.is_large() && read < BUFFER;
        if !ended && can_pause(&stdout, printed) && can_pause(&stderr, complained) {
            [ended] = wire::readable([Some(wire.as_fd())], PAUSE)?;
        }
        let began = std::mem::replace(&mut turn, Instant::now());
        if turn - began > interrupt::STALL {
            stalled += turn - began;
        } else if !ended && turn - start - stalled > deadline {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                "the supervisor stopped answering",
            ));
        }
    }
    let (reply, _) = wire.receive::<Reply<Outcome>>().map_err(lost)?;
    // Every writer is dead, so what is in the pipes is all there will be.
    while !output.overflowed && take(&mut stdout, &mut stderr, &mut output)? != [0, 0] {}
    Ok(reply.map(|outcome| Outcome {
        ending: if output.overflowed {
            Ending::Stopped(Cause::Output)
        } else {
            outcome.ending
        },
        usage: outcome.usage,
        waited: outcome.waited.map(|waited| Time(waited.0 + stalled)),
        stderr_start: errors.start.bytes().to_vec(),
        stderr: errors.end,
    }))
}

fn lost(_: io::Error) -> io::Error {
    io::Error::other("the supervisor was killed")
}
