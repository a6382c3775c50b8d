//! The supervisor process: it sets itself up once, then starts one solution after another.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process;
use std::sync::Arc;
use std::time::Instant;

use rustix::process::getpid;

use super::child::Child;
use super::files::Files;
use super::footprint::Footprint;
use super::sandbox::Sandbox;
use super::waits::Streams;
use super::watch::{BETWEEN_LOOKS, Watch};
use super::wire::{Order, Reply, Request, SUPERVISE, SandboxSetup, Setup, Update, Wire};
use crate::exec::sys::{SingleThreaded, Spawner};
use crate::exec::{Outcome, Purpose, Scratch};
use crate::model::{MissingLayer, Size, text};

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
    let _scratch = Scratch::adopt(setup.scratch.into());
    let (mut supervisor, gaps) = match Supervisor::new(alone, &wire, setup.purpose, setup.sandbox) {
        Ok(ready) => ready,
        Err(cause) => return wire.send(&Reply::<()>::Err(text::reason(&cause)), &[]),
    };
    wire.send(&Reply::Ok(gaps), &[])?;
    loop {
        if let (Request::Run(order), streams) = wire.receive()? {
            let outcome = supervisor.run(&order, streams);
            wire.send(
                &Update::Ended(outcome.map_err(|cause| text::reason(&cause))),
                &[],
            )?;
        }
    }
}

struct Supervisor<'a> {
    spawner: Spawner,
    wire: &'a Wire,
    purpose: Purpose,
    sandbox: Option<Sandbox>,
    /// Gets a byte when a child ends.
    child_ended: UnixStream,
    footprint: Footprint,
}

impl<'a> Supervisor<'a> {
    fn new(
        alone: SingleThreaded,
        wire: &'a Wire,
        purpose: Purpose,
        sandbox: Option<SandboxSetup>,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        rustix::thread::set_name(c"grader-watch")?;
        // `pkill grader` reaches us too, and we must live to clean up. Unlike an
        // ignored signal, a caught one is not handed down to solutions.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (sandbox, gaps) = sandbox
            .map(|setup| Sandbox::enter(alone, purpose, setup))
            .transpose()?
            .unzip();
        // Orphans then become our children, to be counted and ended.
        rustix::process::set_child_subreaper(Some(getpid()))?;
        let (child_ended, handler_end) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, handler_end)?;
        let supervisor = Self {
            spawner: Spawner::new(alone),
            wire,
            purpose,
            sandbox,
            child_ended,
            footprint: Footprint::new()?,
        };
        Ok((supervisor, gaps.unwrap_or_default()))
    }

    fn run(&mut self, order: &Order, streams: Vec<OwnedFd>) -> io::Result<Outcome> {
        let [stdin, stdout, stderr] = <[OwnedFd; 3]>::try_from(streams)
            .map_err(|_| io::Error::other("too many open files; try a smaller -j"))?;
        let [stdin, stdout] = [stdin, stdout].map(File::from);
        let input = stdin.metadata()?;
        let invocation = &order.invocation;
        let room = Size(order.limits.output.0 + order.provided_size.0);
        let files = Files::new(Path::new(&invocation.folder), &input, room);
        let streams = match order.report_waits {
            true => Some(Streams::new(&input, &stdout.metadata()?)),
            false => None,
        };

        let sandbox = self.sandbox.as_mut();
        let input = input.is_file().then_some(&stdin);
        let child = Child {
            streams: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            start_in: &invocation.start_in,
            limits: order.limits,
            purpose: self.purpose,
            confinement: sandbox
                .map(|sandbox| sandbox.prepare(order, input))
                .transpose()?,
        };
        let failed = |cause| invocation.start_error(&cause);
        let [arguments, env] = invocation.c_strings().map_err(failed)?;
        let footprint = self.footprint.is_too_large().then_some(&self.footprint);
        let get_ready = || {
            child
                .get_ready()
                .map(|()| footprint.map_or((), Footprint::shed))
        };
        let start = Instant::now();
        let mut spawn = |arguments: &[_]| {
            self.spawner
                .spawn(arguments, &env, &get_ready, footprint.is_some())
        };
        let main = match spawn(&arguments) {
            // As in a shell, a text file with no #! line is a shell script.
            Err(cause) if cause.raw_os_error() == Some(libc::ENOEXEC) && invocation.is_text() => {
                spawn(&[&[c"/bin/sh".to_owned()], &arguments[..]].concat())
            }
            started => started,
        };
        let main = main.map_err(failed)?;
        drop(child);
        drop((stdin, stdout, stderr));
        let outcome =
            Watch::new(main, start, order, files, streams).finish(self.wire, &self.child_ended)?;
        self.footprint.has_grown = outcome.usage.wall.0 >= BETWEEN_LOOKS;
        Ok(outcome)
    }
}
