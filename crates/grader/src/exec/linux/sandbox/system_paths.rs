//! The system paths that a solution may read: those that its runtime needs, without the user's
//! files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::exec::folders::entries;
use crate::exec::{Purpose, RealPath, SEARCH_PATH};
use crate::model::{is_space, text};

/// Programs, libraries and their data. `/usr` is not listed whole, because containers keep the
/// user's work in `/usr/src`.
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

/// The further paths that compilers and linkers read.
const HEADERS: &[&str] = &[
    "/usr/include",
    "/usr/local/include",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

/// Runtimes keep their settings in `/etc`, under names that start with one of these.
const RUNTIME_SETTINGS: &[&str] = &["java", "perl", "pypy", "python"];

/// The real paths that every program may read, each with everything under it.
pub fn system(purpose: Purpose, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let settings = entries(Path::new("/etc")).filter(|path| {
        let name = text::file_name(path);
        RUNTIME_SETTINGS.iter().any(|start| name.starts_with(start))
    });
    let headers = match purpose {
        Purpose::Building => HEADERS,
        Purpose::Judging => &[],
    };
    let paths = SYSTEM.iter().chain(headers).map(PathBuf::from);
    without(paths.chain(settings), hidden)
}

/// The paths that a script needs if its interpreter is installed as `<prefix>/bin/<name>`: the
/// interpreter, `<prefix>/lib` and `<prefix>/pyvenv.cfg`.
pub fn runtime_of(program: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let Some(named) = interpreter(program) else {
        return Vec::new();
    };
    // In a virtual environment the interpreter is a link, and both the link and its target are
    // needed.
    let ends = [named.real_path().ok(), Some(named)];
    // A #! line must not be a way to run another solution of the project.
    let in_project = |path: &PathBuf| {
        path.real_path()
            .is_ok_and(|real| hidden.iter().any(|outer| real.starts_with(outer)))
    };
    let mut parts = Vec::new();
    for interpreter in ends.into_iter().flatten() {
        if let Some(bin) = interpreter.parent().filter(|bin| bin.ends_with("bin")) {
            parts.extend(["lib", "pyvenv.cfg"].map(|name| bin.with_file_name(name)));
            parts.push(interpreter);
        }
    }
    without(parts.into_iter().filter(|path| !in_project(path)), hidden)
}

/// The program that a script's `#!` line names, directly or through `env`.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    let file = File::open(script).ok()?;
    file.take(256).read_to_end(&mut head).ok()?;
    let mut lines = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n');
    let line = lines.next()?;
    let mut words = line
        .split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty() && !word.starts_with(b"-"))
        .map(|word| Path::new(OsStr::from_bytes(word)));
    let first = words.next()?;
    if !first.ends_with("env") {
        return Some(first.to_owned());
    }
    let name = words.next()?;
    let mut candidates = std::env::split_paths(SEARCH_PATH).map(|folder| folder.join(name));
    candidates.find(|path| path.is_file())
}

/// The real paths of `paths`, without the `hidden` paths inside them. Landlock rules can only
/// allow, so a folder that holds a hidden path is replaced by its other entries, level by level.
fn without(paths: impl IntoIterator<Item = PathBuf>, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let real = |path: PathBuf| path.real_path().ok();
    let mut pending = Vec::from_iter(paths.into_iter().filter_map(real));
    pending.sort();
    pending.dedup();
    let mut readable = Vec::new();
    while let Some(path) = pending.pop() {
        let is_inside = |inner: &PathBuf| inner.starts_with(&path) && *inner != path;
        if hidden.iter().any(is_inside) {
            // A link needs no rule of its own, and a rule for it could expose a hidden target.
            let is_safe = |entry: &PathBuf| !entry.is_symlink() && !hidden.contains(entry);
            pending.extend(entries(&path).filter(is_safe));
        } else {
            readable.push(path);
        }
    }
    readable
}
