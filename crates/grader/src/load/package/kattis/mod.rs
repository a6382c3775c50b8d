//! The Kattis/ICPC problem package format, from legacy to 2025-09.

mod arguments;
mod data;
mod domjudge;
mod expectations;
mod generators;
mod glob;
mod languages;
mod links;
mod metadata;
mod packaging;
mod scoring;
mod settings;
mod strays;
mod submissions;
mod tools;

use self::arguments::Recipients;
use self::links::Links;
use self::metadata::Metadata;
use self::tools::{Tools, Validators};
use super::PackageLimits;
use super::site::{Refusal, Site};
use crate::model::{
    Diagnostic, Judging, Jury, Marks, ProbeKind, Problem, Source, Style, TimeLimit,
};

/// With `is_forced`, the user has chosen the language of the problem's solutions.
/// With `has_limit`, the user has set the time limit.
pub fn read(
    site: &mut Site,
    problem: &mut Problem,
    is_forced: bool,
    has_limit: bool,
) -> Result<PackageLimits, Refusal> {
    let links = Links::read(site)?;
    let metadata = Metadata::read(site, has_limit)?;
    let has_limit = has_limit || metadata.limits.time != TimeLimit::FromSolutions;
    (problem.title, problem.timing) = (metadata.title.clone(), metadata.timing);
    strays::at_top(site);
    packaging::check_include(site);

    let tools = Tools {
        metadata: &metadata,
        links: &links,
    };
    let judging = judging(site, &tools)?;
    let for_inputs = tools.validators(site, &["input_format_validators", "input_validators"]);
    let for_answers = tools.validators(site, &["answer_validators"]);
    let recipients = Recipients {
        metadata: &metadata,
        judging: &judging,
        input_validators: &for_inputs.names,
        answer_validators: &for_answers.names,
        metadata_file: &site.root.join("problem.yaml"),
    };
    let tree = data::read(site, &recipients, problem)?;
    problem.judging = judging;
    if !problem
        .suites
        .iter()
        .any(|suite| suite.name.starts_with("secret"))
    {
        let error =
            Diagnostic::new("the package has no secret cases").path(site.root.join("data/secret"));
        return Err(error.help("if they are generated, generate them; for the samples alone, give --data that folder").into());
    }
    links.refuse_leaks(site, problem)?;
    generators::check(site);
    let grading = scoring::grading(&tree, &metadata, problem)?;
    if scoring::wants_grader(&grading.root) {
        problem.judging.grader = Some(tools.grader(site)?);
    }
    problem.grading = Some(grading);

    set_validators(site, &mut problem.jury, for_inputs, for_answers);
    problem.jury.answers_may_be_notes = metadata.answers_are_outputs != Some(true);
    problem.jury.solutions = match submissions::read(site, &metadata, &links, problem) {
        // Someone who only tests a solution does not need them.
        Err(_) if has_limit && !problem.solutions.is_empty() => Vec::new(),
        solutions => solutions?,
    };
    if problem.solutions.is_empty() {
        let labels = problem
            .jury
            .solutions
            .iter()
            .flat_map(|solution| &solution.label);
        problem.judging.sought_messages =
            labels.flat_map(|label| label.messages()).cloned().collect();
    }
    for solution in &mut problem.solutions {
        packaging::apply(site, &metadata, &links, &mut solution.source, !is_forced);
    }
    if problem.cases().any(|case| case.extras.files.is_some()) {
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

fn judging(site: &mut Site, tools: &Tools) -> Result<Judging, Refusal> {
    let metadata = tools.metadata;
    let mut checkers = tools.checkers(site)?;
    if metadata.interactive && checkers.len() > 1 {
        return Err(site.unsupported("an interactive problem with several validators"));
    }
    Ok(Judging {
        interactor: checkers.pop_if(|_| metadata.interactive),
        checkers,
        style: Style::Kattis,
        marks: if metadata.needs_score || metadata.scoring && !metadata.legacy {
            Marks::Score {
                required: metadata.needs_score,
            }
        } else {
            Marks::Nothing
        },
        passes: metadata.passes,
        counts_stderr: !metadata.legacy,
        tool_time: metadata.tool_time,
        tool_memory: metadata.tool_memory,
        ..Judging::default()
    })
}

/// A file that is meant to be invalid cannot be tried unless every validator runs: any of them may be the one to reject it.
fn set_validators(
    site: &mut Site,
    jury: &mut Jury,
    for_inputs: Validators,
    for_answers: Validators,
) {
    let untried = jury.probes.extract_if(.., |probe| match probe.kind {
        ProbeKind::InvalidInput => for_inputs.some_cannot_run || for_inputs.usable.is_empty(),
        ProbeKind::InvalidAnswer => for_answers.some_cannot_run || for_answers.usable.is_empty(),
        ProbeKind::Output(..) => false,
    });
    site.unchecked.extend(untried.map(|probe| {
        Diagnostic::new(
            "this is meant to be invalid, but the validators for it are missing or cannot run",
        )
        .path(probe.case.input)
    }));
    (jury.validators, jury.answer_validators) = (for_inputs.usable, for_answers.usable);
}
