//! Starts supervisors, all with the same sandbox.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use super::protocol::{Connection, Reply, RunRequest, SUPERVISOR_FLAG, SandboxSetup, Setup};
use super::worker;
use crate::exec::runner::TestData;
use crate::exec::scratch::{Scratch, SpareFolders};
use crate::exec::{HiddenPaths, Outcome, Purpose, RealPath, Run, Runner};
use crate::model::{Layer, MissingLayer, text};

pub struct Pool {
    purpose: Purpose,
    sandbox: Option<SandboxSetup>,
    /// The layers that the first supervisor lacked. Every later supervisor must have the same
    /// layers.
    gaps: Vec<MissingLayer>,
    /// The first supervisor, until a runner takes it.
    spare: Mutex<Option<Supervisor>>,
}

impl Pool {
    /// Starts the first supervisor, and returns the layers of the sandbox that are missing here.
    pub fn start(
        sandboxed: bool,
        purpose: Purpose,
        hidden_paths: &HiddenPaths,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        if !Path::new("/proc/thread-self/children").exists() {
            let message = "/proc does not list the children of a process";
            return Err(io::Error::other(message));
        }
        let mut sandbox = sandboxed.then(|| SandboxSetup {
            namespaces: true,
            hidden: hidden_paths.hidden().into_iter().map(Into::into).collect(),
            covered: hidden_paths.covered().iter().map(Into::into).collect(),
            home: std::env::home_dir().and_then(|home| Some(home.real_path().ok()?.into())),
        });
        let mut started = Supervisor::start(purpose, sandbox.clone())?;
        let mut refusal = None;
        // A process cannot leave half-made namespaces, so trying without them takes a new process.
        if let (Err(reason), Some(setup)) = (&started, &mut sandbox) {
            refusal = Some(MissingLayer {
                layer: Layer::Namespaces,
                reason: reason.clone(),
            });
            setup.namespaces = false;
            started = Supervisor::start(purpose, sandbox.clone())?;
        }
        let (first, gaps) = started.map_err(io::Error::other)?;
        let all_gaps = gaps.iter().cloned().chain(refusal).collect();
        let pool = Self {
            purpose,
            sandbox,
            gaps,
            spare: Mutex::new(Some(first)),
        };
        Ok((pool, all_gaps))
    }

    pub(in crate::exec) fn runner(&self, data: TestData) -> impl Runner {
        Native {
            pool: self,
            data,
            supervisor: None,
            folders: 0,
        }
    }

    /// The spare supervisor if it suits `data`, or else a new one.
    fn supervisor(&self, data: TestData) -> io::Result<Supervisor> {
        let mut sandbox = self.sandbox.clone();
        if let Some(setup) = &mut sandbox
            && data == TestData::Visible
            && !setup.covered.is_empty()
        {
            setup.covered.clear();
        } else if let Some(first) = self.spare.lock().ok().and_then(|mut spare| spare.take()) {
            return Ok(first);
        }
        let reason = match Supervisor::start(self.purpose, sandbox)? {
            Ok((supervisor, gaps)) if gaps == self.gaps => return Ok(supervisor),
            Ok(_) => "a part of the sandbox is no longer available".to_owned(),
            Err(reason) => format!("{reason}; try a smaller -j"),
        };
        Err(io::Error::other(reason))
    }
}

struct Native<'a> {
    pool: &'a Pool,
    data: TestData,
    supervisor: Option<Supervisor>,
    /// How many folders have been handed out. The count gives each a new name.
    folders: u64,
}

impl Native<'_> {
    fn take_supervisor(&mut self) -> io::Result<Supervisor> {
        let current = self.supervisor.take();
        current.map_or_else(|| self.pool.supervisor(self.data), Ok)
    }
}

impl Runner for Native<'_> {
    fn folder(&mut self) -> io::Result<Scratch> {
        let supervisor = self.take_supervisor()?;
        self.folders += 1;
        let supervisor = self.supervisor.insert(supervisor);
        let name = self.folders.to_string();
        supervisor.scratch.inner(&name, &supervisor.spares)
    }

    fn run(&mut self, run: Run) -> io::Result<Outcome> {
        let mut supervisor = self.take_supervisor()?;
        // After an error the supervisor's state is unknown, so the next run gets a new supervisor.
        let reply = worker::run(&supervisor.connection, &mut supervisor.last_request, run)
            .inspect_err(|cause| {
                if cause.kind() == io::ErrorKind::TimedOut {
                    let _ = supervisor.process.kill();
                }
            })?;
        self.supervisor = Some(supervisor);
        reply.map_err(io::Error::other)
    }
}

struct Supervisor {
    connection: Connection,
    process: Child,
    /// The supervisor removes this folder when it exits. If it was killed, the worker does.
    scratch: Scratch,
    spares: SpareFolders,
    last_request: Option<RunRequest>,
}

impl Supervisor {
    /// The inner error is the supervisor's own report that it could not set itself up.
    fn start(
        purpose: Purpose,
        sandbox: Option<SandboxSetup>,
    ) -> io::Result<Reply<(Self, Vec<MissingLayer>)>> {
        let scratch = Scratch::new()?;
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new("/proc/self/exe")
            .arg0("grader")
            .arg(SUPERVISOR_FLAG)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // In its own process group it does not get Ctrl-C, and so survives to clean up.
            .process_group(0)
            .spawn()
            .map_err(|cause| text::io_error("cannot start a supervisor", &cause))?;
        let supervisor = Self {
            connection: Connection(ours),
            process,
            scratch,
            spares: SpareFolders::default(),
            last_request: None,
        };
        let setup = Setup {
            scratch: supervisor.scratch.path().into(),
            purpose,
            sandbox,
        };
        let sent = supervisor.connection.send(&setup, &[]);
        let reply = match sent.and_then(|()| supervisor.connection.receive()) {
            Ok((reply, _)) => reply,
            // Some systems answer a forbidden system call by killing the caller.
            Err(cause) => Err(worker::lost(cause).to_string()),
        };
        Ok(reply.map(|gaps| (supervisor, gaps)))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.connection.0.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
