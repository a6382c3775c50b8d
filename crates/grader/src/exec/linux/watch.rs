//! Watches one running solution, stops it at a limit, and ends all that it started.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::files::Files;
use super::meter::Meter;
use super::procfs::{self, Process};
use super::waits::Streams;
use super::wire::{self, Order, Update, Wire};
use crate::exec::{Ending, MAX_PROCESSES, Outcome, StopReason, cpu_cutoff, sys};
use crate::model::{Time, Usage};

/// Even a patient run ends after this many wall-clock limits.
pub const PATIENCE: u32 = 10;

pub const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// Files cost more to count, so only every so many looks do it.
const LOOKS_PER_FILE_COUNT: u32 = 4;

pub struct Watch<'a> {
    main: Pid,
    start: Instant,
    order: &'a Order,
    files: Files<'a>,
    /// Set if the worker wants to hear when it waits for them.
    streams: Option<Streams>,
    meter: Meter,
    looks: u32,
    /// How the main process ended, once it has.
    status: Option<ExitStatus>,
}

impl<'a> Watch<'a> {
    pub fn new(
        main: Pid,
        start: Instant,
        order: &'a Order,
        files: Files<'a>,
        streams: Option<Streams>,
    ) -> Self {
        Self {
            main,
            start,
            order,
            files,
            streams,
            meter: Meter::default(),
            looks: 0,
            status: None,
        }
    }

    /// Returns, also with an error, only when no process of the solution is left.
    pub fn finish(mut self, wire: &Wire, child_ended: &UnixStream) -> io::Result<Outcome> {
        let stopped = self.follow(wire, child_ended);
        let wall = Time(self.start.elapsed());
        self.sweep();
        let ending = match (stopped?, self.status.map(Ending::from)) {
            (Some(cause), _) => Ending::Stopped(cause),
            (None, Some(Ending::Signalled(libc::SIGXFSZ))) => Ending::Stopped(StopReason::Files),
            (None, _) if self.files.over_limit(&[]) => Ending::Stopped(StopReason::Files),
            (None, Some(ending)) => ending,
            (None, None) => return Err(io::Error::other("lost track of the solution")),
        };
        Ok(Outcome {
            ending,
            usage: Usage {
                cpu: Some(self.meter.cpu()),
                wall,
                memory: Some(self.meter.memory()),
            },
            waited: Some(self.meter.waited()),
            stderr_start: Vec::new(),
            stderr_length: 0,
            stderr: Vec::new(),
        })
    }

    /// Waits until the main process ends, or there is cause to stop it.
    fn follow(
        &mut self,
        wire: &Wire,
        mut child_ended: &UnixStream,
    ) -> io::Result<Option<StopReason>> {
        let mut next_look = self.start + BETWEEN_LOOKS.min(self.order.limits.wall.0);
        loop {
            let files = [Some(wire.as_fd()), Some(child_ended.as_fd())];
            let timeout = next_look.saturating_duration_since(Instant::now());
            let [told_to_stop, signalled] = wire::readable(files, timeout)?;
            if signalled {
                let _ = child_ended.read(&mut [0; 256]);
            }
            // Bounded, so that a stream of dying orphans cannot keep us from looking.
            for _ in 0..MAX_PROCESSES {
                let Some(child) = sys::ended_child()? else {
                    break;
                };
                self.reap(child)?;
                if self.status.is_some() {
                    return Ok(None);
                }
            }
            if told_to_stop {
                return Ok(Some(StopReason::Cancelled));
            }
            let now = Instant::now();
            if now >= next_look {
                let moment = SystemTime::now();
                let processes = procfs::descendants(MAX_PROCESSES);
                if let Some(cause) = self.look(&processes) {
                    return Ok(Some(cause));
                }
                if self
                    .streams
                    .as_ref()
                    .is_some_and(|streams| streams.hold_up(&processes))
                {
                    wire.send(&Update::Waiting(moment), &[])?;
                }
                next_look = now + BETWEEN_LOOKS.max(2 * now.elapsed());
            }
        }
    }

    /// Measures the solution, and says if it is past a limit.
    fn look(&mut self, processes: &[Process]) -> Option<StopReason> {
        let limits = &self.order.limits;
        let elapsed = self.start.elapsed();
        self.meter.sample(processes, elapsed);
        self.looks = self.looks.wrapping_add(1);

        let excused = match self.order.excuse_cpu_wait {
            true => self.meter.waited().0.min(limits.wall.0 * (PATIENCE - 1)),
            false => Duration::ZERO,
        };
        if processes.iter().map(Process::slots).sum::<usize>() > MAX_PROCESSES {
            Some(StopReason::Processes)
        } else if self.meter.memory() > limits.memory {
            let in_stack = |process: &Process| process.stack().0 > limits.memory.0 / 2;
            Some(if processes.iter().any(in_stack) {
                StopReason::Stack
            } else {
                StopReason::Memory
            })
        } else if self.meter.cpu() > cpu_cutoff(limits.cpu) {
            Some(StopReason::Cpu)
        } else if elapsed >= limits.wall.0 + excused {
            Some(StopReason::Wall)
        } else if self.looks.is_multiple_of(LOOKS_PER_FILE_COUNT)
            && self.files.over_limit(processes)
        {
            Some(StopReason::Files)
        } else {
            None
        }
    }

    fn reap(&mut self, child: Pid) -> io::Result<()> {
        let is_main = child == self.main && self.status.is_none();
        if is_main {
            // Until it is reaped, no other group can take its id.
            let _ = kill_process_group(child, Signal::KILL);
        }
        let reaped = sys::reap(child)?;
        self.meter.add(&reaped);
        if is_main {
            self.status = Some(reaped.status);
        }
        Ok(())
    }

    /// Ends every descendant, each by its id, and counts what it used.
    fn sweep(&mut self) {
        if self.status.is_none() {
            let _ = kill_process_group(self.main, Signal::KILL);
        }
        // The loop ends on the error that says that we have no children.
        while let Ok(ended) = sys::ended_child() {
            if let Some(child) = ended {
                let _ = self.reap(child);
                continue;
            }
            procfs::each_descendant(|pid| _ = kill_process(pid, Signal::KILL));
            thread::sleep(Duration::from_micros(200));
        }
    }
}
