//! Namespaces: a solution sees no other process and no network. It also dies with its supervisor,
//! which is process 1 in the namespace.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io, process};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::process::{Resource, Signal, getegid, geteuid};
use rustix::thread::UnshareFlags;

use crate::exec::MAX_PROCESSES;
use crate::exec::sys::{self, SingleThreaded};
use crate::exec::unix::rlimit::set_limit;
use crate::model::text;

/// Enters new namespaces. This returns in a child process, while the caller waits for that child
/// and then exits.
pub fn enter(single_threaded: SingleThreaded) -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let all = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWNS;
    step("create them", || single_threaded.unshare(all))?;
    step("map the user", || {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
    })?;
    if let Some(inner) = single_threaded.fork()? {
        let _ = sys::reap(inner);
        process::exit(0);
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    step("mount /proc", || {
        let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
        mount_change("/", private)?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        Ok(mount("proc", "/proc", "proc", flags, None)?)
    })?;
    limit_processes()
}

/// Mounts something empty over each path. Landlock alone would let a program ask for a file's size.
pub fn cover(paths: &[OsString]) -> io::Result<()> {
    step("hide the test data", || {
        for path in paths.iter().map(Path::new) {
            if path.is_dir() {
                mount("none", path, "tmpfs", MountFlags::RDONLY, c"mode=0")?;
            } else if path.exists() {
                mount_bind("/dev/null", path)?;
            }
        }
        Ok(())
    })
}

/// Keeps a fork bomb small until the supervisor next counts processes. The limit does not apply to
/// root.
fn limit_processes() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let numbers = release
        .split('.')
        .map_while(|part| part.parse::<u32>().ok());
    // Before Linux 5.14, the limit counts all of the user's processes, not just those in the
    // namespace.
    if numbers.lt([5, 14]) {
        return Ok(());
    }
    set_limit(Resource::Nproc, 4 * MAX_PROCESSES as u64)
}

fn step(what: &str, action: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    action().map_err(|cause| text::io_error(&format!("cannot {what}"), &cause))
}
