//! Single runs outside a plan, for `stress`, `shrink`, `gen`, `add` and `verify`.

use std::fs::File;
use std::io::{self, Read, Write};

use super::case::{CaseRun, Machine, judge_case, run_solution};
use super::programs::BuiltPrograms;
use super::runners::Runners;
use super::spec::RunSpec;
use crate::build::{BuildError, Programs};
use crate::judge::case_context::CaseContext;
use crate::judge::check::capture::Capture;
use crate::judge::check::check_output;
use crate::judge::check::external::Checkers;
use crate::judge::check::result::CheckResult;
use crate::judge::failure::{evidence, source_line};
use crate::model::{Diagnostic, Limits, Program, RunResult, Source, Verdict, text};

/// Judges `solution` on a case that need not be one of the problem's.
pub fn judge_one_case(
    context: CaseContext,
    solution: &Source,
    programs: &Programs,
    runners: &mut Runners,
) -> Result<RunResult, Diagnostic> {
    run_one_case(context, solution, programs, runners, None)
}

/// Like `judge_one_case`, but the output is not checked. It is written to `output`.
pub fn run_unchecked(
    context: CaseContext,
    solution: &Source,
    programs: &Programs,
    runners: &mut Runners,
    output: &mut dyn Write,
) -> Result<RunResult, Diagnostic> {
    run_one_case(context, solution, programs, runners, Some(output))
}

fn run_one_case(
    context: CaseContext,
    solution: &Source,
    programs: &Programs,
    runners: &mut Runners,
    unchecked_output: Option<&mut dyn Write>,
) -> Result<RunResult, Diagnostic> {
    let programs = &find_programs(solution, context, programs)?;
    let limits = programs.solution.allowance.applied_to(context.suite.limits);
    let cancelled = runners.cancellation();
    let mut spec = spec(context, programs, limits, &cancelled);
    spec.checks_output = unchecked_output.is_none();
    let finish = |mut run: CaseRun| {
        if let (Some(capture), Some(copy)) = (&mut run.last_pass.output, unchecked_output) {
            io::copy(capture.rewound(), copy)?;
        }
        run_result(run, programs.solution)
    };
    judge_case(spec, &Machine::new(true), runners, finish)
        .flatten()
        .map_err(|cause| Diagnostic::new(text::reason(&cause)))
}

fn run_result(run: CaseRun, solution: &Program) -> io::Result<RunResult> {
    let (pass, mut output) = (run.last_pass, Vec::new());
    if let Some(mut capture) = pass.output
        && pass.check.verdict.is_failure()
    {
        capture
            .rewound()
            .take(RunResult::MAX_OUTPUT as u64)
            .read_to_end(&mut output)?;
    }
    Ok(RunResult {
        verdict: pass.check.verdict,
        message: pass.check.advised_message(),
        usage: run.usage,
        output,
        dialogue: pass.dialogue,
        stderr: evidence::stderr_tail(&pass.outcome.stderr),
        source_line: source_line::find(solution, pass.check.verdict, &pass.outcome.stderr_text()),
    })
}

/// Runs a reference solution under generous limits, and writes its output to `answer`.
pub fn write_answer(
    context: CaseContext,
    reference: &Source,
    programs: &Programs,
    runners: &mut Runners,
    answer: &mut dyn Write,
) -> Result<(), Diagnostic> {
    let programs = &find_programs(reference, context, programs)?;
    let cancelled = runners.cancellation();
    let mut spec = spec(context, programs, Limits::GENEROUS, &cancelled);
    spec.excuse_cpu_wait = true;
    let mut run = || -> io::Result<CheckResult> {
        let mut folder = None;
        let mut pass = run_solution(spec, &mut folder, runners)?;
        pass.find_cause(programs.solution, context);
        if let Some(output) = &mut pass.output {
            io::copy(output.rewound(), answer)?;
        } else if let Some(folder) = folder {
            // In an interactive task, the answer is what the interactor wrote for the checker.
            io::copy(&mut File::open(folder.output())?, answer)?;
        }
        Ok(pass.check)
    };
    let reason = match run() {
        Ok(check) if check.verdict == Verdict::Accepted => return Ok(()),
        Ok(check) => format!(
            "{}, {}",
            check.verdict,
            check.advised_message().unwrap_or_default()
        ),
        Err(cause) => text::reason(&cause),
    };
    let name = &context.case.name;
    let error = Diagnostic::new(format!("the reference failed on `{name}`: {reason}"));
    Err(error.path(reference.path().unwrap_or(&context.case.input)))
}

/// Checks an output that no solution wrote, and returns the verdict and its message.
pub fn check_given_output(
    context: CaseContext,
    checkers: &[&Program],
    output: &mut dyn Read,
    runners: &mut Runners,
) -> io::Result<(Verdict, String)> {
    let mut capture = Capture::new(context)?;
    io::copy(output, &mut capture)?;
    let checkers = Checkers {
        programs: checkers,
        cancelled: &runners.cancellation(),
        runner: &mut *runners.main,
    };
    let checked = check_output(context, checkers, Some(&mut capture), &mut None)?;
    let check = checked.ok_or_else(|| io::Error::other("the output was not checked"))?;
    Ok((check.verdict, check.message.unwrap_or_default()))
}

fn spec<'a>(
    context: CaseContext<'a>,
    programs: &'a BuiltPrograms,
    limits: Limits,
    cancelled: &'a dyn Fn() -> bool,
) -> RunSpec<'a> {
    RunSpec {
        context,
        programs,
        limits,
        cutoff: limits,
        excuse_cpu_wait: false,
        spectator: None,
        is_full: false,
        checks_output: true,
        cancelled,
    }
}

fn find_programs<'p>(
    solution: &Source,
    context: CaseContext,
    programs: &'p Programs,
) -> Result<BuiltPrograms<'p>, Diagnostic> {
    if let Source::Outputs(outputs) = solution {
        return Err(outputs.cannot_run());
    }
    BuiltPrograms::new(solution, context.judging, programs).map_err(|error| match error {
        BuildError::JudgeFailure { error, .. } => error,
        BuildError::Compile(log) => Diagnostic::new("this does not compile")
            .maybe_path(solution.path())
            .help(text::first_error(&log)),
        BuildError::Interrupted => Diagnostic::new("interrupted"),
    })
}
