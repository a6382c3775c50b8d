//! Running a command that has to succeed.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::Result;

/// Runs `command`, and returns the wall-clock time from its start to its exit.
pub fn run(command: &mut Command) -> Result<Duration> {
    run_to(0, command)
}

/// Like `run`, for a command that has to exit with `code`.
pub fn run_to(code: i32, command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let status = command.status();
    let elapsed = start.elapsed();
    match status {
        Ok(status) if status.code() == Some(code) => Ok(elapsed),
        Ok(status) => Err(format!("{command:?} failed: {status}").into()),
        Err(error) => Err(format!("cannot run {command:?}: {error}").into()),
    }
}
