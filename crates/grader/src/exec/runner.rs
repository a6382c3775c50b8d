//! The one way to run a program, over the two runners.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
use super::linux;
use super::{HiddenPaths, Outcome, Scratch, portable};
use crate::model::{Limits, Program, RunnerKind, SandboxMode, SandboxStatus, Size};

/// One run of a program.
pub struct Run<'a> {
    pub program: &'a Program,
    /// These follow the program's own.
    pub arguments: Vec<OsString>,
    /// Files that it may read in this run.
    pub reads: Vec<PathBuf>,
    /// From `Runner::folder`. It may write here, and nowhere else.
    pub folder: &'a Scratch,
    pub start_in: &'a Path,
    /// The size of the files that we put in the folder.
    pub provided_size: Size,
    /// `None` is an empty one.
    pub stdin: Option<File>,
    pub stdout: Stdout<'a>,
    pub limits: Limits,
    /// Time spent waiting for a core does not count against the wall-clock limit.
    pub excuse_cpu_wait: bool,
    /// Asked now and then; true ends the run.
    pub cancelled: &'a dyn Fn() -> bool,
    /// Hears of moments at which the program could do nothing but wait for its
    /// stdin or stdout, where the runner can tell.
    pub on_wait: Option<&'a dyn Fn(SystemTime)>,
}

pub enum Stdout<'a> {
    /// Takes it as it arrives, up to the output limit.
    Sink(&'a mut dyn io::Write),
    /// A pipe, whose reader enforces the limit.
    Pipe(File),
}

impl<'a> Run<'a> {
    pub fn new(
        program: &'a Program,
        folder: &'a Scratch,
        limits: Limits,
        stdout: Stdout<'a>,
        cancelled: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            program,
            arguments: Vec::new(),
            reads: Vec::new(),
            folder,
            start_in: folder.path(),
            provided_size: Size(0),
            stdin: None,
            stdout,
            limits,
            excuse_cpu_wait: false,
            cancelled,
            on_wait: None,
        }
    }
}

/// Runs programs one at a time. Each worker has its own.
pub trait Runner: Send {
    /// A fresh folder for the next run. It goes even if the grader is killed, where the runner can see to that.
    fn folder(&mut self) -> io::Result<Scratch>;

    /// An error is the runner's failure, never the program's.
    fn run(&mut self, run: Run) -> io::Result<Outcome>;
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Judging,
    /// Compilers also read the system's headers, and expect to set modes and times.
    Building,
}

/// Whether a runner's programs can see that the test data exists. It is covered only for untrusted code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Data {
    Covered,
    Visible,
}

/// Makes runners that all work under the same conditions.
pub struct Launcher {
    sandbox_status: SandboxStatus,
    #[cfg(target_os = "linux")]
    pool: Option<linux::Pool>,
}

impl Launcher {
    /// Finds out how much of the sandbox the system gives.
    pub fn new(
        runner: RunnerKind,
        sandbox: SandboxMode,
        purpose: Purpose,
        hidden_paths: &HiddenPaths,
    ) -> io::Result<Self> {
        let sandbox_status = SandboxStatus {
            runner,
            sandbox,
            gaps: Vec::new(),
        };
        match runner {
            RunnerKind::Portable => Ok(Self {
                sandbox_status,
                #[cfg(target_os = "linux")]
                pool: None,
            }),
            #[cfg(target_os = "linux")]
            RunnerKind::Native => {
                let (pool, gaps) =
                    linux::Pool::start(sandbox != SandboxMode::Off, purpose, hidden_paths)?;
                Ok(Self {
                    sandbox_status: SandboxStatus {
                        gaps,
                        ..sandbox_status
                    },
                    pool: Some(pool),
                })
            }
            #[cfg(not(target_os = "linux"))]
            RunnerKind::Native => {
                let _ = (purpose, hidden_paths);
                Err(io::Error::other("the native runner needs Linux"))
            }
        }
    }

    pub fn sandbox_status(&self) -> &SandboxStatus {
        &self.sandbox_status
    }

    pub fn runner(&self) -> Box<dyn Runner + '_> {
        self.new_runner(Data::Covered)
    }

    /// For checkers and interactors, which open a case's files by name.
    pub fn runner_with_data(&self) -> Box<dyn Runner + '_> {
        self.new_runner(Data::Visible)
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn new_runner(&self, data: Data) -> Box<dyn Runner + '_> {
        #[cfg(target_os = "linux")]
        if let Some(pool) = &self.pool {
            return Box::new(pool.runner(data));
        }
        Box::new(portable::Portable)
    }
}
