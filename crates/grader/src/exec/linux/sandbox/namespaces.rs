//! Namespaces: a solution sees no other process and no network, and dies with
//! its supervisor, which is process 1 there.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io, process};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind, mount_change};
use rustix::process::{Resource, Signal, getegid, geteuid};
use rustix::thread::UnshareFlags;

use crate::exec::MAX_PROCESSES;
use crate::exec::linux::rlimit::limit;
use crate::exec::sys::{self, SingleThreaded};
use crate::model::text;

/// Returns in a child of the caller; the caller itself waits for it and exits.
pub fn enter(alone: SingleThreaded) -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let all = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWNS;
    step("create them", || alone.unshare(all))?;
    step("map the user", || {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
    })?;
    if let Some(inner) = alone.fork()? {
        let _ = sys::reap(inner);
        process::exit(0);
    }
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    step("mount /proc", || {
        mount_change(
            "/",
            MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
        )?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        Ok(mount("proc", "/proc", "proc", flags, None)?)
    })?;
    brake_forks()
}

/// Landlock does not keep a program from asking for the size of a file. An empty mount over it does.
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

/// Keeps a fork bomb small until the supervisor next counts. Root is exempt.
fn brake_forks() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect();
    // Before this, the limit counts all of the user's processes, not the namespace's.
    if version < vec![5, 14] {
        return Ok(());
    }
    limit(Resource::Nproc, 4 * MAX_PROCESSES as u64)
}

fn step(what: &str, action: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    action().map_err(|cause| io::Error::other(format!("cannot {what}: {}", text::reason(&cause))))
}
