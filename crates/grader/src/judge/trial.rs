//! Single runs for a problem setter's tools, outside any plan.

use std::fs::File;
use std::io::{self, Read, Write};

use super::case::{Attempt, Play, Runners};
use super::plan::{Cast, Job};
use super::ruling::Ruling;
use super::task::Task;
use super::tool::Call;
use super::{batch, interact};
use crate::build::{BuildError, Programs};
use crate::exec::{Runner, interrupt};
use crate::model::{Diagnostic, Limits, Problem, Program, Solution, Source, Trial, Verdict, text};

/// Judges `solution` on a case that need not be one of the problem's.
pub fn try_case(
    problem: &Problem,
    solution: &Solution,
    task: Task,
    programs: &Programs,
    runners: &mut Runners,
) -> Result<Trial, Diagnostic> {
    let cast = cast(&solution.source, task, programs)?;
    let limits = cast.solution.allowance.applied_to(task.suite.limits);
    let job = Job {
        problem,
        solution,
        cast,
        task,
        limits,
        worth: None,
        overtime: None,
        twin: 0,
        streak: None,
    };
    let mut run =
        |patient| Attempt::run(&job, runners, patient, &|| interrupt::received().is_some());
    let attempt = run(false).and_then(|first| {
        if first.is_doubtful(true) {
            run(true)
        } else {
            Ok(first)
        }
    });
    attempt
        .and_then(Attempt::trial)
        .map_err(|cause| Diagnostic::new(text::reason(&cause)))
}

fn cast<'p>(solution: &Source, task: Task, programs: &'p Programs) -> Result<Cast<'p>, Diagnostic> {
    Cast::new(solution, task.judging, programs).map_err(|error| match error {
        BuildError::Tool { error, .. } => error,
        BuildError::Compile(log) => Diagnostic {
            path: solution.path().map(Into::into),
            ..Diagnostic::new("this does not compile").help(text::first_error(&log))
        },
        BuildError::Interrupted => Diagnostic::new("interrupted"),
    })
}

/// What `checkers`, or else the comparison, make of `output`.
pub fn rule_on(
    task: Task,
    checkers: &[&Program],
    output: &mut dyn Read,
    runner: &mut dyn Runner,
) -> io::Result<(Verdict, String)> {
    let ruling = if checkers.is_empty() {
        let mut capture = batch::capture(&task)?;
        io::copy(output, &mut capture)?;
        batch::against_answer(&task, &mut capture)?
    } else {
        let call = Call::new(task, runner)?;
        call.give(output)?;
        call.check(checkers, runner, &|| interrupt::received().is_some())?
    };
    Ok((ruling.verdict, ruling.message.unwrap_or_default()))
}

/// Writes to `answer` what `solution` makes of a case, under generous limits.
pub fn output_of(
    task: Task,
    solution: &Source,
    programs: &Programs,
    runners: &mut Runners,
    answer: &mut dyn Write,
) -> Result<(), Diagnostic> {
    let failed = |why: String| {
        Diagnostic::new(format!(
            "the reference failed on `{}`: {why}",
            task.case.name
        ))
        .path(solution.path().unwrap_or(&task.case.input))
    };
    let cast = cast(solution, task, programs)?;
    let cancelled = || interrupt::received().is_some();
    let limits = Limits::GENEROUS;
    let play = Play {
        task,
        solution: cast.solution,
        limits,
        cutoff: limits,
        patient: true,
        cancelled: &cancelled,
    };
    let [runner, other] = &mut runners.0;
    let mut produce = || -> io::Result<Ruling> {
        let Some(interactor) = cast.interactor else {
            let mut pass = batch::run(&play, None, &mut **runner)?;
            pass.output
                .as_mut()
                .map_or(Ok(0), |output| io::copy(output.output(), answer))?;
            return Ok(pass.ruling);
        };
        let call = Call::new(task, &mut **other)?;
        let pass = interact::converse(&play, interactor, &call, [&mut **runner, &mut **other])?;
        io::copy(&mut File::open(call.output())?, answer)?;
        Ok(pass.ruling)
    };
    match produce().map_err(|cause| failed(text::reason(&cause)))? {
        ruling if ruling.verdict == Verdict::Accepted => Ok(()),
        ruling => Err(failed(format!(
            "{}, {}",
            ruling.verdict,
            ruling.message.unwrap_or_default()
        ))),
    }
}
