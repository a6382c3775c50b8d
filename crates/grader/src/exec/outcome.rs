//! What happened to a program, in the system's terms.

use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Program, Time, Usage};

/// Processes and threads at one time; it leaves room for the JVM's.
pub const MAX_PROCESSES: usize = 128;

/// The CPU time at which a program is stopped. It is past the limit, so that a
/// near miss, which load could explain, can be told from a clear one.
pub fn cpu_cutoff(limit: Time) -> Time {
    Time(limit.0 * 5 / 4 + Duration::from_millis(20))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    /// How long it was ready to run but kept waiting, if that is known.
    pub waited: Option<Time>,
    /// The start of its stderr, and the end. They overlap if it is short.
    pub stderr_start: Vec<u8>,
    pub stderr: Vec<u8>,
    /// In bytes, with the part between those two.
    pub stderr_length: u64,
}

impl Outcome {
    /// Has its stderr name the sources of `program` as the user does, and not by their copies.
    pub fn shorten_paths(&mut self, program: &Program) {
        let Some(folder) = &program.source_folder else {
            return;
        };
        let folder = folder.join("");
        let folder = folder.as_os_str().as_encoded_bytes();
        for text in [&mut self.stderr_start, &mut self.stderr] {
            while let Some(at) = memchr::memmem::rfind(text, folder) {
                text.drain(at..at + folder.len());
            }
        }
    }

    /// All that is kept of its stderr.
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
    /// The runner ended it, or would have.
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
    /// The output limit, in files.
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
