//! Tells whether a program is blocked on its stdin, its stdout or a FIFO, and can do nothing else.

use std::fs::{self, Metadata};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

use libc::c_long;

use super::procfs::{self, Process};

const TRANSFERS: &[c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
];
const SLEEPS: &[c_long] = &[libc::SYS_nanosleep, libc::SYS_clock_nanosleep];
const EVENT_LOOPS: &[c_long] = &[
    libc::SYS_epoll_pwait,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

/// A program's stdin and stdout, by device and inode.
pub struct StdioFiles([(u64, u64); 2]);

impl StdioFiles {
    pub fn new(stdin: &Metadata, stdout: &Metadata) -> Self {
        Self([stdin, stdout].map(|file| (file.dev(), file.ino())))
    }

    /// Whether some thread waits for one of those or a FIFO, and no thread is running or in a timed sleep.
    /// It is false on a system that does not show which system call a thread is in.
    pub fn are_blocking(&self, processes: &[Process]) -> bool {
        if processes.iter().any(|process| process.runnable) {
            return false;
        }
        let mut waits = false;
        for process in processes.iter().filter(|process| process.threads > 0) {
            for (position, task) in procfs::tasks(process.pid).iter().enumerate() {
                let Some((call, arguments)) = current_call(task) else {
                    return false;
                };
                if SLEEPS.contains(&call) {
                    return false;
                }
                let no_timeout = arguments[3] as i32 == -1;
                waits |= TRANSFERS.contains(&call) && self.includes(task, arguments[0])
                    || EVENT_LOOPS.contains(&call) && no_timeout && position == 0;
            }
        }
        waits
    }

    fn includes(&self, task: &Path, descriptor: u64) -> bool {
        let link = task.join(format!("fd/{}", descriptor as i32));
        // The link of a pipe that has no name reads as `pipe:[7]`.
        let is_named = || fs::read_link(&link).is_ok_and(|path| path.is_absolute());
        fs::metadata(&link).is_ok_and(|file| {
            self.0.contains(&(file.dev(), file.ino())) || file.file_type().is_fifo() && is_named()
        })
    }
}

/// The number and the first four arguments of the system call in which a thread is blocked.
fn current_call(task: &Path) -> Option<(c_long, [u64; 4])> {
    let line = fs::read_to_string(task.join("syscall")).ok()?;
    let mut words = line.split_whitespace();
    let call = words.next()?.parse().ok()?;
    let mut argument = || u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok();
    Some((call, [argument()?, argument()?, argument()?, argument()?]))
}
