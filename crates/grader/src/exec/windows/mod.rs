//! How the portable runner measures a program on Windows.
//!
//! Each run has a Job Object, which holds the program and all that it starts. The job adds up their
//! CPU time, and ends them all when the run is over or the grader dies.

mod script;
#[allow(unsafe_code)]
mod sys;

use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use wait_timeout::ChildExt;
use walkdir::WalkDir;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

pub use self::sys::{Job, hide_error_dialogs};
use super::outcome::Measurement;
use super::portable::{Launch, MAX_LINGER, Sample};
use super::{Ending, SAMPLE_INTERVAL, StopReason};
use crate::model::{Time, Usage, text};

/// Disk usage is slow to measure, so it is checked only this often.
const DISK_CHECK_INTERVAL: Duration = Duration::from_millis(100);
const MAX_FILES: usize = 10_000;

pub struct Running {
    pub child: Child,
    job: Job,
    launch: Launch,
    start: Instant,
    peak: Sample,
}

impl Running {
    /// Our copies of the program's pipes are closed on return.
    pub fn start(launch: Launch, streams: [Stdio; 3]) -> io::Result<Self> {
        let job = Job::new().and_then(|job| job.restrict().map(|()| job));
        let job = job.map_err(|cause| text::io_error("cannot make a job object", &cause))?;
        let invocation = &launch.invocation;
        let child = script::command(invocation.program.as_ref())
            .and_then(|command| spawn_in(&job, &mut invocation.completed(command, streams)));
        Ok(Self {
            child: child.map_err(|cause| invocation.start_error(&cause))?,
            job,
            launch,
            start: Instant::now(),
            peak: Sample::default(),
        })
    }

    /// Waits until the program has ended. It is stopped once `is_cancelled` returns true.
    pub fn finish(mut self, is_cancelled: impl Fn() -> bool) -> io::Result<Measurement> {
        let mut ending = self.watch(is_cancelled)?;
        let wall = Time(self.start.elapsed());
        self.measure()?;
        self.end_all()?;
        if matches!(ending, Ending::Exited(_)) && self.wrote_too_much() {
            ending = Ending::Stopped(StopReason::Files);
        }
        let Sample { cpu, memory, .. } = self.peak;
        Ok(Measurement {
            ending,
            usage: Usage { cpu, wall, memory },
            waited: None,
        })
    }

    /// Waits until the main process has ended, or must be stopped.
    fn watch(&mut self, is_cancelled: impl Fn() -> bool) -> io::Result<Ending> {
        let mut disk_checked = self.start;
        loop {
            if let Some(status) = self.child.wait_timeout(SAMPLE_INTERVAL)? {
                return Ok(status.into());
            }
            if is_cancelled() {
                return Ok(Ending::Stopped(StopReason::Cancelled));
            }
            self.measure()?;
            let limits = &self.launch.limits;
            if let Some(reason) = self.peak.passed_limit(self.start.elapsed(), limits) {
                return Ok(Ending::Stopped(reason));
            }
            if disk_checked.elapsed() >= DISK_CHECK_INTERVAL {
                if self.wrote_too_much() {
                    return Ok(Ending::Stopped(StopReason::Files));
                }
                disk_checked = Instant::now();
            }
        }
    }

    fn measure(&mut self) -> io::Result<()> {
        let accounting = self.job.accounting()?;
        // The job's own peak is of committed memory, which counts arrays that were never touched.
        let largest = self.job.members().iter().filter_map(sys::peak_memory).max();
        self.peak.raise_to(Sample {
            cpu: accounting.cpu.map(Time),
            memory: largest.max(sys::peak_memory(&self.child)),
            threads: accounting.processes,
        });
        Ok(())
    }

    fn wrote_too_much(&self) -> bool {
        let room = self.launch.limits.output.0 + self.launch.provided_size.0;
        let entries = WalkDir::new(&self.launch.invocation.folder).min_depth(1);
        let mut bytes = 0;
        entries
            .into_iter()
            .flatten()
            .enumerate()
            .any(|(seen, entry)| {
                // A folder's listing has an outdated size for a file that is still open.
                let file = entry.path().symlink_metadata().ok();
                bytes += file
                    .filter(|file| file.is_file())
                    .map_or(0, |file| file.len());
                bytes > room || seen >= MAX_FILES
            })
    }

    /// Waits for the processes to be gone, since a folder cannot be removed while one of them uses it.
    fn end_all(&mut self) -> io::Result<()> {
        self.job.terminate()?;
        let began = Instant::now();
        self.child.wait_timeout(MAX_LINGER)?;
        while self.job.accounting()?.processes > 0 && began.elapsed() < MAX_LINGER {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}

/// Starts a program in `job`. It is suspended until it is in there, so that no child of it escapes.
pub fn spawn_in(job: &Job, command: &mut Command) -> io::Result<Child> {
    // In a group of its own it does not get Ctrl-C, which would look like a crash.
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
    let mut child = command.spawn()?;
    if let Err(cause) = job.assign(&child).and_then(|()| sys::resume(child.id())) {
        let _ = child.kill();
        return Err(cause);
    }
    Ok(child)
}
