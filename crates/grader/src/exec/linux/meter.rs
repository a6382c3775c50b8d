//! Adds up the CPU time and memory of all of a solution's processes.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use super::procfs::Process;
use crate::exec::sys::Reaped;
use crate::model::{Size, Time};

#[derive(Default)]
pub struct Meter {
    /// Below this total, the memory of several processes need not be added up.
    ignored_total: Size,
    /// The kernel's exact CPU time for the processes that have been reaped.
    reaped_cpu: Duration,
    /// The highest total CPU time that a sample has shown.
    sampled_cpu: Duration,
    /// Each live process's own CPU time at the last sample, by its id and start time.
    last_seen: HashMap<(Pid, u64), Duration>,
    /// The sum of those times, including processes that have since ended. This still counts the
    /// children of a program that ignores SIGCHLD, which the kernel forgets.
    ever_seen: Duration,
    peak_memory: Size,
    /// The memory of all processes together at the last sample.
    last_memory: Size,
    last_sample: Duration,
    /// For how long at least one thread was running or ready to run.
    runnable: Duration,
}

impl Meter {
    /// A meter that only has to tell whether the memory passes `limit`. Adding up the memory of
    /// several processes makes them slower, by a tenth in the case of a compiler.
    pub fn coarse(limit: Size) -> Self {
        Self {
            ignored_total: limit,
            ..Self::default()
        }
    }

    pub fn add(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.peak_memory = self.peak_memory.max(reaped.memory);
    }

    /// Records a sample of the live processes, taken `elapsed` after the start.
    pub fn sample(&mut self, processes: &[Process], elapsed: Duration) {
        let mut seen = HashMap::with_capacity(processes.len());
        let mut cpu = self.reaped_cpu;
        for process in processes {
            let key = (process.pid, process.started);
            let before = self.last_seen.get(&key).copied().unwrap_or_default();
            self.ever_seen += process.cpu.saturating_sub(before);
            seen.insert(key, process.cpu.max(before));
            cpu += process.cpu + process.children_cpu;
        }
        self.last_seen = seen;
        self.sampled_cpu = self.sampled_cpu.max(cpu);

        if processes.iter().any(|process| process.runnable) {
            self.runnable += elapsed - self.last_sample;
        }
        self.last_sample = elapsed;
        self.sample_memory(processes);
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let resident = || processes.iter().map(|process| process.resident);
        self.peak_memory = resident().fold(self.peak_memory, Size::max);
        let mut total = Size(resident().map(|size| size.0).sum());
        if total <= self.ignored_total {
            total = Size(0);
        } else if total > self.peak_memory {
            // After a fork most pages are shared, and must count only once. That figure is slow to
            // read, so it is read only when the peak could rise.
            let shares = processes.iter().map(Process::proportional_memory);
            total = Size(shares.map(|size| size.0).sum());
        }
        // A child between `vfork` and `exec` shows its parent's memory as its own,
        // so a total counts only if two samples in a row reach it.
        self.peak_memory = self.peak_memory.max(total.min(self.last_memory));
        self.last_memory = total;
    }

    pub fn cpu(&self) -> Time {
        Time(self.reaped_cpu.max(self.sampled_cpu).max(self.ever_seen))
    }

    pub fn memory(&self) -> Size {
        self.peak_memory
    }

    /// An estimate of the time spent waiting for a core.
    pub fn waited(&self) -> Time {
        Time(self.runnable.saturating_sub(self.cpu().0))
    }
}
