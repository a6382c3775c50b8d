//! Chooses between the two runners, and finds out how much of the sandbox the system provides.

use std::io;

use super::runner::TestData;
use super::{HiddenPaths, Purpose, Runner, portable};
use crate::model::{RunnerKind, SandboxMode, SandboxStatus};

/// Makes runners that all have the same sandbox.
pub struct Launcher {
    sandbox_status: SandboxStatus,
    purpose: Purpose,
    /// Set for the native runner.
    #[cfg(target_os = "linux")]
    pool: Option<super::linux::Pool>,
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
impl Launcher {
    pub fn new(
        runner: RunnerKind,
        sandbox: SandboxMode,
        purpose: Purpose,
        hidden_paths: &HiddenPaths,
    ) -> io::Result<Self> {
        let status = |gaps| SandboxStatus {
            runner,
            sandbox,
            gaps,
        };
        match runner {
            RunnerKind::Portable => Ok(Self {
                sandbox_status: status(Vec::new()),
                purpose,
                #[cfg(target_os = "linux")]
                pool: None,
            }),
            #[cfg(target_os = "linux")]
            RunnerKind::Native => {
                let sandboxed = sandbox != SandboxMode::Off;
                let (pool, gaps) = super::linux::Pool::start(sandboxed, purpose, hidden_paths)?;
                Ok(Self {
                    sandbox_status: status(gaps),
                    purpose,
                    pool: Some(pool),
                })
            }
            #[cfg(not(target_os = "linux"))]
            RunnerKind::Native => Err(io::Error::other("the native runner needs Linux")),
        }
    }

    pub fn sandbox_status(&self) -> &SandboxStatus {
        &self.sandbox_status
    }

    pub fn runner(&self) -> Box<dyn Runner + '_> {
        self.new_runner(TestData::Covered)
    }

    /// A runner for checkers and interactors, which open a case's files by name.
    pub fn runner_with_data(&self) -> Box<dyn Runner + '_> {
        self.new_runner(TestData::Visible)
    }

    fn new_runner(&self, data: TestData) -> Box<dyn Runner + '_> {
        #[cfg(target_os = "linux")]
        if let Some(pool) = &self.pool {
            return Box::new(pool.runner(data));
        }
        Box::new(portable::Portable(self.purpose))
    }
}
