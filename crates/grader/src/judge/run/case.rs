//! Judges one solution on one case: runs each pass, and checks its output.

use std::io;
use std::sync::{PoisonError, RwLock};

use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use super::{batch, interactive};
use crate::exec::{Ending, StopReason};
use crate::judge::check::check_output;
use crate::judge::check::external::CheckerFolder;
use crate::judge::check::result::CheckResult;
use crate::judge::verdict::{self, crash};
use crate::model::{CheckerProtocol, Program, TaskType, Usage, Verdict};

const ONLY_ONE_PASS: &str = "it wrote nextpass.in, and the problem has only one pass; set `passes` (--passes), or in a package `type: multi-pass`";

/// Lets a run have the machine to itself.
#[derive(Default)]
pub struct Machine {
    /// Ordinary runs share this lock, and a second run holds it alone.
    pub lock: RwLock<()>,
    /// Whether several cases run at once.
    pub is_crowded: bool,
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
/// could explain a TLE, the case is run a second time, alone, and that run counts.
pub fn judge_case<T>(
    spec: RunSpec,
    machine: &Machine,
    runners: &mut Runners,
    finish: impl FnOnce(CaseRun) -> T,
) -> io::Result<T> {
    let shared = machine.lock.read().unwrap_or_else(PoisonError::into_inner);
    let first = run_passes(&spec, runners)?;
    let PassResult {
        outcome,
        check,
        held_up,
        ..
    } = &first.last_pass;
    let was_held_up = *held_up && outcome.ending == Ending::Stopped(StopReason::Wall);
    let is_doubtful =
        was_held_up || verdict::load_could_explain(outcome, &spec.limits, machine.is_crowded);
    if check.verdict != Verdict::Time || !is_doubtful {
        return Ok(finish(first));
    }
    drop((first, shared));
    let _alone = machine.lock.write().unwrap_or_else(PoisonError::into_inner);
    let second = run_passes(
        &RunSpec {
            excuse_cpu_wait: true,
            ..spec
        },
        runners,
    )?;
    Ok(finish(CaseRun {
        is_second_run: true,
        ..second
    }))
}

/// Runs the solution once. The verdict is AC if only the output is left to check.
pub fn run_solution(
    spec: &RunSpec,
    folder: &mut Option<CheckerFolder>,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let mut pass = match &spec.context.judging.task {
        TaskType::Batch(files) => {
            let input = folder
                .as_ref()
                .map_or(&*spec.context.case.input, CheckerFolder::input);
            batch::run(spec, files, input, &mut *runners.main)?
        }
        TaskType::Interactive(_) => {
            let folder = CheckerFolder::get_or_create(folder, spec.context, &mut *runners.checker)?;
            interactive::run(spec, folder, runners)?
        }
    };
    pass.outcome.shorten_paths(spec.programs.solution);
    Ok(pass)
}

fn run_passes(spec: &RunSpec, runners: &mut Runners) -> io::Result<CaseRun> {
    let judging = spec.context.judging;
    // The folder is made when a checker or an interactor first needs it, and lasts through all the passes.
    let mut folder = None;
    let (mut usage, mut number) = (Usage::default(), 0);
    let last_pass = loop {
        number += 1;
        let mut pass = run_and_check(spec, &mut folder, runners)?;
        usage = usage.max(pass.outcome.usage);
        let wants_next = folder
            .as_mut()
            .map_or(Ok(false), CheckerFolder::take_next_input)?;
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
    let sought = &judging.sought_messages;
    let found_messages = folder.map_or(Ok(Vec::new()), |folder| folder.find_messages(sought))?;
    Ok(CaseRun {
        last_pass,
        usage,
        found_messages,
        has_unread_result,
        is_second_run: false,
    })
}

/// Why the checker should not have asked for another pass, when none follows.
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

fn run_and_check(
    spec: &RunSpec,
    folder: &mut Option<CheckerFolder>,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let mut pass = run_solution(spec, folder, runners)?;
    if pass.check.verdict == Verdict::Accepted {
        let (checkers, output) = (&spec.programs.checkers, pass.output.as_mut());
        let checked = check_output(
            spec.context,
            checkers,
            output,
            folder,
            &mut *runners.checker,
            spec.cancelled,
        )?;
        pass.check = checked.unwrap_or(pass.check);
        // When a thread runs out of memory, the program may still exit with 0.
        if pass.check.verdict == Verdict::WrongAnswer
            && let Some(refused) = verdict::of_refusal(&pass.outcome, &spec.limits)
        {
            pass.check = refused.into();
        }
    }
    if let Some(reason) = why_not_its_fault(spec.programs.solution, &pass) {
        pass.check = CheckResult::new(Verdict::Judge, reason.to_owned());
    }
    Ok(pass)
}

/// The reason, if the solution failed because it could not start here, or was not given a module that it needs.
fn why_not_its_fault<'p>(solution: &'p Program, pass: &PassResult) -> Option<&'p str> {
    // Only a program that we did not build can have been made for another system.
    if let (None, Ending::Exited(code @ 1..)) = (&solution.source_folder, pass.outcome.ending)
        && let Some(reason) = crash::start_failure(code, &pass.outcome.stderr_text())
    {
        return Some(reason);
    }
    if pass.check.verdict == Verdict::RunTime {
        crash::withheld_module(solution, &pass.outcome.stderr_text())
    } else {
        None
    }
}
