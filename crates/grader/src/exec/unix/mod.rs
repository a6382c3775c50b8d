//! How the portable runner measures a program on macOS and other Unix systems.
//!
//! A child's peak memory starts at its parent's, and macOS lets only a main thread change the limit
//! on the stack. So each run has a monitor, which is this same program started again. The monitor
//! starts the solution, stops it at a limit, and ends its process group, also if the grader dies.
//!
//! Only `group.rs` goes beyond POSIX. The Linux runner shares `disk_usage.rs` and `rlimit.rs`.

pub(super) mod disk_usage;
mod group;
mod monitor;
pub(super) mod rlimit;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

pub use self::monitor::monitor_if_asked;
use self::monitor::{MONITOR_FLAG, Reply, Request};
use super::outcome::Measurement;
use super::portable::Launch;
use super::{Ending, StopReason, interrupt, trusted};
use crate::model::{Usage, text};

pub struct Running {
    /// The monitor. Its streams are the program's.
    pub child: Child,
    /// Holds the request, and later the reply.
    exchange: NamedTempFile,
}

impl Running {
    /// Our copies of the program's pipes are closed on return.
    pub fn start(launch: Launch, [stdin, stdout, stderr]: [Stdio; 3]) -> io::Result<Self> {
        let mut exchange = NamedTempFile::with_prefix("grader-")?;
        let grader = process::id();
        exchange.write_all(&serde_json::to_vec(&Request { launch, grader })?)?;
        let mut command = Command::new(own_program()?);
        command.arg(MONITOR_FLAG).arg(exchange.path()).env_clear();
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        // In its own process group it does not get Ctrl-C, and so survives to clean up.
        let child = trusted::spawn_group(&mut command)
            .map_err(|cause| text::io_error("cannot start a monitor", &cause))?;
        Ok(Self { child, exchange })
    }

    /// Waits until the program has ended. It is stopped once `is_cancelled` returns true.
    pub fn finish(mut self, is_cancelled: impl Fn() -> bool) -> io::Result<Measurement> {
        while self.child.wait_timeout(interrupt::POLL_INTERVAL)?.is_none() {
            if is_cancelled() {
                kill_process(Pid::from_child(&self.child), Signal::TERM)?;
            }
        }
        match serde_json::from_slice::<Reply>(&fs::read(self.exchange.path())?) {
            Ok(reply) => reply.map_err(io::Error::other),
            // The signal came before the monitor had started the program.
            Err(_) if is_cancelled() => Ok(Measurement {
                ending: Ending::Stopped(StopReason::Cancelled),
                usage: Usage::default(),
                waited: None,
            }),
            Err(_) => Err(io::Error::other("the solution's monitor was killed")),
        }
    }
}

/// Linux without `/proc` does not say where a program is, and names a rebuilt one wrongly.
fn own_program() -> io::Result<PathBuf> {
    let by_name = || which::which(env::args_os().next()?).ok();
    let path = env::current_exe().ok().filter(|path| path.is_file());
    path.or_else(by_name)
        .ok_or_else(|| io::Error::other("cannot find the grader's own program"))
}
