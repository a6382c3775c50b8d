//! The cores, memory and limits of this machine.

use std::num::NonZeroUsize;
use std::path::Path;
use std::{fs, thread};

#[cfg(unix)]
use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};

use crate::model::Size;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// One job for each core, or fewer if there is not `memory_limit` of free memory for each.
pub fn jobs_that_fit(memory_limit: Size) -> usize {
    let by_memory = available_memory().map_or(u64::MAX, |free| free.0 / memory_limit.0.max(1));
    by_memory.clamp(1, cores() as u64) as usize
}

/// Memory that is free or can be freed, within the container's limit. Known on Linux only.
pub fn available_memory() -> Option<Size> {
    let free = kib_field(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/"));
    let mount = Path::new("/sys/fs/cgroup");
    let caps = Path::new(own.unwrap_or_default())
        .ancestors()
        .map(|group| mount.join(group).join("memory.max"))
        .chain([mount.join("memory/memory.limit_in_bytes")])
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
    caps.map(Size).chain([free]).min()
}

/// The value of a line such as `MemAvailable:  1024 kB`.
pub(super) fn kib_field(text: &str, name: &str) -> Option<Size> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    let kib: u64 = value.split_whitespace().next()?.parse().ok()?;
    Some(Size(kib << 10))
}

/// The hard limit on a program's stack, if the process that started the grader has set one.
pub fn stack_ceiling() -> Option<Size> {
    #[cfg(unix)]
    return getrlimit(Resource::Stack).maximum.map(Size);
    #[cfg(not(unix))]
    None
}

/// Lets the programs that the grader starts outside a runner have a stack of `size`, if it may.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn allow_stack(size: Size) {
    #[cfg(unix)]
    {
        let limit = getrlimit(Resource::Stack);
        let current = Some(size.0.min(limit.maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(Resource::Stack, Rlimit { current, ..limit });
    }
}

/// Raises the limit on open files. Each worker holds about a dozen, and the default limit is low.
#[cfg(unix)]
pub(super) fn allow_more_open_files() {
    const WANTED_FILES: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(WANTED_FILES).min(WANTED_FILES);
    let current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

/// Whether the grader can read `file` only because it runs as root. Solutions have no such privileges.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn needs_root_to_read(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    #[cfg(unix)]
    return file.mode() & 0o004 == 0 && file.uid() != geteuid().as_raw();
    #[cfg(not(unix))]
    false
}
