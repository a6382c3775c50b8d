//! Runs a generator, a validator or a custom scorer: in a fresh folder, and under generous limits.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use super::runners::Runners;
use crate::exec::{Outcome, Run, Scratch, Stdout};
use crate::judge::{test_data, verdict};
use crate::model::{Case, Limits, Program, Size, Verdict};

/// What a helper program is given.
#[derive(Default)]
pub struct HelperRun<'a> {
    pub arguments: Vec<OsString>,
    pub stdin: Option<File>,
    /// Files outside its folder that it may read.
    pub reads: Vec<PathBuf>,
    /// The files that come with this case, and those that come with the program, are copied into its folder.
    pub case: Option<&'a Case>,
}

pub struct HelperOutcome {
    pub outcome: Outcome,
    /// The verdict and the reason, unless the program exited with 0 within the limits.
    pub failure: Option<(Verdict, String)>,
    /// The folder that it ran in, with any files that it wrote.
    pub folder: Scratch,
}

impl HelperRun<'_> {
    pub fn run(
        self,
        program: &Program,
        stdout: &mut dyn Write,
        runners: &mut Runners,
    ) -> io::Result<HelperOutcome> {
        let folder = runners.main.folder()?;
        let provided_size = match self.case {
            Some(case) => test_data::copy_files(program, case, folder.path())?,
            None => Size(0),
        };
        let (stdout, cancelled) = (Stdout::Sink(stdout), runners.cancellation());
        let mut outcome = runners.main.run(Run {
            arguments: self.arguments,
            stdin: self.stdin,
            reads: self.reads,
            provided_size,
            excuse_cpu_wait: true,
            ..Run::new(program, &folder, Limits::GENEROUS, stdout, &cancelled)
        })?;
        outcome.shorten_paths(program);
        Ok(HelperOutcome {
            failure: verdict::of_helper_run(&outcome, &Limits::GENEROUS),
            outcome,
            folder,
        })
    }
}
