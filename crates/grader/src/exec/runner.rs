//! The interface for running a program, which the Linux runner and the portable runner implement.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Outcome, Scratch};
use crate::model::{Limits, Program, Size};

/// One run of a program.
pub struct Run<'a> {
    pub program: &'a Program,
    /// These follow the program's own arguments.
    pub arguments: Vec<OsString>,
    /// Further files that the program may read in this run.
    pub reads: Vec<PathBuf>,
    /// A folder from `Runner::folder`. The program may write here, and nowhere else.
    pub folder: &'a Scratch,
    pub start_in: &'a Path,
    /// The size of the files that the grader put in the folder. They do not count as output.
    pub provided_size: Size,
    /// With `None`, stdin is empty.
    pub stdin: Option<File>,
    pub stdout: Stdout<'a>,
    pub stderr: Stderr<'a>,
    pub limits: Limits,
    /// Time spent waiting for a core does not count against the wall-clock limit.
    pub excuse_cpu_wait: bool,
    /// Called from time to time. If it returns true, the run is stopped.
    pub cancelled: &'a dyn Fn() -> bool,
    /// Called with each moment at which the program was seen to be blocked on its stdin, its
    /// stdout or a FIFO.
    /// Only the Linux runner can tell.
    pub on_wait: Option<&'a dyn Fn(SystemTime)>,
}

pub enum Stdout<'a> {
    /// The output is written here as it arrives, up to the output limit.
    Sink(&'a mut dyn io::Write),
    /// The program writes straight into this pipe, whose reader must enforce the limit.
    Pipe(File),
}

pub enum Stderr<'a> {
    /// Both ends of it are kept in the `Outcome`.
    Kept,
    /// It is kept, and all of it is also written here as it arrives. An error in writing is ignored.
    Copied(&'a mut dyn io::Write),
    /// The program writes straight into this pipe, and nothing is kept.
    Pipe(File),
}

impl<'a> Stderr<'a> {
    /// The pipe that the program writes into, or the writer that gets a copy.
    pub(super) fn into_parts(self) -> (Option<File>, Option<&'a mut dyn io::Write>) {
        match self {
            Self::Kept => (None, None),
            Self::Copied(copy) => (None, Some(copy)),
            Self::Pipe(pipe) => (Some(pipe), None),
        }
    }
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
            stderr: Stderr::Kept,
            limits,
            excuse_cpu_wait: false,
            cancelled,
            on_wait: None,
        }
    }
}

/// Runs programs one at a time. Each worker thread has its own runner.
pub trait Runner: Send {
    /// An empty folder for the next run. The Linux runner removes it even if the grader is killed.
    fn folder(&mut self) -> io::Result<Scratch>;

    /// An error means that the runner failed. A failure of the program is part of the `Outcome`.
    fn run(&mut self, run: Run) -> io::Result<Outcome>;
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Judging,
    /// Compilers also read the system's headers, and expect to be able to set file modes and times.
    Building,
}

/// Whether a runner's programs can see that the test data exists. The data is covered only when the
/// solutions are untrusted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TestData {
    Covered,
    Visible,
}
