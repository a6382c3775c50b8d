//! The Kattis/ICPC problem package format, from legacy to 2025-09.

mod arguments;
mod data;
mod domjudge;
mod expectations;
mod generators;
mod glob;
pub mod helpers;
mod languages;
mod links;
mod metadata;
mod packaging;
mod scoring;
mod settings;
mod strays;
mod submissions;

use self::arguments::Recipients;
use self::helpers::{Helpers, Validators};
use self::links::Links;
use self::metadata::Metadata;
use super::PackageLimits;
use super::package_dir::{LoadError, PackageDir};
use crate::model::{
    Checker, CheckerProtocol, CheckerScore, Diagnostic, Judging, Jury, NamedFiles, Problem, Source,
    TaskType, TimeLimit, ValidationKind,
};

/// With `is_forced`, the user has chosen the language of the problem's solutions.
/// With `has_limit`, the user has set the time limit.
pub fn read(
    dir: &mut PackageDir,
    problem: &mut Problem,
    is_forced: bool,
    has_limit: bool,
) -> Result<PackageLimits, LoadError> {
    let links = Links::read(dir)?;
    let metadata = Metadata::read(dir, has_limit)?;
    let has_limit = has_limit || metadata.limits.time != TimeLimit::FromSolutions;
    (problem.title, problem.timing) = (metadata.title.clone(), metadata.timing);
    strays::at_top(dir);
    packaging::check_include(dir);

    let helpers = Helpers {
        metadata: &metadata,
        links: &links,
    };
    let judging = judging(dir, &helpers)?;
    let for_inputs = helpers.validators(dir, &["input_format_validators", "input_validators"]);
    let for_answers = helpers.validators(dir, &["answer_validators"]);
    let recipients = Recipients {
        metadata: &metadata,
        judging: &judging,
        input_validators: &for_inputs.names,
        answer_validators: &for_answers.names,
        metadata_file: &dir.root.join("problem.yaml"),
    };
    let tree = data::read(dir, &recipients, problem)?;
    problem.judging = judging;
    if !problem
        .suites
        .iter()
        .any(|suite| suite.name.starts_with("secret"))
    {
        let error =
            Diagnostic::new("the package has no secret cases").path(dir.root.join("data/secret"));
        return Err(error.help("if they are generated, generate them; for the samples alone, give --data that folder").into());
    }
    links.refuse_leaks(dir, problem)?;
    generators::check(dir);
    let score_tree = scoring::score_tree(&tree, &metadata, problem)?;
    if scoring::wants_grader(&score_tree.root) {
        problem.judging.custom_scorer = Some(helpers.custom_scorer(dir)?);
    }
    problem.score_tree = Some(score_tree);

    set_validators(dir, &mut problem.jury, for_inputs, for_answers);
    problem.jury.answers_may_be_notes = metadata.answers_are_outputs != Some(true);
    problem.jury.solutions = match submissions::read(dir, &metadata, &links, problem) {
        // Someone who only tests a solution does not need them.
        Err(_) if has_limit && !problem.solutions.is_empty() => Vec::new(),
        solutions => solutions?,
    };
    if problem.solutions.is_empty() {
        let expectations = problem
            .jury
            .solutions
            .iter()
            .flat_map(|solution| &solution.expectation);
        problem.judging.sought_messages = expectations
            .flat_map(|expectation| expectation.messages())
            .cloned()
            .collect();
    }
    for solution in &mut problem.solutions {
        packaging::apply(dir, &metadata, &links, &mut solution.source, !is_forced);
    }
    if problem.cases().any(|case| case.options.files.is_some()) {
        for solution in problem
            .solutions
            .iter_mut()
            .chain(&mut problem.jury.solutions)
        {
            if let Source::Code(code) = &mut solution.source {
                code.packaging.runs_among_its_files = true;
            }
        }
    }
    Ok(metadata.limits)
}

fn judging(dir: &mut PackageDir, helpers: &Helpers) -> Result<Judging, LoadError> {
    let metadata = helpers.metadata;
    let mut checkers = helpers.checkers(dir)?;
    if metadata.interactive && checkers.len() > 1 {
        return Err(dir.unsupported("an interactive problem with several validators"));
    }
    Ok(Judging {
        task: match checkers.pop_if(|_| metadata.interactive) {
            Some(interactor) => TaskType::Interactive(Box::new(interactor)),
            None => TaskType::Batch(NamedFiles::default()),
        },
        checker: Checker::from_helpers(checkers),
        protocol: CheckerProtocol::Kattis,
        checker_score: if metadata.needs_score || metadata.scoring && !metadata.legacy {
            CheckerScore::Score {
                required: metadata.needs_score,
            }
        } else {
            CheckerScore::Forbidden
        },
        passes: metadata.passes,
        counts_stderr: !metadata.legacy,
        helper_time: metadata.helper_time,
        helper_memory: metadata.helper_memory,
        ..Judging::default()
    })
}

/// A file that is meant to be invalid cannot be tried unless every validator runs: any of them may be the one to reject it.
fn set_validators(
    dir: &mut PackageDir,
    jury: &mut Jury,
    for_inputs: Validators,
    for_answers: Validators,
) {
    let untried = jury
        .validation_cases
        .extract_if(.., |probe| match probe.kind {
            ValidationKind::InvalidInput => {
                for_inputs.some_cannot_run || for_inputs.usable.is_empty()
            }
            ValidationKind::InvalidAnswer => {
                for_answers.some_cannot_run || for_answers.usable.is_empty()
            }
            ValidationKind::Output(..) => false,
        });
    dir.unchecked.extend(untried.map(|probe| {
        Diagnostic::new(
            "this is meant to be invalid, but the validators for it are missing or cannot run",
        )
        .path(probe.case.input)
    }));
    (jury.validators, jury.answer_validators) = (for_inputs.usable, for_answers.usable);
}
