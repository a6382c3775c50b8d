//! Monitors one running solution, stops it at a limit, and kills every process that it started.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::meter::Meter;
use super::procfs::{self, Process};
use super::protocol::{self, Connection, RunRequest, Update};
use super::stdio_wait::StdioFiles;
use crate::exec::outcome::Measurement;
use crate::exec::unix::disk_usage::{DiskUsage, SAMPLES_PER_DISK_CHECK};
use crate::exec::{Ending, MAX_PROCESSES, Purpose, SAMPLE_INTERVAL, StopReason, cpu_cutoff, sys};
use crate::model::{Time, Usage};

/// Even if waiting for a core is excused, a run is stopped at this many times its wall-clock limit.
pub const MAX_WALL_FACTOR: u32 = 10;

pub struct Monitor<'a> {
    main: Pid,
    start: Instant,
    request: &'a RunRequest,
    disk: DiskUsage<'a>,
    /// Set if the worker wants to be told when the program is blocked on these files.
    stdio: Option<StdioFiles>,
    meter: Meter,
    samples: u32,
    /// How the main process ended, once it has.
    status: Option<ExitStatus>,
}

impl<'a> Monitor<'a> {
    pub fn new(
        main: Pid,
        start: Instant,
        request: &'a RunRequest,
        disk: DiskUsage<'a>,
        stdio: Option<StdioFiles>,
        purpose: Purpose,
    ) -> Self {
        Self {
            main,
            start,
            request,
            disk,
            stdio,
            meter: match purpose {
                Purpose::Judging => Meter::default(),
                Purpose::Building => Meter::coarse(request.limits.memory),
            },
            samples: 0,
            status: None,
        }
    }

    /// Monitors the run to its end. When this returns, even with an error, no process of the
    /// solution is left.
    pub fn finish(
        mut self,
        connection: &Connection,
        child_ended: &UnixStream,
    ) -> io::Result<Measurement> {
        let stopped = self.wait_for_end(connection, child_ended);
        let wall = Time(self.start.elapsed());
        self.kill_all();
        let ending = match (stopped?, self.status.map(Ending::from)) {
            (Some(reason), _) => Ending::Stopped(reason),
            (None, Some(Ending::Signalled(libc::SIGXFSZ))) => Ending::Stopped(StopReason::Files),
            (None, _) if self.disk.is_over_limit([]) => Ending::Stopped(StopReason::Files),
            (None, Some(ending)) => ending,
            (None, None) => return Err(io::Error::other("lost track of the solution")),
        };
        Ok(Measurement {
            ending,
            usage: Usage {
                cpu: Some(self.meter.cpu()),
                wall,
                memory: Some(self.meter.memory()),
            },
            waited: Some(self.meter.waited()),
        })
    }

    /// Waits until the main process ends, or until there is a reason to stop it, which is returned.
    fn wait_for_end(
        &mut self,
        connection: &Connection,
        mut child_ended: &UnixStream,
    ) -> io::Result<Option<StopReason>> {
        let mut next_sample = self.start + SAMPLE_INTERVAL.min(self.request.limits.wall.0);
        loop {
            let files = [Some(connection.as_fd()), Some(child_ended.as_fd())];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [told_to_stop, signalled] = protocol::readable(files, timeout)?;
            if signalled {
                let _ = child_ended.read(&mut [0; 256]);
            }
            // The loop is bounded, so that a stream of dying orphans cannot delay the next sample.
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
            if now >= next_sample {
                let moment = SystemTime::now();
                let processes = procfs::descendants(MAX_PROCESSES);
                if let Some(reason) = self.sample(&processes) {
                    return Ok(Some(reason));
                }
                let stdio = self.stdio.as_ref();
                if stdio.is_some_and(|stdio| stdio.are_blocking(&processes)) {
                    connection.send(&Update::Waiting(moment), &[])?;
                }
                next_sample = now + SAMPLE_INTERVAL.max(2 * now.elapsed());
            }
        }
    }

    /// Measures the solution, and returns the limit that it has passed, if any.
    fn sample(&mut self, processes: &[Process]) -> Option<StopReason> {
        let limits = &self.request.limits;
        let elapsed = self.start.elapsed();
        self.meter.sample(processes, elapsed);
        self.samples = self.samples.wrapping_add(1);

        let mut wall_limit = limits.wall.0;
        if self.request.excuse_cpu_wait {
            wall_limit = (wall_limit + self.meter.waited().0).min(wall_limit * MAX_WALL_FACTOR);
        }
        let is_over_memory = self.meter.memory() > limits.memory;
        let is_mostly_stack = |process: &Process| process.stack().0 > limits.memory.0 / 2;
        let checks_disk = self.samples.is_multiple_of(SAMPLES_PER_DISK_CHECK);
        if processes.iter().map(Process::slots).sum::<usize>() > MAX_PROCESSES {
            Some(StopReason::Processes)
        } else if is_over_memory && processes.iter().any(is_mostly_stack) {
            Some(StopReason::Stack)
        } else if is_over_memory {
            Some(StopReason::Memory)
        } else if self.meter.cpu() > cpu_cutoff(limits.cpu) {
            Some(StopReason::Cpu)
        } else if elapsed >= wall_limit {
            Some(StopReason::Wall)
        } else if checks_disk
            && self
                .disk
                .is_over_limit(processes.iter().flat_map(Process::open_files))
        {
            Some(StopReason::Files)
        } else {
            None
        }
    }

    fn reap(&mut self, child: Pid) -> io::Result<()> {
        let is_main = child == self.main && self.status.is_none();
        if is_main {
            // Kill the group first: until its leader is reaped, no other group can take its id.
            let _ = kill_process_group(child, Signal::KILL);
        }
        let reaped = sys::reap(child)?;
        self.meter.add(&reaped);
        if is_main {
            self.status = Some(reaped.status);
        }
        Ok(())
    }

    /// Kills every descendant by its id, and adds what it used to the meter.
    fn kill_all(&mut self) {
        if self.status.is_none() {
            let _ = kill_process_group(self.main, Signal::KILL);
        }
        // `ended_child` fails when no children are left, which ends the loop.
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
