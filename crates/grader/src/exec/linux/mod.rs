//! The Linux runner.
//!
//! A child's peak memory starts at its parent's, and forking a large parent is
//! slow. So each worker has a supervisor: this same program, started again,
//! small and single-threaded. It pays for the namespaces once, and then starts,
//! watches and sweeps one solution after another. The worker reads the output.
//!
//! The socket between the two is also a lifeline. When it closes, however the
//! grader ended, the supervisor ends the solution and removes its folder.

mod child;
mod files;
mod footprint;
mod meter;
mod pipe;
mod pool;
mod procfs;
mod rlimit;
mod sandbox;
mod supervisor;
mod waits;
mod watch;
mod wire;
mod worker;

pub use self::pool::Pool;
pub use supervisor::supervise_if_asked;
