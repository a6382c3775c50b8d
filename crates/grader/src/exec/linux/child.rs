//! What a supervisor's child does to itself before it becomes the solution.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::process::{Resource, Signal};

use super::rlimit::limit;
use super::sandbox::Confinement;
use crate::exec::{Purpose, cpu_cutoff};
use crate::model::{Limits, Size};

/// The stack may grow past the memory limit, so that deep recursion ends as MLE.
const STACK_HEADROOM: Size = Size::mib(64);
/// Each thread reserves a stack of this size too, and a larger one can be refused.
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
    pub fn get_ready(&self) -> io::Result<()> {
        let [stdin, stdout, stderr] = self.streams;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        rustix::process::chdir(self.start_in)?;
        // A session of its own: no terminal, and one signal reaches its whole group.
        rustix::process::setsid()?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        self.set_limits()?;
        self.confinement
            .as_ref()
            .map_or(Ok(()), Confinement::enforce)
    }

    fn set_limits(&self) -> io::Result<()> {
        let Limits {
            cpu,
            memory,
            output,
            ..
        } = self.limits;
        let largest_stack = match self.purpose {
            Purpose::Judging => MAX_STACK,
            Purpose::Building => COMPILER_STACK,
        };
        for (resource, wanted) in [
            (Resource::Core, 0),
            // Only a backstop, for when the supervisor cannot act.
            (
                Resource::Cpu,
                (cpu_cutoff(cpu).0 + Duration::from_secs(3)).as_secs(),
            ),
            // One byte more than is allowed, so that a file at the cap is seen to be over.
            (Resource::Fsize, output.0 + 1),
            (
                Resource::Stack,
                (memory.0 + STACK_HEADROOM.0).min(largest_stack.0),
            ),
        ] {
            limit(resource, wanted)?;
        }
        Ok(())
    }
}
