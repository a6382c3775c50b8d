//! What goes into one run of a solution, and what comes out. Every task type uses these two.

use std::io::{self, Write};
use std::sync::mpsc::Sender;

use super::programs::BuiltPrograms;
use super::recording::Recording;
use crate::exec::Outcome;
use crate::judge::case_context::CaseContext;
use crate::judge::cause::{self, FileUse};
use crate::judge::check::capture::Capture;
use crate::judge::check::result::CheckResult;
use crate::judge::failure::evidence;
use crate::model::{Cause, DialogueLine, Limits, Program, Speaker, Verdict};

#[derive(Clone, Copy)]
pub struct RunSpec<'a> {
    pub context: CaseContext<'a>,
    pub programs: &'a BuiltPrograms<'a>,
    /// The limits that decide the verdict.
    pub limits: Limits,
    /// The limits at which the solution is stopped. They are higher when `verify` measures how slow it is.
    pub cutoff: Limits,
    /// Time spent waiting for a core is not counted, and the wall-clock limit grows by the interactor's CPU limit.
    pub excuse_cpu_wait: bool,
    pub cancelled: &'a dyn Fn() -> bool,
    pub spectator: Option<&'a Spectator<'a>>,
    /// Under `--full`, more of stderr is recorded, and so is the whole dialogue.
    pub is_full: bool,
    /// If this is false, a run that ends well is AC, whatever it printed.
    pub checks_output: bool,
}

/// A person who watches an interactive task as it runs.
pub struct Spectator<'a> {
    pub dialogue: Sender<(Speaker, Vec<u8>)>,
    /// Gets the solution's stderr as it arrives.
    pub stderr: &'a (dyn Fn(&[u8]) + Sync),
}

impl Write for &Spectator<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.stderr)(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The result of one pass. Most problems have one pass for each case.
pub struct PassResult {
    pub outcome: Outcome,
    pub check: CheckResult,
    /// What the solution printed, in a batch task.
    pub output: Option<Capture>,
    /// The last lines that were exchanged, in an interactive task.
    pub dialogue: Option<Vec<DialogueLine>>,
    pub whole_dialogue: Option<Recording>,
    pub whole_stderr: Recording,
    pub file_use: FileUse,
    /// How many bytes the solution printed.
    pub printed: u64,
    /// The interactor or the relay may have used up the solution's wall-clock time.
    pub held_up: bool,
}

impl PassResult {
    /// Looks for the likely cause if the solution failed, unless its output has already shown one.
    pub fn find_cause(&mut self, solution: &Program, context: CaseContext) {
        let check = &mut self.check;
        let has_failed = check.verdict.is_failure() && check.verdict != Verdict::Judge;
        if has_failed && check.cause.is_none() && solution.outputs.is_none() {
            check.cause = cause::find(
                solution,
                &self.outcome,
                check.verdict,
                &self.file_use,
                &context.suite.cases,
            )
            .or_else(|| {
                let is_stalled = self.dialogue.is_some() && check.verdict == Verdict::Time;
                is_stalled.then(|| cause::of_waiting(solution, &self.outcome))?
            })
            .or_else(|| evidence::has_nul_bytes(context).then_some(Cause::NulBytes));
        }
    }
}
