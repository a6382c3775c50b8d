//! How a program ended and what it used, before any verdict is given.

use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use crate::model::{Limits, Program, Time, Usage};

/// The part of an `Outcome` that comes from watching the process, and not from reading its streams.
#[derive(Serialize, Deserialize)]
pub(super) struct Measurement {
    pub ending: Ending,
    pub usage: Usage,
    pub waited: Option<Time>,
}

#[derive(Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// How long the program was ready to run but was kept waiting, if that is known.
    pub waited: Option<Time>,
    /// The start of the program's stderr.
    pub stderr_start: Vec<u8>,
    /// The end of the program's stderr. It overlaps the start if stderr is short.
    pub stderr: Vec<u8>,
    /// The length of the whole of stderr, in bytes.
    pub stderr_length: u64,
}

impl Outcome {
    /// Applies `Program::shorten_paths` to stderr.
    pub fn shorten_paths(&mut self, program: &Program) {
        program.shorten_paths(&mut self.stderr_start);
        program.shorten_paths(&mut self.stderr);
    }

    /// Whether this program was busy for long enough to matter to one that waited for it under `limits`.
    pub fn may_have_held_up(&self, limits: &Limits) -> bool {
        let busy = self
            .usage
            .cpu
            .map(|cpu| cpu.0 + self.waited.unwrap_or_default().0);
        busy.is_none_or(|busy| busy > limits.wall.0 / 10)
    }

    /// The start and the end of stderr, as one text.
    pub fn stderr_text(&self) -> String {
        let [start, end] =
            [&self.stderr_start, &self.stderr].map(|part| String::from_utf8_lossy(part));
        if start == end {
            end.into_owned()
        } else {
            format!("{start}\n{end}")
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// The runner stopped the program, or would have if it had not ended first.
    Stopped(StopReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    Wall,
    Memory,
    /// The memory limit, with most of the memory in the stack.
    Stack,
    Output,
    /// The output limit, reached by writing to files.
    Files,
    Processes,
    Cancelled,
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signalled(signal);
        }
        Self::Exited(status.code().unwrap_or(-1))
    }
}
