//! Ends the grader promptly and cleanly on SIGINT, SIGTERM or SIGHUP.
//!
//! A signal sets a flag. Steps that wait for a process look at it, steps that read a large file
//! do so through `Interruptible`, and long computations run under `unless_interrupted`. So the
//! command winds down, and reports what had finished.
//!
//! The promise does not rest on them, though. A watchdog thread ends the process shortly after
//! the signal, wherever it is stuck. It first removes every `Temporary` path, and it never cuts
//! into `uninterrupted` work, so no file is left behind or half-written.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The longest that a loop waits before it looks at the flag again.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A turn of such a loop that takes this long was held up, as by Ctrl-Z or a slow disk.
pub(super) const STALL: Duration = Duration::from_millis(250);

/// How long a command that has called `catch` gets to wind down.
const GRACE: Duration = Duration::from_millis(750);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static STATE: Mutex<State> = Mutex::new(State {
    is_caught: false,
    uninterrupted: 0,
    temporary: BTreeSet::new(),
});

struct State {
    is_caught: bool,
    /// How many pieces of such work are under way.
    uninterrupted: usize,
    temporary: BTreeSet<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the watchdog. If the system has no thread to spare, signals keep their usual effect until `catch`.
pub fn init() {
    if thread::Builder::new().spawn(watchdog).is_ok() {
        let _ = set_flag_on_signals();
    }
}

/// From here on, a signal leaves the command time to wind down, instead of ending it at once.
pub fn catch() -> io::Result<()> {
    state().is_caught = true;
    set_flag_on_signals()
}

fn set_flag_on_signals() -> io::Result<()> {
    let register =
        |signal| signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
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
    // Counting turns, and not the clock's time, leaves out the time for which the process was stopped.
    let mut waited = Duration::ZERO;
    loop {
        thread::sleep(POLL_INTERVAL);
        let Some(signal) = received() else { continue };
        let state = state();
        if state.uninterrupted > 0 {
            continue;
        }
        waited += POLL_INTERVAL;
        if state.is_caught && waited < GRACE {
            continue;
        }
        // The lock is never released, so no other thread can start on a file now.
        for path in &state.temporary {
            let _ = super::scratch::remove_tree(path);
        }
        if !state.is_caught {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        signal_hook::low_level::exit(128 + signal);
    }
}

pub fn received() -> Option<i32> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => None,
        signal => Some(signal as i32),
    }
}

/// An error once a signal has come. Its kind is not `Interrupted`, which readers take as a call to retry.
pub fn check() -> io::Result<()> {
    match received() {
        Some(_) => Err(io::Error::other("interrupted")),
        None => Ok(()),
    }
}

/// Sends the signal that has come to `child` too.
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

/// Runs a computation on a thread of its own, and stops waiting for it when a signal comes.
pub fn unless_interrupted<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<T> {
    let (sender, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _closed_at_the_end = sender;
        work()
    })?;
    while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        check()?;
    }
    Ok(worker
        .join()
        .unwrap_or_else(|panic| panic::resume_unwind(panic)))
}

/// While this lives, the watchdog removes its file or folder before it ends the process.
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

/// A reader that fails once a signal has come.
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
