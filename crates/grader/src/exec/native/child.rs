//! What a supervisor's child does to itself before it becomes the solution.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Resource, Signal};

use super::rlimit::limit;
use super::sandbox::Confinement;
use crate::exec::sys::CleanPages;
use crate::exec::{Purpose, cpu_cutoff};
use crate::model::{Limits, Size};

/// The stack may grow past the memory limit, so that deep recursion ends as MLE.
const STACK_HEADROOM: Size = Size::mib(64);
/// Each thread reserves a stack of this size too, and a larger one can be refused.
const LARGEST_STACK: Size = Size::mib(4096);
const COMPILER_STACK: Size = Size::mib(256);
/// Written to `clear_refs`, this sets a process's peak memory to what it has now.
const RESET_PEAK: &[u8] = b"5";

pub struct Child {
    pub limits: Limits,
    pub purpose: Purpose,
    pub confinement: Option<Confinement>,
    pub clean_pages: Arc<CleanPages>,
}

impl Child {
    pub fn get_ready(&mut self) -> io::Result<()> {
        // A session of its own: no terminal, and one signal reaches its whole group.
        rustix::process::setsid()?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        self.set_limits()?;
        let clear_refs = OpenOptions::new().write(true).open("/proc/self/clear_refs");
        self.confinement
            .take()
            .map_or(Ok(()), Confinement::enforce)?;

        // The solution inherits our peak memory, most of which is our own code.
        // Where that cannot be shed, tiny programs read 2 MiB too high.
        if let Ok(mut clear_refs) = clear_refs {
            self.clean_pages.release();
            let _ = clear_refs.write(RESET_PEAK);
        }
        Ok(())
    }

    fn set_limits(&self) -> io::Result<()> {
        let Limits {
            cpu,
            memory,
            output,
            ..
        } = self.limits;
        let largest_stack = match self.purpose {
            Purpose::Judging => LARGEST_STACK,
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
