//! The kernel's own limits on a process.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Sets a limit for good: to `wanted`, or as near as we are allowed.
pub fn limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let allowed = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(
        resource,
        Rlimit {
            current: allowed,
            maximum: allowed,
        },
    )?)
}
