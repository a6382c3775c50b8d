//! Starts, limits, confines and measures processes. Knows nothing of verdicts.

pub mod interrupt;
mod invocation;
pub mod machine;
#[cfg(target_os = "linux")]
mod native;
mod outcome;
mod portable;
mod private;
pub mod readiness;
mod runner;
mod scratch;
mod streams;
#[cfg(unix)]
#[allow(unsafe_code)]
mod sys;
pub mod tool;

#[cfg(unix)]
pub use invocation::SEARCH_PATH;
pub use outcome::{Cause, Ending, MOST_PROCESSES, Outcome, cpu_cutoff};
pub use private::Private;
pub use runner::{Launcher, Purpose, Run, Runner, Stdout};
pub use scratch::Scratch;
pub use streams::Head;

/// The first thing that `main` does. In a supervisor, which is this same
/// program started by a worker, it never returns.
pub fn init() {
    #[cfg(target_os = "linux")]
    native::supervise_if_asked();
    #[cfg(unix)]
    {
        sys::reset_child_signal();
        machine::allow_more_open_files();
    }
}
