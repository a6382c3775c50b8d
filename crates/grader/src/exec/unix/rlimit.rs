//! The kernel's own limits on a process.

use std::io;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::exec::{Purpose, cpu_cutoff};
use crate::model::{Limits, Size};

/// The stack may grow past the memory limit, so that deep recursion ends as MLE.
const STACK_HEADROOM: Size = Size::mib(64);
/// Each thread reserves a stack as large as the limit, and the system may refuse a larger one.
const MAX_STACK: Size = Size::mib(4096);
const COMPILER_STACK: Size = Size::mib(256);

/// The kernel's limits for a run that has `limits`.
pub fn of_run(limits: Limits, purpose: Purpose) -> [(Resource, u64); 4] {
    // This takes effect only if nothing else stops the program.
    let cpu = cpu_cutoff(limits.cpu).0 + Duration::from_secs(3);
    let max_stack = match purpose {
        Purpose::Judging => MAX_STACK,
        Purpose::Building => COMPILER_STACK,
    };
    let stack = limits.memory.0 + STACK_HEADROOM.0;
    [
        (Resource::Core, 0),
        (Resource::Cpu, cpu.as_secs()),
        // With one byte more than is allowed, a file that was cut off here is seen to be too large.
        (Resource::Fsize, limits.output.0 + 1),
        (Resource::Stack, stack.min(max_stack.0)),
    ]
}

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

/// Has the limits of a run only while `start` starts a child, which inherits them. A limit that the
/// system refuses stays as it was.
pub fn lend<T>(limits: Limits, purpose: Purpose, start: impl FnOnce() -> T) -> T {
    let before = of_run(limits, purpose).map(|(resource, wanted)| {
        let limit = getrlimit(resource);
        let current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(resource, Rlimit { current, ..limit });
        (resource, limit)
    });
    let started = start();
    for (resource, limit) in before {
        let _ = setrlimit(resource, limit);
    }
    started
}
