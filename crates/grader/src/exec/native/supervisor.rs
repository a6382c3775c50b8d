//! The supervisor process: it sets itself up once, then starts one solution after another.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal, getpid, getrlimit, setrlimit};

use super::files::Files;
use super::sandbox::Sandbox;
use super::watch::Watch;
use super::wire::{Order, Reply, Request, SUPERVISE, SandboxSetup, Setup, Wire};
use crate::exec::scratch::{self, Scratch};
use crate::exec::sys::SingleThreaded;
use crate::exec::{Outcome, cpu_cutoff};
use crate::model::{Gap, Limits, Size, text};

/// The stack may grow past the memory limit, so that deep recursion ends as MLE.
const STACK_HEADROOM: Size = Size::mib(64);
/// Each thread reserves a stack of this size too, and a larger one can be refused.
const LARGEST_STACK: Size = Size::mib(4096);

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
        let limits = order.limits;
        self.alone
            .before_exec(&mut command, move || limit_self(&limits));
        if let Some(sandbox) = &mut self.sandbox {
            let confine = sandbox.prepare(program, &stdin, folder.path())?;
            self.alone.before_exec(&mut command, confine);
        }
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

/// What the child does to itself before it becomes the solution.
fn limit_self(limits: &Limits) -> io::Result<()> {
    // A session of its own: no terminal, and one signal reaches its whole group.
    rustix::process::setsid()?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // Only a backstop, for when the supervisor cannot act.
    let cpu = cpu_cutoff(limits.cpu).0 + Duration::from_secs(3);
    for (resource, wanted) in [
        (Resource::Core, 0),
        (Resource::Cpu, cpu.as_secs()),
        // One byte more than is allowed, so that a file at the cap is seen to be over.
        (Resource::Fsize, limits.output.0 + 1),
        (
            Resource::Stack,
            (limits.memory.0 + STACK_HEADROOM.0).min(LARGEST_STACK.0),
        ),
    ] {
        let allowed = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(
            resource,
            Rlimit {
                current: allowed,
                maximum: allowed,
            },
        )?;
    }
    Ok(())
}
