//! Starts supervisors, all with the same sandbox.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use super::wire::{Reply, SUPERVISE, SandboxSetup, Setup, Wire};
use super::worker;
use crate::exec::runner::Data;
use crate::exec::scratch::{Scratch, Spares};
use crate::exec::{HiddenPaths, Outcome, Purpose, Run, Runner};
use crate::model::{Layer, MissingLayer, text};

pub struct Pool {
    purpose: Purpose,
    sandbox: Option<SandboxSetup>,
    /// What the first supervisor lacked; the others must do as well.
    gaps: Vec<MissingLayer>,
    /// That first supervisor, until a runner takes it.
    spare: Mutex<Option<Supervisor>>,
}

impl Pool {
    /// Starts the first supervisor, which shows what the sandbox lacks here.
    pub fn start(
        sandboxed: bool,
        purpose: Purpose,
        hidden_paths: &HiddenPaths,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        if !Path::new("/proc/thread-self/children").exists() {
            return Err(io::Error::other(
                "/proc does not list the children of a process",
            ));
        }
        let mut sandbox = sandboxed.then(|| SandboxSetup {
            namespaces: true,
            hidden: hidden_paths.hidden().into_iter().map(Into::into).collect(),
            covered: hidden_paths.covered().iter().map(Into::into).collect(),
            home: std::env::home_dir().and_then(|home| Some(home.canonicalize().ok()?.into())),
        });
        let mut started = Supervisor::start(purpose, sandbox.clone())?;
        let mut refusal = None;
        // A half-made set of namespaces cannot be left, so it takes a new process.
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
        let spare = Mutex::new(Some(first));
        Ok((
            Self {
                purpose,
                sandbox,
                gaps,
                spare,
            },
            all_gaps,
        ))
    }

    pub(in crate::exec) fn runner(&self, data: Data) -> impl Runner {
        Native {
            pool: self,
            data,
            supervisor: None,
            folders: 0,
        }
    }

    fn supervisor(&self, data: Data) -> io::Result<Supervisor> {
        let mut sandbox = self.sandbox.clone();
        match sandbox
            .as_mut()
            .filter(|setup| data == Data::Visible && !setup.covered.is_empty())
        {
            Some(setup) => setup.covered.clear(),
            None => {
                if let Some(first) = self.spare.lock().ok().and_then(|mut spare| spare.take()) {
                    return Ok(first);
                }
            }
        }
        match Supervisor::start(self.purpose, sandbox)? {
            Ok((supervisor, gaps)) if gaps == self.gaps => Ok(supervisor),
            Ok(_) => Err(io::Error::other(
                "a part of the sandbox is no longer available",
            )),
            Err(reason) => Err(io::Error::other(format!("{reason}; try a smaller -j"))),
        }
    }
}

struct Native<'a> {
    pool: &'a Pool,
    data: Data,
    supervisor: Option<Supervisor>,
    folders: u64,
}

impl Native<'_> {
    fn take_supervisor(&mut self) -> io::Result<Supervisor> {
        self.supervisor
            .take()
            .map_or_else(|| self.pool.supervisor(self.data), Ok)
    }
}

impl Runner for Native<'_> {
    fn folder(&mut self) -> io::Result<Scratch> {
        let supervisor = self.take_supervisor()?;
        self.folders += 1;
        let Supervisor {
            scratch, spares, ..
        } = self.supervisor.insert(supervisor);
        scratch.inner(&self.folders.to_string(), spares)
    }

    fn run(&mut self, run: Run) -> io::Result<Outcome> {
        let mut supervisor = self.take_supervisor()?;
        // After an error its state is unknown, so the next run gets a new one.
        let reply = worker::run(&supervisor.wire, run).inspect_err(|cause| {
            if cause.kind() == io::ErrorKind::TimedOut {
                let _ = supervisor.process.kill();
            }
        })?;
        self.supervisor = Some(supervisor);
        reply.map_err(io::Error::other)
    }
}

struct Supervisor {
    wire: Wire,
    process: Child,
    /// The supervisor removes this as it leaves; we do if it was killed.
    scratch: Scratch,
    spares: Spares,
}

impl Supervisor {
    /// The inner error is the supervisor's word that it could not set itself up.
    fn start(
        purpose: Purpose,
        sandbox: Option<SandboxSetup>,
    ) -> io::Result<Reply<(Self, Vec<MissingLayer>)>> {
        let scratch = Scratch::new()?;
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new("/proc/self/exe")
            .arg0("grader")
            .arg(SUPERVISE)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of Ctrl-C, so that it lives to clean up.
            .process_group(0)
            .spawn()
            .map_err(|cause| {
                io::Error::other(format!(
                    "cannot start a supervisor: {}",
                    text::reason(&cause)
                ))
            })?;
        let supervisor = Self {
            wire: Wire(ours),
            process,
            scratch,
            spares: Spares::default(),
        };
        let scratch = supervisor.scratch.path().into();
        let reply = supervisor
            .wire
            .send(
                &Setup {
                    scratch,
                    purpose,
                    sandbox,
                },
                &[],
            )
            .and_then(|()| supervisor.wire.receive::<Reply<Vec<MissingLayer>>>())
            // Some systems answer a forbidden call by killing the caller.
            .map_or_else(
                |_| Err("the supervisor was killed".to_owned()),
                |(reply, _)| reply,
            );
        Ok(reply.map(|gaps| (supervisor, gaps)))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.wire.0.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
