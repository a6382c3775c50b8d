//! Judges one solution on one case: runs each pass, and checks its output.

use std::io;
use std::sync::{PoisonError, RwLock};

use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use super::{batch, communication, interactive, output_only};
use crate::exec::{Ending, StopReason};
use crate::judge::check::check_output;
use crate::judge::check::external::{CheckerFolder, Checkers};
use crate::judge::check::result::CheckResult;
use crate::judge::verdict::{self, crash};
use crate::model::{CheckerProtocol, Program, TaskType, Usage, Verdict};

const ONLY_ONE_PASS: &str = "it wrote nextpass.in, and the problem has only one pass; set `passes` (--passes), or in a package `type: multi-pass`";

/// Lets a run have the machine to itself.
pub struct Machine {
    /// Ordinary runs share this lock, and a second run holds it alone.
    lock: RwLock<()>,
    /// Whether several cases run at once.
    is_crowded: bool,
}

impl Machine {
    pub fn new(is_crowded: bool) -> Self {
        let lock = RwLock::new(());
        Self { lock, is_crowded }
    }
}

/// All the passes of a solution on one case.
pub struct CaseRun {
    pub last_pass: PassResult,
    /// The most that any pass used.
    pub usage: Usage,
    pub found_messages: Vec<String>,
    /// The interactor wrote a result for a checker, and the problem has no checker to read it.
    pub has_unread_result: bool,
    pub is_second_run: bool,
}

/// Judges the case, and gives the run to `finish` while it still holds the machine. If a busy machine
/// could explain a TLE, the case is run again while no other run uses `machine`, and that run counts.
pub fn judge_case<T>(
    mut spec: RunSpec,
    machine: &Machine,
    runners: &mut Runners,
    finish: impl FnOnce(CaseRun) -> T,
) -> io::Result<T> {
    let shared = machine.lock.read().unwrap_or_else(PoisonError::into_inner);
    let mut first = run_passes(spec, runners)?;
    let (pass, outcome) = (&first.last_pass, &first.last_pass.outcome);
    let is_doubtful = pass.held_up && outcome.ending == Ending::Stopped(StopReason::Wall)
        || verdict::load_could_explain(outcome, &spec.limits, machine.is_crowded);
    if pass.check.verdict != Verdict::Time || !is_doubtful {
        return Ok(finish(first));
    }
    if (spec.cancelled)() {
        first.last_pass.check = CheckResult::new(Verdict::Skipped, None);
        return Ok(finish(first));
    }
    drop((first, shared));
    let _alone = machine.lock.write().unwrap_or_else(PoisonError::into_inner);
    spec.excuse_cpu_wait = true;
    let mut second = run_passes(spec, runners)?;
    second.is_second_run = true;
    Ok(finish(second))
}

/// Runs the solution once. The verdict is AC if only the output is left to check.
pub fn run_solution<'a>(
    spec: RunSpec<'a>,
    folder: &mut Option<CheckerFolder<'a>>,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let mut pass = match &spec.context.judging.task {
        TaskType::Batch(files) => {
            let input = folder.as_ref().map(CheckerFolder::input);
            batch::run(
                spec,
                files,
                input.unwrap_or(&spec.context.case.input),
                runners,
            )?
        }
        TaskType::Interactive(_) => {
            let folder = CheckerFolder::get_or_create(folder, spec.context, &mut *runners.checker)?;
            interactive::run(spec, folder, runners)?
        }
        TaskType::Communication(task) => {
            let folder = CheckerFolder::get_or_create(folder, spec.context, &mut *runners.checker)?;
            communication::run(spec, task, folder, runners)?
        }
        TaskType::OutputOnly => output_only::run(spec, runners)?,
    };
    pass.outcome.shorten_paths(spec.programs.solution);
    Ok(pass)
}

