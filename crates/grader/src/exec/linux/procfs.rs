//! Reads this process's descendants from `/proc`. Any of them may vanish at any time.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::exec::folders::entries;
use crate::exec::machine::kib_field;
use crate::exec::sys;
use crate::model::Size;

pub struct Process {
    pub pid: Pid,
    /// The start time. Together with the id, it identifies the process.
    pub started: u64,
    /// The number of live threads. It is 0 for a process that has ended but is not yet reaped.
    pub threads: usize,
    pub runnable: bool,
    pub cpu: Duration,
    /// The CPU time of the children that the process has waited for.
    pub children_cpu: Duration,
    pub resident: Size,
    /// The `/proc` folder of a live thread. The main thread's folder is empty if that thread ended
    /// first.
    pub folder: PathBuf,
}

impl Process {
    /// How many process ids this takes up. A process that has ended still holds its own id.
    pub fn slots(&self) -> usize {
        self.threads.max(1)
    }

    /// The resident memory, with each shared page divided among the processes that use it.
    pub fn proportional_memory(&self) -> Size {
        match read(&self.folder.join("smaps_rollup")) {
            Some(rollup) => kib_field(&rollup, "Pss:").unwrap_or_default(),
            // The process has ended, or it does not allow that file to be read.
            None => self.status("VmRSS:"),
        }
    }

    /// The links to the files that it has open.
    pub fn open_files(&self) -> impl Iterator<Item = PathBuf> {
        let folder = (self.threads > 0).then(|| self.folder.join("fd"));
        folder.into_iter().flat_map(|folder| entries(&folder))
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
            // The name is in brackets, and may contain anything. The state after it is field 3.
            let Some((_, rest)) = stat.rsplit_once(") ") else {
                continue;
            };
            let fields: Vec<&str> = rest.split(' ').collect();
            let parse = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
            let number = |field| parse(field).unwrap_or(0);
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

/// This process's descendants, parents first. The list stops once it has over `max_threads`
/// threads.
pub fn descendants(max_threads: usize) -> Vec<Process> {
    let mut processes: Vec<Process> = Vec::new();
    let mut threads = 0;
    let mut pending = children(Path::new("/proc/thread-self"));
    while threads <= max_threads
        && let Some(pid) = pending.pop()
    {
        let tasks = tasks(pid);
        // A parent is read before its children, so that no child's time is counted twice.
        if let Some(process) = Process::read(pid, &tasks) {
            threads += process.slots();
            processes.push(process);
        }
        pending.extend(tasks.iter().flat_map(|task| children(task)));
    }
    processes
}

/// Calls `action` on each descendant. Its children are listed first, in case `action` kills it.
pub fn each_descendant(action: impl Fn(Pid)) {
    let mut pending = children(Path::new("/proc/thread-self"));
    while let Some(pid) = pending.pop() {
        pending.extend(tasks(pid).iter().flat_map(|task| children(task)));
        action(pid);
    }
}

/// The `/proc` folders of a process's threads.
pub fn tasks(pid: Pid) -> Vec<PathBuf> {
    entries(format!("/proc/{}/task", pid.as_raw_nonzero()).as_ref()).collect()
}

fn children(task: &Path) -> Vec<Pid> {
    let list = read(&task.join("children")).unwrap_or_default();
    let parse = |pid: &str| Pid::from_raw(pid.parse().ok()?);
    list.split_whitespace().filter_map(parse).collect()
}

/// Reads a file of `/proc`. It may hold a process's name, which need not be UTF-8.
fn read(path: &Path) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    File::open(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
