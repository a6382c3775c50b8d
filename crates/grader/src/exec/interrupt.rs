//! Ends the grader promptly and cleanly on SIGINT, SIGTERM or SIGHUP.
//!
//! A signal sets a flag. Code that waits for a process checks the flag, code that reads a large
//! file does so through `Interruptible`, and long computations run under `unless_interrupted`. So
//! the command stops by itself, and reports the work that had finished.
//!
//! In case it does not, a watchdog thread ends the process shortly after the signal. The watchdog
//! first removes every `Temporary` path, and it waits for `uninterrupted` work to finish, so no
//! file is left behind or half-written.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The longest time that a loop may wait before it checks the flag again.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// If one turn of such a loop takes this long, the grader was stalled, as by Ctrl-Z or a slow disk.
pub(super) const STALL_THRESHOLD: Duration = Duration::from_millis(250);

/// How long a command that has called `catch` has to stop by itself.
const GRACE_PERIOD: Duration = Duration::from_millis(750);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static STATE: Mutex<State> = Mutex::new(State {
    is_caught: false,
    uninterrupted: 0,
    temporary: BTreeSet::new(),
});

/// Set while a program that has its own use for Ctrl-C runs in the foreground.
static IGNORES_CTRL_C: AtomicBool = AtomicBool::new(false);

struct State {
    is_caught: bool,
    /// How many calls of `uninterrupted` are in progress.
    uninterrupted: usize,
    temporary: BTreeSet<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the watchdog. If its thread cannot be started, signals keep their default effect until
/// `catch` is called.
pub fn init() {
    if thread::Builder::new().spawn(watchdog).is_ok() {
        let _ = set_flag_on_signals();
    }
}

/// After this call, a signal gives the command time to stop by itself, and does not end it at once.
pub fn catch() -> io::Result<()> {
    state().is_caught = true;
    set_flag_on_signals()
}

/// From here on, Ctrl-Z ends the grader as Ctrl-C does.
#[cfg(unix)]
pub(super) fn end_on_ctrl_z() -> io::Result<()> {
    register(libc::SIGTSTP)
}

/// From here on, Ctrl-C has no effect on the grader.
pub(super) fn ignore_ctrl_c() {
    IGNORES_CTRL_C.store(true, Ordering::Relaxed);
}

fn register(signal: i32) -> io::Result<()> {
    signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize).map(drop)
}

fn set_flag_on_signals() -> io::Result<()> {
    register(SIGINT)?;
    register(SIGTERM)?;
    // Under `nohup`, the run is meant to outlive its terminal.
    #[cfg(unix)]
    if !super::sys::is_ignored(libc::SIGHUP) {
        register(libc::SIGHUP)?;
    }
    Ok(())
}

fn watchdog() {
    // Counting turns, and not reading the clock, leaves out any time for which the process was
    // suspended.
    let mut waited = Duration::ZERO;
    loop {
        thread::sleep(POLL_INTERVAL);
        let Some(signal) = received() else { continue };
        let state = state();
        if state.uninterrupted > 0 {
            continue;
        }
        waited += POLL_INTERVAL;
        if state.is_caught && waited < GRACE_PERIOD {
            continue;
        }
        // The lock is never released, so no other thread can start to write a file from here on.
        for path in &state.temporary {
            let _ = super::folders::remove_tree(path);
        }
        if !state.is_caught {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        signal_hook::low_level::exit(128 + signal);
    }
}

pub fn received() -> Option<i32> {
    match SIGNAL.load(Ordering::Relaxed) as i32 {
        0 => None,
        SIGINT if IGNORES_CTRL_C.load(Ordering::Relaxed) => None,
        signal => Some(signal),
    }
}

/// Fails once a signal has arrived. The error's kind is not `Interrupted`, because readers retry on
/// that.
pub fn check() -> io::Result<()> {
    match received() {
        Some(_) => Err(io::Error::other("interrupted")),
        None => Ok(()),
    }
}

/// Sends `child` the signal that the grader has received.
pub fn forward_to(child: &mut Child) {
    #[cfg(unix)]
    if let Some(signal) = received().and_then(rustix::process::Signal::from_named_raw) {
        let _ = rustix::process::kill_process(rustix::process::Pid::from_child(child), signal);
    }
    #[cfg(not(unix))]
    let _ = child.kill();
}

/// Runs `work` to its end, even after a signal. It must be short, and must never wait for a user or a pipe.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            state().uninterrupted -= 1;
        }
    }
    state().uninterrupted += 1;
    let _guard = Guard;
    work()
}

/// Runs `work` on a thread of its own, and stops waiting for it when a signal arrives.
pub fn unless_interrupted<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<T> {
    unless_stopped(|| false, work)
}

/// As `unless_interrupted`, but it also stops waiting when `is_late` returns true.
pub fn unless_stopped<T: Send + 'static>(
    is_late: impl Fn() -> bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<T> {
    let (sender, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _closed_at_the_end = sender;
        work()
    })?;
    while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        check()?;
        if is_late() {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
    worker.join().map_err(|panic| panic::resume_unwind(panic))
}

/// Registers a file or folder for the watchdog to remove, for as long as this value lives.
pub struct Temporary(PathBuf);

impl Temporary {
    /// `create` makes the file or folder, and `path` says where it is.
    pub fn create<T>(
        create: impl FnOnce() -> io::Result<T>,
        path: impl FnOnce(&T) -> &Path,
    ) -> io::Result<(T, Self)> {
        uninterrupted(|| {
            let created = create()?;
            let path = path(&created).to_owned();
            state().temporary.insert(path.clone());
            Ok((created, Self(path)))
        })
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        state().temporary.remove(&self.0);
    }
}

/// A reader that fails once a signal has arrived.
pub struct Interruptible<R>(pub R);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check()?;
        self.0.read(buffer)
    }
}

impl<R: Seek> Seek for Interruptible<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
