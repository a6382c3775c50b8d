//! Reads this process's descendants from `/proc`. Any of them may vanish at any time.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::exec::machine::kib_field;
use crate::exec::sys;
use crate::model::Size;

pub struct Process {
    pub pid: Pid,
    /// With the id, this tells it from every other process.
    pub started: u64,
    /// Live threads; none for a process that has ended and awaits its parent.
    pub threads: usize,
    pub runnable: bool,
    pub cpu: Duration,
    /// That of the children it has waited for.
    pub children_cpu: Duration,
    pub resident: Size,
    /// The folder of a live thread. The main thread's is empty if it ended first.
    pub folder: PathBuf,
}

impl Process {
    /// The ids that it takes up; one that has ended still holds its own.
    pub fn slots(&self) -> usize {
        self.threads.max(1)
    }

    /// Its resident memory, with each shared page divided among its users.
    pub fn share(&self) -> Size {
        match read(&self.folder.join("smaps_rollup")) {
            Some(rollup) => kib_field(&rollup, "Pss:").unwrap_or_default(),
            // Either it has ended, or it forbids a close look.
            None => self.status("VmRSS:"),
        }
    }

    pub fn stack(&self) -> Size {
        self.status("VmStk:")
    }

    fn status(&self, field: &str) -> Size {
        let status = read(&self.folder.join("status")).unwrap_or_default();
        kib_field(&status, field).unwrap_or_default()
    }

    fn read(pid: Pid, tasks: &[PathBuf]) -> Option<Self> {
        let mut process = Self {
            pid,
            started: 0,
            threads: 0,
            runnable: false,
            cpu: sys::cpu_time(pid)?,
            children_cpu: Duration::ZERO,
            resident: Size(0),
            folder: PathBuf::new(),
        };
        for (position, task) in tasks.iter().enumerate() {
            let stat = read(&task.join("stat")).unwrap_or_default();
            // The name, in brackets, may hold anything. The state after it is field 3.
            let Some((_, rest)) = stat.rsplit_once(") ") else {
                continue;
            };
            let fields: Vec<&str> = rest.split(' ').collect();
            let number = |field: usize| {
                fields
                    .get(field - 3)
                    .and_then(|text| text.parse().ok())
                    .unwrap_or(0u64)
            };
            if position == 0 {
                process.started = number(22);
                let ticks = number(16) + number(17);
                process.children_cpu =
                    Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
            }
            if !matches!(fields[0], "Z" | "X") {
                process.threads += 1;
                process.runnable |= fields[0] == "R";
                process.resident = process.resident.max(Size(number(24) * page_size() as u64));
                process.folder.clone_from(task);
            }
        }
        Some(process)
    }
}

/// The descendants, parents first. It stops early once past `most_threads`.
pub fn descendants(most_threads: usize) -> Vec<Process> {
    let mut processes: Vec<Process> = Vec::new();
    let mut threads = 0;
    let mut pending = children(Path::new("/proc/thread-self"));
    while threads <= most_threads
        && let Some(pid) = pending.pop()
    {
        let tasks = tasks(pid);
        // Reading a parent before its children never counts a child's time twice.
        if let Some(process) = Process::read(pid, &tasks) {
            threads += process.slots();
            processes.push(process);
        }
        pending.extend(tasks.iter().flat_map(|task| children(task)));
    }
    processes
}

/// Calls `action` on each descendant, after noting its children.
pub fn each_descendant(action: impl Fn(Pid)) {
    let mut pending = children(Path::new("/proc/thread-self"));
    while let Some(pid) = pending.pop() {
        pending.extend(tasks(pid).iter().flat_map(|task| children(task)));
        action(pid);
    }
}

pub fn tasks(pid: Pid) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero()));
    entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

fn children(task: &Path) -> Vec<Pid> {
    let list = read(&task.join("children")).unwrap_or_default();
    list.split_whitespace()
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        .collect()
}

/// A process chooses its own name, which need not be UTF-8.
fn read(path: &Path) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    File::open(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
