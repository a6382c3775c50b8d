//! The worker's side of one run: it orders it, and takes its output.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::pipe::Pipe;
use super::watch::PATIENCE;
use super::wire::{self, Order, Reply, Request, Wire};
use crate::exec::outcome::Tail;
use crate::exec::{Cause, Ending, Outcome, Run, interrupt};
use crate::model::Time;

const BUFFER: usize = 64 << 10;
/// After a short read, a pause lets many tiny writes gather, each without a wake-up.
const PAUSE: Duration = Duration::from_millis(1);
/// A turn of the loop that takes this long was held up, as by Ctrl-Z or a slow disk.
const STALL: Duration = Duration::from_millis(250);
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
    let mut tail = Tail::default();
    let mut room = run.limits.output.0;
    let (mut overflowed, mut stopping, mut ended) = (false, false, false);
    let mut stalled = Duration::ZERO;
    loop {
        let turn = Instant::now();
        if !ended {
            let files = [Some(wire.as_fd()), stdout.descriptor(), stderr.descriptor()];
            [ended, ..] = wire::readable(files, interrupt::GLANCE)?;
        }

        let output = stdout.read(&mut buffer)?;
        let fits = output.len().min(room.try_into().unwrap_or(usize::MAX));
        run.stdout.write_all(&output[..fits])?;
        room -= fits as u64;
        overflowed |= fits < output.len();
        let output = output.len();
        let errors = stderr.read(&mut buffer)?;
        tail.push(errors);

        if ended {
            // Every writer is dead, so what is in the pipes is all there will be.
            if overflowed || output + errors.len() == 0 || turn - start - stalled > deadline {
                break;
            }
            continue;
        }
        if !stopping && (overflowed || (run.cancelled)()) {
            stopping = true;
            wire.send(&Request::Stop, &[]).map_err(lost)?;
        }
        let can_pause = |pipe: &Pipe, read: usize| read == 0 || pipe.is_large() && read < BUFFER;
        if can_pause(&stdout, output) && can_pause(&stderr, errors.len()) {
            [ended] = wire::readable([Some(wire.as_fd())], PAUSE)?;
        }
        let took = turn.elapsed();
        if took > STALL {
            stalled += took;
        } else if turn - start - stalled > deadline {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                "the supervisor stopped answering",
            ));
        }
    }

    let (reply, _) = wire.receive::<Reply<Outcome>>().map_err(lost)?;
    Ok(reply.map(|outcome| Outcome {
        ending: if overflowed {
            Ending::Stopped(Cause::Output)
        } else {
            outcome.ending
        },
        waited: outcome.waited.map(|waited| Time(waited.0 + stalled)),
        stderr: tail.into_bytes(),
        ..outcome
    }))
}

fn lost(_: io::Error) -> io::Error {
    io::Error::other("the supervisor was killed")
}
