//! The monitor process: it starts one program, measures it, and stops it at a limit.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use serde::{Deserialize, Serialize};

use super::disk_usage::{DiskUsage, SAMPLES_PER_DISK_CHECK};
use super::{group, rlimit};
use crate::exec::outcome::Measurement;
use crate::exec::portable::{Launch, Sample};
use crate::exec::{Ending, SAMPLE_INTERVAL, StopReason, sys};
use crate::model::{Size, Time, Usage, text};

pub const MONITOR_FLAG: &str = "--internal-monitor";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub launch: Launch,
    /// The id of the grader's process. The run is stopped if that ends.
    pub grader: u32,
}

pub type Reply = Result<Measurement, String>;

pub fn monitor_if_asked() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == MONITOR_FLAG) {
        let served = arguments.next().map(|path| serve(path.as_ref()));
        process::exit(i32::from(!matches!(served, Some(Ok(())))));
    }
}

fn serve(exchange: &Path) -> io::Result<()> {
    let is_told_to_stop = Arc::new(AtomicBool::new(false));
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_told_to_stop))?;
    }
    let Request { launch, grader } = serde_json::from_slice(&fs::read(exchange)?)?;
    let is_orphan = || parent_id() != grader;
    let measured = run(&launch, || {
        is_told_to_stop.load(Ordering::Relaxed) || is_orphan()
    });
    if is_orphan() {
        return fs::remove_file(exchange);
    }
    let reply: Reply = measured.map_err(|cause| text::reason(&cause));
    fs::write(exchange, serde_json::to_vec(&reply)?)
}

fn run(launch: &Launch, is_cancelled: impl Fn() -> bool) -> io::Result<Measurement> {
    let room = Size(launch.limits.output.0 + launch.provided_size.0);
    let disk = DiskUsage::new(Path::new(&launch.invocation.folder), room);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    let (sender, ended) = mpsc::channel();
    let start = Instant::now();
    let main = spawn(launch)?;
    let waiter = thread::Builder::new().spawn(move || {
        // Until the main process is reaped, no other can take its id or that of its group.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let waited = retry_on_intr(|| waitid(WaitId::Pid(main), options));
        let _ = sender.send(waited.map(|_| start.elapsed()).map_err(io::Error::from));
    });
    let mut monitor = Monitor {
        main,
        launch,
        start,
        disk,
        peak: Sample::default(),
        cpu_times: HashMap::new(),
    };
    let watched = waiter
        .and_then(|_| release_streams(&null))
        .and_then(|()| monitor.watch(&ended, is_cancelled));
    let _ = kill_process_group(main, Signal::KILL);
    let (stopped, wall) = watched?;
    let reaped = sys::reap(main)?;
    let ending = match (stopped, Ending::from(reaped.status)) {
        (Some(reason), _) => Ending::Stopped(reason),
        (None, Ending::Signalled(libc::SIGXFSZ)) => Ending::Stopped(StopReason::Files),
        (None, _) if monitor.disk.is_over_limit([]) => Ending::Stopped(StopReason::Files),
        (None, ending) => ending,
    };
    Ok(Measurement {
        ending,
        usage: Usage {
            cpu: monitor.peak.cpu.max(Some(Time(reaped.cpu))),
            wall: Time(wall),
            memory: monitor.peak.memory.max(Some(reaped.memory)),
        },
        waited: None,
    })
}

/// Starts the program on our own streams, as the leader of a session. A mere process group would be
/// stopped for reading the terminal.
fn spawn(launch: &Launch) -> io::Result<Pid> {
    let invocation = &launch.invocation;
    rlimit::lend(launch.limits, launch.purpose, || {
        invocation.start(|arguments, env| sys::start_session(&invocation.start_in, arguments, env))
    })
}

/// Whoever reads the program's output must see it end when the program closes it.
fn release_streams(null: &File) -> io::Result<()> {
    rustix::stdio::dup2_stdin(null)?;
    rustix::stdio::dup2_stdout(null)?;
    Ok(rustix::stdio::dup2_stderr(null)?)
}

struct Monitor<'a> {
    main: Pid,
    launch: &'a Launch,
    start: Instant,
    disk: DiskUsage<'a>,
    peak: Sample,
    /// The CPU time of each process when it was last seen. This still counts a child that nothing
    /// waits for.
    cpu_times: HashMap<i32, Duration>,
}

impl Monitor<'_> {
    /// Waits until the main process has ended. Returns why it was stopped, if it was, and how long
    /// it ran.
    fn watch(
        &mut self,
        ended: &Receiver<io::Result<Duration>>,
        is_cancelled: impl Fn() -> bool,
    ) -> io::Result<(Option<StopReason>, Duration)> {
        let (mut stopped, mut pause, mut samples) = (None, SAMPLE_INTERVAL, 0u32);
        loop {
            match ended.recv_timeout(pause) {
                Ok(ended) => return Ok((stopped, ended?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(cause) => return Err(io::Error::other(cause)),
            }
            let began = Instant::now();
            samples = samples.wrapping_add(1);
            let checks_disk = samples.is_multiple_of(SAMPLES_PER_DISK_CHECK);
            stopped = (stopped.or_else(|| is_cancelled().then_some(StopReason::Cancelled)))
                .or_else(|| self.passed_limit(checks_disk));
            if stopped.is_some() {
                // The main process may have left its group.
                let _ = kill_process(self.main, Signal::KILL);
                let _ = kill_process_group(self.main, Signal::KILL);
            }
            pause = SAMPLE_INTERVAL.max(2 * began.elapsed());
        }
    }

    fn passed_limit(&mut self, checks_disk: bool) -> Option<StopReason> {
        let members = group::members(self.main);
        let times = members.iter().map(|member| (member.id, member.cpu));
        self.cpu_times.extend(times);
        self.peak.raise_to(Sample {
            cpu: Some(Time(self.cpu_times.values().sum())),
            // After a fork most pages are shared, so a sum would be too high.
            memory: members.iter().map(|member| member.resident).max(),
            threads: members.iter().map(|member| member.threads.max(1)).sum(),
        });
        let limits = &self.launch.limits;
        let passed = self.peak.passed_limit(self.start.elapsed(), limits);
        passed.or_else(|| (checks_disk && self.disk.is_over_limit([])).then_some(StopReason::Files))
    }
}