pub fn run_passes(spec: RunSpec, runners: &mut Runners) -> io::Result<CaseRun> {
    let judging = spec.context.judging;
    // The folder is made when a checker or an interactor first needs it, and lasts through all the passes.
    let mut folder = None;
    let (mut usage, mut number) = (Usage::default(), 0);
    let last_pass = loop {
        number += 1;
        let mut pass = run_and_check(spec, &mut folder, runners)?;
        usage = usage.max(pass.outcome.usage);
        let wants_next = match &mut folder {
            Some(folder) => folder.take_next_input()?,
            None => false,
        };
        let verdict = pass.check.verdict;
        if wants_next && verdict == Verdict::Accepted && number < judging.passes {
            continue;
        }
        if wants_next && let Some(fault) = next_pass_fault(verdict, judging.passes) {
            pass.check = CheckResult::new(Verdict::Judge, format!("the checker failed: {fault}"));
        } else if number > 1 && verdict.is_failure() {
            let message = pass.check.message.unwrap_or_default();
            pass.check.message = Some(format!("in pass {number}: {message}"));
        }
        break pass;
    };
    let has_unread_result = last_pass.check.verdict == Verdict::Accepted
        && judging.checkers().is_empty()
        && judging.protocol == CheckerProtocol::Testlib
        && folder.as_ref().is_some_and(CheckerFolder::has_output);
    let found_messages = folder.map_or(Ok(Vec::new()), |folder| folder.find_messages())?;
    Ok(CaseRun {
        last_pass,
        usage,
        found_messages,
        has_unread_result,
        is_second_run: false,
    })
}

/// Called when the checker asked for a pass that will not be run. Says how that broke the protocol, if it did.
fn next_pass_fault(verdict: Verdict, max_passes: u32) -> Option<String> {
    match (verdict, max_passes) {
        (Verdict::Accepted, 1) => Some(ONLY_ONE_PASS.to_owned()),
        (Verdict::Accepted, _) => Some(format!("it asked for more than {max_passes} passes")),
        (Verdict::WrongAnswer, 2..) => {
            Some("it rejected the output, yet wrote nextpass.in".to_owned())
        }
        _ => None,
    }
}

fn run_and_check<'a>(
    spec: RunSpec<'a>,
    folder: &mut Option<CheckerFolder<'a>>,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let mut pass = run_solution(spec, folder, runners)?;
    if pass.check.verdict == Verdict::Accepted && spec.checks_output {
        let checkers = Checkers {
            programs: &spec.programs.checkers,
            runner: &mut *runners.checker,
            cancelled: spec.cancelled,
        };
        let checked = check_output(spec.context, checkers, pass.output.as_mut(), folder)?;
        pass.check = checked.unwrap_or(pass.check);
        // When a thread runs out of memory, the program may still exit with 0.
        if pass.check.verdict == Verdict::WrongAnswer
            && let Some(refused) = verdict::of_refused_memory(&pass.outcome, &spec.limits)
        {
            pass.check = refused.into();
        }
    }
    if let Some(reason) = fault_of_the_judge(spec.programs.solution, &pass) {
        pass.check = CheckResult::new(Verdict::Judge, reason.to_owned());
    }
    pass.find_cause(spec.programs.solution, spec.context);
    Ok(pass)
}

/// Explains a failure that is not the solution's fault: it could not start on this machine, or it was
/// not given a module that it needs.
fn fault_of_the_judge<'p>(solution: &'p Program, pass: &PassResult) -> Option<&'p str> {
    // Only a program that we did not build can have been made for another system.
    if let (None, Ending::Exited(code @ 1..)) = (&solution.source_folder, pass.outcome.ending)
        && let Some(reason) = crash::start_failure(code, &pass.outcome.stderr_text())
    {
        return Some(reason);
    }
    if pass.check.verdict == Verdict::RunTime {
        let stderr = pass.outcome.stderr_text();
        crash::withheld_module(solution, &stderr).or_else(|| crash::driver_fault(solution, &stderr))
    } else {
        None
    }
}
