//! The Linux runner.
//!
//! A child's peak memory starts at its parent's, and forking a large parent is slow. So each worker
//! thread has a supervisor, which is this same program started again, small and single-threaded.
//! The supervisor enters the namespaces once, and then starts, monitors and cleans up after one
//! solution after another. The worker reads the output.
//!
//! When the socket between the two closes, the supervisor kills the solution and removes its
//! folder. So nothing is left behind, however the grader ends.

mod child;
mod footprint;
mod meter;
mod monitor;
mod pipe;
mod pool;
mod procfs;
mod protocol;
mod sandbox;
mod stdio_wait;
mod supervisor;
mod worker;

pub use self::pool::Pool;
pub use supervisor::supervise_if_asked;
