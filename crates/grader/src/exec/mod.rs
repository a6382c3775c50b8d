//! Starts, limits, confines and measures processes. This layer knows nothing about verdicts.

mod capture;
pub mod fifo;
pub mod folders;
mod hidden_paths;
pub mod interrupt;
mod invocation;
mod launcher;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
pub mod live;
pub mod machine;
pub mod memory_file;
mod outcome;
pub mod packet_pipe;
pub mod pipe_poll;
mod portable;
mod real_path;
mod runner;
mod scratch;
#[cfg(unix)]
#[allow(unsafe_code)]
mod sys;
pub mod trusted;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::capture::PrefixBuffer;
pub use self::hidden_paths::HiddenPaths;
#[cfg(unix)]
pub use self::invocation::SEARCH_PATH;
pub use self::launcher::Launcher;
use self::limits::SAMPLE_INTERVAL;
pub use self::limits::{CUTOFF_FACTOR, MAX_PROCESSES, cpu_cutoff};
pub use self::outcome::{Ending, Outcome, StopReason};
pub use self::real_path::RealPath;
pub use self::runner::{Purpose, Run, Runner, Stderr, Stdout};
pub use self::scratch::Scratch;

/// `main` calls this first. It never returns in a supervisor or a monitor, each of which is this same
/// program started by a worker.
pub fn init() {
    #[cfg(target_os = "linux")]
    linux::supervise_if_asked();
    #[cfg(unix)]
    {
        unix::monitor_if_asked();
        sys::reset_child_signal();
        machine::allow_more_open_files();
    }
    #[cfg(windows)]
    windows::hide_error_dialogs();
}
