//! Runs a trusted program, such as Cargo, outside the sandbox.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::{Ending, StopReason, interrupt};

/// No more than this is read back from each of stdout and stderr.
const MAX_OUTPUT: u64 = 64 << 20;

pub struct Output {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, limit: Duration) -> io::Result<Output> {
    // Unlike pipes, files need no thread to drain them, and a leftover child cannot make us wait.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?);
    command.stderr(stderr.try_clone()?);
    let cancelled = || interrupt::received().map(|_| StopReason::Cancelled);
    let ending = run_in_group(command, limit, cancelled)?;
    Ok(Output {
        ending,
        stdout: read_back(stdout)?,
        stderr: read_back(stderr)?,
    })
}

/// Runs a program that a person works with, such as a debugger. It has no deadline, and Ctrl-C is
/// left to it.
pub fn run_in_foreground(command: &mut Command) -> io::Result<Ending> {
    interrupt::check()?;
    interrupt::ignore_ctrl_c();
    let mut child = command.spawn()?;
    loop {
        if let Some(status) = child.wait_timeout(interrupt::POLL_INTERVAL)? {
            return Ok(status.into());
        }
        if interrupt::received().is_some() {
            interrupt::forward_to(&mut child);
        }
    }
}

/// Starts a program in a process group of its own.
#[cfg(unix)]
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

#[cfg(unix)]
fn run_in_group(
    command: &mut Command,
    limit: Duration,
    stop: impl Fn() -> Option<StopReason>,
) -> io::Result<Ending> {
    use rustix::process::{Pid, Signal, kill_process_group};
    wait(&mut spawn_group(command)?, limit, stop, |leader| {
        // This fails only if the group is already empty.
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    })
}

#[cfg(windows)]
fn run_in_group(
    command: &mut Command,
    limit: Duration,
    stop: impl Fn() -> Option<StopReason>,
) -> io::Result<Ending> {
    let job = super::windows::Job::new()?;
    let mut child = super::windows::spawn_in(&job, command)?;
    wait(&mut child, limit, stop, |_| drop(job.terminate()))
}

/// Waits until `child` ends. It is killed with its group if `limit` runs out or `stop` returns a reason.
fn wait(
    child: &mut Child,
    limit: Duration,
    stop: impl Fn() -> Option<StopReason>,
    kill_group: impl FnOnce(&Child),
) -> io::Result<Ending> {
    let start = Instant::now();
    loop {
        let left = limit.saturating_sub(start.elapsed());
        // wait-timeout counts in whole milliseconds.
        let slice = left.clamp(Duration::from_millis(1), interrupt::POLL_INTERVAL);
        if let Some(status) = child.wait_timeout(slice)? {
            return Ok(status.into());
        }
        if let Some(reason) = stop().or(left.is_zero().then_some(StopReason::Wall)) {
            kill_group(child);
            child.kill()?;
            child.wait()?;
            return Ok(Ending::Stopped(reason));
        }
    }
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
