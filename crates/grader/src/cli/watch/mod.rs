//! `--watch`: grades again whenever a file is saved.
//!
//! Each run is this same command in a child process, so that a newer save can simply kill it. The
//! child lists the paths that it depends on, and keeps its results, in a folder that lasts for as
//! long as the watching does.

mod changes;
mod dependencies;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use self::changes::Poller;
use self::dependencies::SESSION_VARIABLE;
pub use self::dependencies::{WatchSession, Watched};
use super::context::Context;
use super::session::catch_signals;
use crate::exec::{Scratch, interrupt};
use crate::model::{Diagnostic, Status};
use crate::report::output::ReportRequest;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn watch(context: &Context, reports: &ReportRequest) -> Result<Status, Diagnostic> {
    catch_signals()?;
    let (console, failed) = (context.console, |cause| {
        Diagnostic::io("cannot watch", &cause)
    });
    let scratch = Scratch::new().map_err(failed)?;
    let mut command = child_command(scratch.path()).map_err(failed)?;
    let reports = reports.paths().map(|(_, path)| context.here.join(path));
    let mut poller = Poller::new(scratch.path(), reports.collect());
    loop {
        if io::stdout().is_terminal() {
            // This clears the screen.
            console.print("\x1b[H\x1b[2J")?;
        }
        let started = SystemTime::now();
        let mut running = Some(command.spawn().map_err(failed)?);
        let mut pause = POLL_INTERVAL;
        loop {
            thread::sleep(pause);
            if let Some(signal) = interrupt::received() {
                // The child reports the finished cases, and its own watchdog ends it in time.
                if let Some(child) = &mut running {
                    interrupt::forward_to(child);
                    let _ = interrupt::uninterrupted(|| child.wait());
                }
                return Ok(Status::Interrupted(signal));
            }
            let has_ended = |child: &mut Child| !matches!(child.try_wait(), Ok(None));
            if running.take_if(has_ended).is_some() {
                console.print_status("Watching for changes; press Ctrl-C to stop.");
            }
            let poll_start = Instant::now();
            if poller.poll(started) {
                break;
            }
            // Polling a large project must not keep a core busy.
            pause = POLL_INTERVAL.max(5 * poll_start.elapsed());
        }
        // The child's supervisors end the programs that it started.
        if let Some(mut child) = running {
            let _ = child.kill();
            let _ = child.wait();
        }
        // An editor may save in several steps, which should cause only one run.
        thread::sleep(POLL_INTERVAL / 2);
        poller.poll(started);
    }
}

/// This process's own command line, marked as a child of the watch session in `folder`.
fn child_command(folder: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    let mut words = env::args_os();
    let _name = words.next().unwrap_or_default();
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, _name);
    command.args(words).env(SESSION_VARIABLE, folder);
    Ok(command)
}
