//! The kernel's own limits on a process.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Sets a limit to `wanted`, or to the hard limit if that is lower.
pub fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let ceiling = getrlimit(resource).maximum;
    let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
    // Solutions often raise their own stack limit. That is harmless, as the memory limit still
    // applies.
    let maximum = if resource == Resource::Stack {
        ceiling
    } else {
        current
    };
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
