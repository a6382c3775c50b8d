//! Which of the system's paths a solution may read: its runtime, less the user's files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::exec::{Purpose, SEARCH_PATH};
use crate::model::is_space;

/// Programs, libraries and their data. Not all of `/usr`: `/usr/src` is where
/// containers keep the user's work.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/share",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    // Node.js will not start if this exists and cannot be read.
    "/etc/ssl/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// What compilers and linkers read besides.
const HEADERS: &[&str] = &[
    "/usr/include",
    "/usr/local/include",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

/// The settings of runtimes, which lie in `/etc` under names that start so.
const RUNTIME_SETTINGS: &[&str] = &["java", "perl", "pypy", "python"];

/// Real paths, each readable with all that is under it.
pub fn system(purpose: Purpose, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let settings = entries(Path::new("/etc")).filter(|path| {
        let name = path.file_name().unwrap_or_default().as_bytes();
        RUNTIME_SETTINGS
            .iter()
            .any(|start| name.starts_with(start.as_bytes()))
    });
    let headers = HEADERS.iter().filter(|_| purpose == Purpose::Building);
    without(
        SYSTEM
            .iter()
            .chain(headers)
            .map(PathBuf::from)
            .chain(settings),
        hidden,
    )
}

/// What a script needs if its interpreter is installed in a folder of its own,
/// as `<prefix>/bin/<name>`: that program, and `<prefix>/lib`.
pub fn runtime_of(program: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let Some(named) = interpreter(program) else {
        return Vec::new();
    };
    // A virtual environment's interpreter is a link, and needs both ends.
    let ends = [named.canonicalize().ok(), Some(named)];
    // A #! line must not be a way to run another solution of the project.
    let in_project = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| hidden.iter().any(|secret| real.starts_with(secret)))
    };
    let parts = ends
        .into_iter()
        .flatten()
        .flat_map(|interpreter| match interpreter.parent() {
            Some(bin) if bin.ends_with("bin") => vec![
                bin.with_file_name("lib"),
                bin.with_file_name("pyvenv.cfg"),
                interpreter,
            ],
            _ => Vec::new(),
        });
    without(parts.filter(|path| !in_project(path)), hidden)
}

/// The program that a script's `#!` line names, also through `env`.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    File::open(script)
        .ok()?
        .take(256)
        .read_to_end(&mut head)
        .ok()?;
    let line = head
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b'\n')
        .next()?;
    let mut words = line
        .split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty() && !word.starts_with(b"-"))
        .map(|word| Path::new(OsStr::from_bytes(word)));
    let first = words.next()?;
    if !first.ends_with("env") {
        return Some(first.to_owned());
    }
    let name = words.next()?;
    let mut candidates = SEARCH_PATH
        .split(':')
        .map(|folder| Path::new(folder).join(name));
    candidates.find(|path| path.is_file())
}

/// Landlock can only allow. So a folder that holds something hidden is replaced
/// by its other entries, level by level.
fn without(paths: impl IntoIterator<Item = PathBuf>, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut pending: Vec<PathBuf> = paths
        .into_iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    pending.sort();
    pending.dedup();
    let mut readable = Vec::new();
    while let Some(path) = pending.pop() {
        if hidden
            .iter()
            .any(|secret| secret.starts_with(&path) && *secret != path)
        {
            // A link gives no access of itself, and could point at what is hidden.
            pending.extend(
                entries(&path).filter(|entry| !entry.is_symlink() && !hidden.contains(entry)),
            );
        } else {
            readable.push(path);
        }
    }
    readable
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}
