//! Answers whether a problem can go in a contest.

use std::ptr;

use super::{Bench, advice, data, labels, timing};
use crate::build::Programs;
use crate::exec::interrupt;
use crate::judge::Known;
use crate::load::Project;
use crate::model::{Diagnostic, Problem, Report, Source, Verdict};

/// Takes out the programs that this machine has no toolchain for, and counts them as not checked.
pub fn drop_unbuildable(project: &mut Project, bench: &Bench) {
    let Project {
        problems,
        unchecked,
        warnings,
        ..
    } = project;
    let mut can_build = |source: &Source| {
        let lack = bench.builder.lacks(source).map(|error| Diagnostic {
            path: source.path().map(Into::into),
            ..error
        });
        lack.map(|lack| unchecked.push(lack)).is_none()
    };
    problems.retain(|problem| problem.judging.tools().all(|tool| can_build(&tool.source)));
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
            validators.retain(|validator| can_build(&validator.tool.source));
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
    known: &Known,
    fail_fast: bool,
    bench: &Bench,
    report: &mut Report<'p>,
) {
    for problem in problems {
        data::check(problem, programs, bench, report);
        advice::duplicates(problem, &mut report.warnings);
        let mut labels = problem
            .solutions
            .iter()
            .flat_map(|solution| &solution.label);
        if !labels.any(|label| label.expected() == [Verdict::Accepted]) {
            let error = Diagnostic::new(format!(
                "`{}` has no accepted solution that runs here",
                problem.id
            ));
            report.errors.push(Diagnostic {
                path: problem.package.clone(),
                ..error.help("add one; nothing else shows that the answers can be reached")
            });
        }
    }
    if !fail_fast || report.faults.is_empty() {
        bench.judge(problems, programs, known, false, report);
    }
    if interrupt::received().is_some() {
        return;
    }
    for results in report
        .results
        .chunk_by_mut(|a, b| ptr::eq(a.problem, b.problem))
    {
        for result in results.iter_mut() {
            labels::check(result, &mut report.warnings);
            report.warnings.extend(advice::lone_catch(result));
        }
        report
            .timings
            .extend(timing::review(results, &mut report.warnings));
    }
}
