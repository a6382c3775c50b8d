//! Starts, limits, confines and measures processes. Knows nothing of verdicts.

mod hidden_paths;
pub mod interrupt;
mod invocation;
#[cfg(target_os = "linux")]
mod linux;
pub mod machine;
mod outcome;
mod portable;
pub mod readiness;
mod runner;
mod scratch;
mod streams;
#[cfg(unix)]
#[allow(unsafe_code)]
mod sys;
pub mod trusted;

pub use self::hidden_paths::HiddenPaths;
#[cfg(unix)]
pub use self::invocation::SEARCH_PATH;
pub use self::outcome::{Ending, MAX_PROCESSES, Outcome, StopReason, cpu_cutoff};
pub use self::runner::{Launcher, Purpose, Run, Runner, Stdout};
pub use self::scratch::Scratch;
pub use self::streams::PrefixBuffer;

/// The first thing that `main` does. In a supervisor, which is this same
/// program started by a worker, it never returns.
pub fn init() {
    #[cfg(target_os = "linux")]
    linux::supervise_if_asked();
    #[cfg(unix)]
    {
        sys::reset_child_signal();
        machine::allow_more_open_files();
    }
}
