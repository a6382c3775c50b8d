//! The fresh folder that a solution runs in, and the command that starts it there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::model::text;

#[cfg(unix)]
pub const SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A private folder, removed with all that is in it when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("grader-").tempdir().map_err(|cause| {
            let place = std::env::temp_dir();
            let reason = text::reason(&cause);
            io::Error::other(format!(
                "cannot make a folder in {}: {reason}",
                place.display()
            ))
        })?;
        Ok(Self(folder.keep()))
    }

    /// Takes charge of a folder that exists.
    #[cfg(target_os = "linux")]
    pub fn adopt(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Starts `program` here, with none of the user's environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_clear();
        #[cfg(unix)]
        command
            .envs([("PATH", SEARCH_PATH), ("LANG", "C.UTF-8")])
            // Solutions need not free their memory, and the leak checker needs ptrace.
            .env("ASAN_OPTIONS", "detect_leaks=0")
            .envs([("HOME", &self.0), ("TMPDIR", &self.0)]);
        // Windows finds its own libraries through these.
        #[cfg(not(unix))]
        command
            .envs(
                ["PATH", "SystemRoot"]
                    .into_iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            )
            .envs([("TEMP", &self.0), ("TMP", &self.0)]);
        command
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Nearly always it is empty. If it cannot go, there is nobody to tell.
        if fs::remove_dir(&self.0).is_err() {
            let _ = remove_tree(&self.0);
        }
    }
}

/// Unlike `remove_dir_all`, this copes with locked folders, and with any depth:
/// each inner folder is moved up to the top before it is emptied.
fn remove_tree(top: &Path) -> io::Result<()> {
    if !top.symlink_metadata()?.is_dir() {
        return fs::remove_file(top);
    }
    unlock(top);
    let mut pending = Vec::new();
    let mut free_names = (0u64..)
        .map(|number| top.join(number.to_string()))
        .filter(|path| path.symlink_metadata().is_err());
    let mut folder = top.to_owned();
    loop {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            unlock(&path);
            if folder != top
                && let Some(shallow) = free_names.next()
            {
                fs::rename(&path, &shallow)?;
                path = shallow;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(&folder)?;
        }
        match pending.pop() {
            Some(next) => folder = next,
            None => return fs::remove_dir(top),
        }
    }
}

/// A supervisor in namespaces may not change modes, but needs none changed.
#[cfg(unix)]
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

#[cfg(not(unix))]
fn unlock(_folder: &Path) {}

/// Why a program did not start, for the user.
pub fn start_error(program: &Path, cause: &io::Error) -> io::Error {
    let hint = match cause.kind() {
        io::ErrorKind::NotFound if program.exists() => {
            "; its #! line names a missing interpreter, or ends in CRLF"
        }
        io::ErrorKind::PermissionDenied => {
            "; in the sandbox even root cannot enter another user's private folder, nor a #! line name a program of the project"
        }
        _ => "",
    };
    let name = text::name(program.file_name().unwrap_or_default());
    io::Error::other(format!(
        "cannot start {name}: {}{hint}",
        text::reason(cause)
    ))
}
