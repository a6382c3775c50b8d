//! `grader verify`: checks whether a problem is ready for a contest.

mod checker;
mod expectations;
mod generators;
mod inputs;
mod lints;
#[cfg(test)]
mod tests;
mod time_margins;

use std::ptr;

use crate::build::Programs;
use crate::exec::interrupt;
use crate::judge::{ResultCache, Session};
use crate::load::Project;
use crate::model::{Problem, Report, Source, ValidationKind};

/// Removes the programs that this machine has no toolchain for, and lists them as not checked. A
/// problem is removed whole if it cannot be judged without such a program.
pub fn skip_missing_toolchains(project: &mut Project, session: &Session) {
    let diagnostics = &mut project.diagnostics;
    let mut can_build = |source: &Source| {
        let Some(error) = session.builder.missing_toolchain(source) else {
            return true;
        };
        diagnostics.unchecked.push(error.maybe_path(source.path()));
        false
    };
    project.problems.retain(|problem| {
        let mut helpers = problem.judging.helpers();
        helpers.all(|helper| can_build(&helper.source))
    });
    for problem in &mut project.problems {
        diagnostics.warnings.extend(lints::no_validator(problem));
        let (solutions, jury) = (&mut problem.solutions, &mut problem.jury);
        solutions.retain(|solution| can_build(&solution.source));
        let count = jury.validators.len();
        for validators in [&mut jury.validators, &mut jury.answer_validators] {
            validators.retain(|validator| can_build(&validator.helper.source));
        }
        if jury.validators.len() < count {
            // The missing validator may be the one that rejects these.
            let cases = &mut jury.validation_cases;
            cases.retain(|given| !matches!(given.kind, ValidationKind::InvalidInput));
        }
    }
}

/// Checks the data of `problems`, judges the jury's solutions, and compares each result with its
/// expectation. `programs` must include the validators.
pub fn verify<'p>(
    problems: &'p [Problem],
    programs: &'p Programs,
    result_cache: &ResultCache,
    fail_fast: bool,
    session: &Session,
    report: &mut Report<'p>,
) {
    for problem in problems {
        session.progress.busy("Validating", &problem.id);
        inputs::check(problem, programs, session, report);
        checker::check(problem, programs, session, report);
        let found = &mut report.diagnostics;
        generators::check(problem, session, found);
        found.warnings.extend(lints::duplicate_inputs(problem));
        found.warnings.extend(lints::unconfirmed_answers(problem));
        found.errors.extend(lints::no_accepted_solution(problem));
    }
    if !fail_fast || report.faults.is_empty() {
        session.judge_all(problems, programs, result_cache, false, report);
    }
    if interrupt::received().is_some() {
        return;
    }
    let (all_results, warnings) = (&mut report.results, &mut report.diagnostics.warnings);
    for results in all_results.chunk_by_mut(|a, b| ptr::eq(a.problem, b.problem)) {
        for result in results.iter_mut() {
            expectations::check(result, warnings);
            warnings.extend(lints::caught_by_one_case(result));
        }
        let timing = time_margins::review(results, warnings);
        report.timings.extend(timing);
    }
}
