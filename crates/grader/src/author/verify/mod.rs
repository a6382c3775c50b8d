//! Answers whether a problem can go in a contest.

pub mod expectations;
pub mod inputs;
pub mod lints;

use std::ptr;

use super::prepare::time_limit;
use crate::build::Programs;
use crate::exec::interrupt;
use crate::judge::{ResultCache, Session};
use crate::load::Project;
use crate::model::{Diagnostic, Diagnostics, Problem, Report, Source, Verdict};

/// Takes out the programs that this machine has no toolchain for, and counts them as not checked.
pub fn drop_unbuildable(project: &mut Project, session: &Session) {
    let Project {
        problems,
        diagnostics:
            Diagnostics {
                unchecked,
                warnings,
                ..
            },
        ..
    } = project;
    let mut can_build = |source: &Source| {
        let lack = session
            .builder
            .missing_toolchain(source)
            .map(|error| Diagnostic {
                path: source.path().map(Into::into),
                ..error
            });
        lack.map(|lack| unchecked.push(lack)).is_none()
    };
    problems.retain(|problem| {
        problem
            .judging
            .helpers()
            .all(|helper| can_build(&helper.source))
    });
    let mut unvalidated = Vec::new();
    for problem in problems {
        unvalidated.extend(
            (problem.jury.validators.is_empty() && !problem.jury.needs_no_validator)
                .then(|| (problem.id.clone(), problem.package.clone())),
        );
        problem
            .solutions
            .retain(|solution| can_build(&solution.source));
        let jury = &mut problem.jury;
        for validators in [&mut jury.validators, &mut jury.answer_validators] {
            validators.retain(|validator| can_build(&validator.helper.source));
        }
    }
    warnings.extend(unvalidated.into_iter().map(|(id, path)| Diagnostic {
        path,
        ..Diagnostic::new(format!("no validator has checked the inputs of `{id}`"))
    }));
}

/// `programs` has the validators too.
pub fn verify<'p>(
    problems: &'p [Problem],
    programs: &'p Programs,
    result_cache: &ResultCache,
    fail_fast: bool,
    session: &Session,
    report: &mut Report<'p>,
) {
    for problem in problems {
        inputs::check(problem, programs, session, report);
        lints::duplicates(problem, &mut report.diagnostics.warnings);
        let mut expectations = problem
            .solutions
            .iter()
            .flat_map(|solution| &solution.expectation);
        if !expectations.any(|expectation| expectation.expected() == [Verdict::Accepted]) {
            let error = Diagnostic::new(format!(
                "`{}` has no accepted solution that runs here",
                problem.id
            ));
            report.diagnostics.errors.push(Diagnostic {
                path: problem.package.clone(),
                ..error.help("add one; nothing else shows that the answers can be reached")
            });
        }
    }
    if !fail_fast || report.faults.is_empty() {
        session.judge_all(problems, programs, result_cache, false, report);
    }
    if interrupt::received().is_some() {
        return;
    }
    for results in report
        .results
        .chunk_by_mut(|a, b| ptr::eq(a.problem, b.problem))
    {
        for result in results.iter_mut() {
            expectations::check(result, &mut report.diagnostics.warnings);
            report
                .diagnostics
                .warnings
                .extend(lints::lone_catch(result));
        }
        report.timings.extend(time_limit::review(
            results,
            &mut report.diagnostics.warnings,
        ));
    }
}
