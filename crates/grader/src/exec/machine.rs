//! What this machine has room for.

use std::num::NonZeroUsize;
use std::path::Path;
use std::{fs, thread};

use crate::model::Size;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// As many jobs as there are cores, if each can take `memory_limit`.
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

/// The ceiling on a program's stack, if whoever started us has set one.
pub fn stack_ceiling() -> Option<Size> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::Stack)
        .maximum
        .map(Size);
    #[cfg(not(unix))]
    None
}

/// Each worker holds a dozen files, and the usual limit is low.
#[cfg(unix)]
pub(super) fn allow_more_open_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    const ENOUGH: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(ENOUGH).min(ENOUGH);
    let current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

/// Whether we may read `file` only by root's privileges, which solutions lack.
pub fn needs_root_to_read(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        file.mode() & 0o004 == 0 && file.uid() != rustix::process::geteuid().as_raw()
    }
    #[cfg(not(unix))]
    {
        let _ = file;
        false
    }
}
