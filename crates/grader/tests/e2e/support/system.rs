//! What the tests do in a different way on each system.
//!
//! Everything here compiles everywhere. What a system cannot do panics there, so the tests that
//! need it must be marked as ignored.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Child, Command};
use std::{fs, io};

pub const RUNNERS: [&str; 1 + cfg!(target_os = "linux") as usize] = [
    #[cfg(target_os = "linux")]
    "native",
    "portable",
];

/// The shell that the grader's suggested commands are written for.
pub const SHELL: &str = if cfg!(windows) { "powershell" } else { "sh" };

/// A system call that a container or an older kernel may refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Landlock,
    Mount,
    Recvmsg,
    Seccomp,
    Unshare,
}

/// Runs `action` on a thread where `calls` fail. They also fail in every process that the thread
/// starts.
#[cfg(target_os = "linux")]
pub fn denying<T: Send>(calls: &[Call], action: impl FnOnce() -> T + Send) -> T {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let number = |call: &Call| match call {
        Call::Landlock => libc::SYS_landlock_create_ruleset,
        Call::Mount => libc::SYS_mount,
        Call::Recvmsg => libc::SYS_recvmsg,
        Call::Seccomp => libc::SYS_seccomp,
        Call::Unshare => libc::SYS_unshare,
    };
    let rules = calls.iter().map(|call| (number(call) as _, Vec::new()));
    let deny = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules.collect(), SeccompAction::Allow, deny, architecture);
    let program = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        let denied = scope.spawn(|| {
            seccompiler::apply_filter(&program).unwrap();
            action()
        });
        denied.join().unwrap()
    })
}

#[cfg(not(target_os = "linux"))]
pub fn denying<T>(calls: &[Call], action: impl FnOnce() -> T) -> T {
    assert_eq!(calls, [], "only Linux can deny system calls");
    action()
}

/// The folders of the system's own programs.
pub fn program_folders() -> Vec<PathBuf> {
    if cfg!(windows) {
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect()
    } else {
        vec!["/usr/bin".into(), "/bin".into()]
    }
}

pub trait Slashed {
    /// The path as a script or a setting must hold it, since a backslash is an escape there.
    fn slashed(&self) -> String;
}

impl Slashed for Path {
    fn slashed(&self) -> String {
        self.to_str().unwrap().replace(MAIN_SEPARATOR, "/")
    }
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(windows)]
    false
}

/// Sends a signal such as `INT`.
pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    let status = Command::new("/bin/sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

/// How many live processes were started from a program under `folder`.
pub fn processes_from(folder: &Path) -> usize {
    let commands: Vec<Vec<u8>> = if cfg!(target_os = "linux") {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let commands = processes.map(|process| fs::read(process.path().join("cmdline")));
        commands.flatten().collect()
    } else {
        let listed = Command::new("/bin/ps").arg("-Awwo").arg("args=").output();
        let listed = listed.unwrap().stdout;
        listed.split(|&byte| byte == b'\n').map(Vec::from).collect()
    };
    let folder = folder.as_os_str().as_encoded_bytes();
    let own = commands.iter().filter(|line| line.starts_with(folder));
    own.count()
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    Err(io::Error::other(format!(
        "only an administrator can link {} to {}",
        link.as_ref().display(),
        target.as_ref().display()
    )))
}

/// A file name of any bytes. Only Linux can store one that is not UTF-8.
pub fn file_name(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(windows)]
    str::from_utf8(bytes).unwrap().into()
}

/// Copies a program to `path`, whose folder must exist.
pub fn install(program: &Path, path: &Path) {
    if cfg!(windows) {
        fs::copy(program, path).unwrap();
    } else {
        // If one of our threads had the file open for writing while another thread forked, the file
        // could not be executed. So another process makes the copy.
        let mut install = Command::new("install");
        let status = install.arg("-m755").args([program, path]).status();
        assert!(status.unwrap().success());
    }
}
