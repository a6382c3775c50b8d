//! The one way to run a solution, over the two runners.

use std::fs::File;
use std::io;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
use super::native;
use super::{Outcome, portable};
use crate::model::{Conditions, Limits, Program, RunnerKind, SandboxMode};

/// One run of a program.
pub struct Run<'a> {
    pub program: &'a Program,
    pub stdin: File,
    /// Takes stdout as it arrives, up to the output limit.
    pub stdout: &'a mut dyn io::Write,
    pub limits: Limits,
    /// Time spent waiting for a core does not count against the wall-clock limit.
    pub patient: bool,
    /// Asked now and then; true ends the run.
    pub cancelled: &'a dyn Fn() -> bool,
}

/// Runs programs one at a time. Each worker has its own.
pub trait Runner {
    /// An error is the runner's failure, never the program's.
    fn run(&mut self, run: Run) -> io::Result<Outcome>;
}

/// Makes runners that all work under the same conditions.
pub struct Launcher {
    conditions: Conditions,
    #[cfg(target_os = "linux")]
    pool: Option<native::Pool>,
}

impl Launcher {
    /// Finds out how much of the sandbox the system gives. `hidden` are the
    /// user's files and folders, which stay unreadable wherever they lie.
    pub fn new(runner: RunnerKind, sandbox: SandboxMode, hidden: &[PathBuf]) -> io::Result<Self> {
        let conditions = Conditions {
            runner,
            sandbox,
            gaps: Vec::new(),
        };
        match runner {
            RunnerKind::Portable => Ok(Self {
                conditions,
                #[cfg(target_os = "linux")]
                pool: None,
            }),
            #[cfg(target_os = "linux")]
            RunnerKind::Native => {
                let (pool, gaps) = native::Pool::start(sandbox != SandboxMode::Off, hidden)?;
                Ok(Self {
                    conditions: Conditions { gaps, ..conditions },
                    pool: Some(pool),
                })
            }
            #[cfg(not(target_os = "linux"))]
            RunnerKind::Native => {
                let _ = hidden;
                Err(io::Error::other("the native runner needs Linux"))
            }
        }
    }

    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    pub fn runner(&self) -> Box<dyn Runner + '_> {
        #[cfg(target_os = "linux")]
        if let Some(pool) = &self.pool {
            return Box::new(pool.runner());
        }
        Box::new(portable::Portable)
    }
}
