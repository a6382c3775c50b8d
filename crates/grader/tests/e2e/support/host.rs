//! The machine that the tests run on: its users, its programs and its processes.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::system;

/// The user that a test runs the grader as. `None` is the user who runs the tests.
pub type User = Option<u32>;

/// The users to test as. Root can switch to an ordinary user, so as root the list has both.
pub fn users() -> Vec<User> {
    if system::is_root() {
        vec![None, Some(65534)]
    } else {
        vec![None]
    }
}

pub fn ordinary_user() -> User {
    users().pop().flatten()
}

/// Reports that a test cannot run on this machine. In CI this fails, because every test must run
/// there.
pub fn skip(reason: &str) {
    assert!(
        env::var_os("CI").is_none(),
        "CI must be able to run this test: {reason}"
    );
    report_skip(reason);
}

fn report_skip(reason: &str) {
    // Write directly to stderr, so that the test harness does not capture the message.
    let test = thread::current();
    let line = format!("skipped {}: {reason}\n", test.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

/// The path of a file in the repository.
pub fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(relative)
}

/// Whether `program` is installed. If it is not, the test is reported as skipped. CI allows that
/// only for the programs in `TEST_WITHOUT`, which are those that it had no way to install.
pub fn has(program: &str) -> bool {
    let found = on_path(program).is_some();
    let excused = env::var("TEST_WITHOUT").unwrap_or_default();
    if !found {
        let reason = format!("{program} is not installed");
        if excused.split(' ').any(|name| name == program) {
            report_skip(&reason);
        } else {
            skip(&reason);
        }
    }
    found
}

/// Whether `unshare` can give a test mounts of its own.
pub fn can_mount() -> bool {
    let tried = Command::new("unshare")
        .args(["-rm", "mount", "-t", "tmpfs", "none", "/tmp"])
        .output();
    tried.is_ok_and(|output| output.status.success())
}

/// Waits for `condition`. The deadline is generous, but it comes before a test program would end by
/// itself.
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "never happened: {what}"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

/// A process that the test starts, and that is killed when the test ends.
pub struct Bystander(pub Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
