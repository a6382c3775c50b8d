//! The steps that a supervisor's child takes between `vfork` and `exec`.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;

use rustix::process::Signal;

use super::sandbox::Confinement;
use crate::exec::Purpose;
use crate::exec::unix::rlimit;
use crate::model::Limits;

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
        for (resource, wanted) in rlimit::of_run(self.limits, self.purpose) {
            rlimit::set_limit(resource, wanted)?;
        }
        let confinement = self.confinement.as_ref();
        confinement.map_or(Ok(()), Confinement::enforce)
    }
}
