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
use super::footprint::Footprint;
use super::monitor::Monitor;
use super::protocol::{
    Connection, Reply, Request, RunRequest, SUPERVISOR_FLAG, SandboxSetup, Setup, Update,
};
use super::sandbox::Sandbox;
use super::stdio_wait::StdioFiles;
use crate::exec::outcome::Measurement;
use crate::exec::sys::{SingleThreaded, Spawner};
use crate::exec::unix::disk_usage::DiskUsage;
use crate::exec::{Purpose, SAMPLE_INTERVAL, Scratch, memory_file};
use crate::model::{MissingLayer, Size, text};

pub fn supervise_if_asked() {
    let first_argument = std::env::args_os().nth(1);
    if first_argument.is_some_and(|first| first == SUPERVISOR_FLAG) {
        // This returns an error when the socket closes, which is the normal way to end.
        let _ = serve();
        process::exit(0);
    }
}

fn serve() -> io::Result<()> {
    let single_threaded = SingleThreaded::begin()?;
    let connection = Connection(io::stdin().as_fd().try_clone_to_owned()?.into());
    let (setup, _) = connection.receive::<Setup>()?;
    let _scratch = Scratch::adopt(setup.scratch.into());
    let started = Supervisor::new(single_threaded, &connection, setup.purpose, setup.sandbox);
    let (mut supervisor, gaps) = match started {
        Ok(ready) => ready,
        Err(cause) => return connection.send(&Reply::<()>::Err(text::reason(&cause)), &[]),
    };
    connection.send(&Reply::Ok(gaps), &[])?;
    let mut last = None;
    loop {
        let (message, streams) = connection.receive()?;
        let request = match message {
            Request::Run(request) => last.insert(request),
            Request::Again => last.as_mut().ok_or(io::ErrorKind::InvalidData)?,
            Request::Stop => continue,
        };
        let measured = supervisor.run(request, streams);
        let reply = measured.map_err(|cause| text::reason(&cause));
        connection.send(&Update::Ended(reply), &[])?;
    }
}

struct Supervisor<'a> {
    spawner: Spawner,
    connection: &'a Connection,
    purpose: Purpose,
    sandbox: Option<Sandbox>,
    /// Receives a byte whenever a child ends.
    child_ended: UnixStream,
    footprint: Footprint,
}

impl<'a> Supervisor<'a> {
    fn new(
        single_threaded: SingleThreaded,
        connection: &'a Connection,
        purpose: Purpose,
        sandbox: Option<SandboxSetup>,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        rustix::thread::set_name(c"grader-watch")?;
        // `pkill grader` reaches the supervisor too, which must survive to clean up. The signals
        // are caught and not ignored, because solutions would inherit an ignored signal.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (sandbox, gaps) = sandbox
            .map(|setup| Sandbox::enter(single_threaded, purpose, setup))
            .transpose()?
            .unzip();
        // Orphans then become the supervisor's children, so they can be counted and killed.
        rustix::process::set_child_subreaper(Some(getpid()))?;
        let (child_ended, handler_end) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, handler_end)?;
        let supervisor = Self {
            spawner: Spawner::new(single_threaded),
            connection,
            purpose,
            sandbox,
            child_ended,
            footprint: Footprint::new()?,
        };
        Ok((supervisor, gaps.unwrap_or_default()))
    }

    fn run(&mut self, request: &RunRequest, streams: Vec<OwnedFd>) -> io::Result<Measurement> {
        let [stdin, stdout, stderr] = <[OwnedFd; 3]>::try_from(streams)
            .map_err(|_| io::Error::other("too many open files; try a smaller -j"))?;
        let [stdin, stdout] = [stdin, stdout].map(File::from);
        let input = stdin.metadata()?;
        let invocation = &request.invocation;
        let room = Size(request.limits.output.0 + request.provided_size.0);
        let disk = DiskUsage::new(Path::new(&invocation.folder), room).except(&input);
        let stdio = if request.report_waits {
            Some(StdioFiles::new(&input, &stdout.metadata()?))
        } else {
            None
        };

        let sandbox = self.sandbox.as_mut();
        let input = (input.is_file() && !memory_file::is_one(&stdin)).then_some(&stdin);
        let confinement = sandbox.map(|sandbox| sandbox.prepare(request, input));
        let child = Child {
            streams: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            start_in: &invocation.start_in,
            limits: request.limits,
            purpose: self.purpose,
            confinement: confinement.transpose()?,
        };
        let footprint = self.footprint.is_too_large().then_some(&self.footprint);
        let shrink = |()| footprint.map_or((), Footprint::shrink);
        let prepare = || child.prepare().map(shrink);
        let start = Instant::now();
        let wait_for_exec = footprint.is_some();
        let main = invocation
            .start(|arguments, env| self.spawner.spawn(arguments, env, &prepare, wait_for_exec))?;
        drop(child);
        drop((stdin, stdout, stderr));
        let monitor = Monitor::new(main, start, request, disk, stdio, self.purpose);
        let measured = monitor.finish(self.connection, &self.child_ended)?;
        self.footprint.has_grown = measured.usage.wall.0 >= SAMPLE_INTERVAL;
        Ok(measured)
    }
}
