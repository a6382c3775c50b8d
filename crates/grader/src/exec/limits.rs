//! The limits that are the same for every run: on processes, and on how far a program may overrun its time.

use std::time::Duration;

use crate::model::Time;

/// The limit on processes and threads at one time. It leaves room for the threads of the JVM.
pub const MAX_PROCESSES: usize = 128;

/// How often a running program is measured.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// A program may use this many times its CPU limit before it is stopped.
pub const CUTOFF_FACTOR: f64 = 1.25;

/// The CPU time at which a program is stopped. It lies past the limit, so that a near miss, which
/// load could explain, can be told from a clear one.
pub fn cpu_cutoff(limit: Time) -> Time {
    Time(limit.0.mul_f64(CUTOFF_FACTOR) + Duration::from_millis(20))
}
