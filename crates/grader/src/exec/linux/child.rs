//! The steps that a supervisor's child takes between `vfork` and `exec`.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::process::{Resource, Signal};

use super::rlimit::set_limit;
use super::sandbox::Confinement;
use crate::exec::{Purpose, cpu_cutoff};
use crate::model::{Limits, Size};

/// The stack may grow past the memory limit, so that deep recursion ends as MLE.
const STACK_HEADROOM: Size = Size::mib(64);
/// Each thread reserves a stack as large as the limit, and the system may refuse a larger one.
const MAX_STACK: Size = Size::mib(4096);
const COMPILER_STACK: Size = Size::mib(256);

pub struct Child<'a> {
    pub streams: [BorrowedFd<'a>; 3],
    pub start_in: &'a OsStr,
    pub limits: Limits,
    pub purpose: Purpose,
    pub confinement: Option<Confinement>,
}

impl Child<'_> {
    pub fn prepare(&self) -> io::Result<()> {
        let [stdin, stdout, stderr] = self.streams;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        rustix::process::chdir(self.start_in)?;
        // In its own session the program has no terminal, and one signal reaches its whole group.
        rustix::process::setsid()?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        self.set_limits()?;
        let confinement = self.confinement.as_ref();
        confinement.map_or(Ok(()), Confinement::enforce)
    }

    fn set_limits(&self) -> io::Result<()> {
        set_limit(Resource::Core, 0)?;
        // This takes effect only if the supervisor fails to stop the program.
        let cpu = cpu_cutoff(self.limits.cpu).0 + Duration::from_secs(3);
        set_limit(Resource::Cpu, cpu.as_secs())?;
        // With one byte more than is allowed, a file that was cut off here is seen to be too large.
        set_limit(Resource::Fsize, self.limits.output.0 + 1)?;
        let max_stack = match self.purpose {
            Purpose::Judging => MAX_STACK,
            Purpose::Building => COMPILER_STACK,
        };
        let stack = self.limits.memory.0 + STACK_HEADROOM.0;
        set_limit(Resource::Stack, stack.min(max_stack.0))
    }
}
