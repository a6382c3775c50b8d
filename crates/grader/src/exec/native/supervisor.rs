//! The supervisor process: it sets itself up once, then starts one solution after another.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Command};
use std::sync::Arc;
use std::time::Instant;

use rustix::process::{Pid, getpid};

use super::child::Child;
use super::files::Files;
use super::sandbox::Sandbox;
use super::watch::Watch;
use super::wire::{Order, Reply, Request, SUPERVISE, SandboxSetup, Setup, Wire};
use crate::exec::Outcome;
use crate::exec::scratch::{self, Scratch};
use crate::exec::sys::{CleanPages, SingleThreaded};
use crate::model::{Gap, text};

pub fn supervise_if_asked() {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == SUPERVISE)
    {
        // It serves until the socket closes, which is the usual way out.
        let _ = serve();
        process::exit(0);
    }
}

fn serve() -> io::Result<()> {
    let alone = SingleThreaded::begin()?;
    let wire = Wire(io::stdin().as_fd().try_clone_to_owned()?.into());
    let (setup, _) = wire.receive::<Setup>()?;
    let scratch = Scratch::adopt(setup.scratch.into());
    let (mut supervisor, gaps) = match Supervisor::new(alone, &wire, scratch, setup.sandbox) {
        Ok(ready) => ready,
        Err(cause) => return wire.send(&Reply::<()>::Err(text::reason(&cause)), &[]),
    };
    wire.send(&Reply::Ok(gaps), &[])?;
    loop {
        if let (Request::Run(order), streams) = wire.receive()? {
            let outcome = supervisor.run(&order, streams);
            wire.send(&outcome.map_err(|cause| text::reason(&cause)), &[])?;
        }
    }
}

struct Supervisor<'a> {
    alone: SingleThreaded,
    wire: &'a Wire,
    scratch: Scratch,
    sandbox: Option<Sandbox>,
    /// Gets a byte when a child ends.
    child_ended: UnixStream,
    clean_pages: Arc<CleanPages>,
    runs: u64,
}

impl<'a> Supervisor<'a> {
    fn new(
        alone: SingleThreaded,
        wire: &'a Wire,
        scratch: Scratch,
        sandbox: Option<SandboxSetup>,
    ) -> io::Result<(Self, Vec<Gap>)> {
        rustix::thread::set_name(c"grader-watch")?;
        // `pkill grader` reaches us too, and we must live to clean up. Unlike an
        // ignored signal, a caught one is not handed down to solutions.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (sandbox, gaps) = sandbox
            .map(|setup| Sandbox::enter(alone, setup))
            .transpose()?
            .unzip();
        // Orphans then become our children, to be counted and ended.
        rustix::process::set_child_subreaper(Some(getpid()))?;
        let (child_ended, handler_end) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, handler_end)?;
        let supervisor = Self {
            alone,
            wire,
            scratch,
            sandbox,
            child_ended,
            clean_pages: Arc::new(CleanPages::find()?),
            runs: 0,
        };
        Ok((supervisor, gaps.unwrap_or_default()))
    }

    fn run(&mut self, order: &Order, streams: Vec<OwnedFd>) -> io::Result<Outcome> {
        let [stdin, stdout, stderr] = <[OwnedFd; 3]>::try_from(streams)
            .map_err(|_| io::Error::other("too many open files; try a smaller -j"))?;
        let stdin = File::from(stdin);
        self.runs += 1;
        let path = self.scratch.path().join(self.runs.to_string());
        fs::create_dir(&path).map_err(|cause| {
            io::Error::other(format!(
                "cannot make a temporary folder: {}",
                text::reason(&cause)
            ))
        })?;
        let folder = Scratch::adopt(path);
        let files = Files::new(folder.path(), &stdin.metadata()?, order.limits.output);

        let program = Path::new(&order.program);
        let mut command = folder.command(program);
        let sandbox = self.sandbox.as_mut();
        let mut child = Child {
            limits: order.limits,
            confinement: sandbox
                .map(|sandbox| sandbox.prepare(program, &stdin, folder.path()))
                .transpose()?,
            clean_pages: Arc::clone(&self.clean_pages),
        };
        self.alone
            .before_exec(&mut command, move || child.get_ready());
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        let start = Instant::now();
        let main = spawn(command).map_err(|cause| scratch::start_error(program, &cause))?;
        Watch::new(main, start, order, files).finish(self.wire, &self.child_ended)
    }
}

/// Dropping the command closes our copies of the solution's streams.
fn spawn(mut command: Command) -> io::Result<Pid> {
    Ok(Pid::from_child(&command.spawn()?))
}
