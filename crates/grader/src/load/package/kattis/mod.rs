//! Reads the Kattis/ICPC problem package format, in its versions from legacy to 2025-09.

mod arguments;
mod data_folder;
mod domjudge;
mod generators_yaml;
mod group_settings;
mod languages;
mod legacy_scoring;
mod links;
mod problem_yaml;
mod problem_yaml_keys;
mod scoring;
mod submission_rules;
mod submissions;
mod submissions_yaml;
mod unused_files;
mod validators_and_grader;

use self::arguments::OptionsReader;
use self::links::Links;
use self::problem_yaml::Metadata;
use self::submissions::SubmissionReader;
use self::validators_and_grader::{HelperFinder, Validators};
use super::contents::{Contents, Request};
use super::package_dir::{LoadError, PackageDir};
use crate::model::{Diagnostic, Expectation, Jury, Source, TimeLimit, ValidationKind};

pub fn read(package: &mut PackageDir, request: Request) -> Result<Contents, LoadError> {
    let links = &Links::read(package)?;
    let metadata = &Metadata::read(package, request.has_time_limit)?;
    unused_files::check_top(package);
    submission_rules::check_include(package);

    let helpers = HelperFinder { metadata, links };
    let mut judging = helpers.judging(package)?;
    let for_inputs = helpers.validators(package, &["input_format_validators", "input_validators"]);
    let for_answers = helpers.validators(package, &["answer_validators"]);
    let options = OptionsReader {
        metadata,
        judging: &judging,
        input_validators: &for_inputs.names,
        answer_validators: &for_answers.names,
        metadata_file: &package.root.join("problem.yaml"),
    };
    let (tree, suites, mut jury) = data_folder::read(package, &options)?;
    links.refuse_leaks(package, &suites)?;
    generators_yaml::check(package);
    let score_tree = scoring::score_tree(&tree, metadata, &judging)?;
    if score_tree.root.is_custom() {
        judging.custom_scorer = Some(helpers.custom_scorer(package)?);
    }
    add_validators(package, &mut jury, for_inputs, for_answers);

    let mut solutions = request.solutions;
    let submissions = SubmissionReader {
        metadata,
        links,
        judging: &judging,
        suites: &suites,
        score_tree: &score_tree,
    };
    let has_limit = request.has_time_limit || metadata.limits.time != TimeLimit::FromSolutions;
    jury.solutions = match submissions.read(package) {
        // Testing the user's solution needs the jury's only to find a time limit.
        Err(_) if has_limit && !solutions.is_empty() => Vec::new(),
        result => result?,
    };
    if solutions.is_empty() {
        judging.sought_messages = expected_messages(&jury);
    }
    for solution in &mut solutions {
        let source = &mut solution.source;
        submission_rules::apply(package, metadata, links, source, request.has_language);
    }
    if suites.cases().any(|case| case.options.files.is_some()) {
        for solution in solutions.iter_mut().chain(&mut jury.solutions) {
            if let Source::Code(code) = &mut solution.source {
                code.packaging.runs_among_its_files = true;
            }
        }
    }
    Ok(Contents {
        title: metadata.title.clone(),
        limits: metadata.limits,
        timing: metadata.timing,
        judging,
        jury,
        suites,
        // Outputs that a person saved may have a byte-order mark.
        raw: !metadata.submit_answer,
        score_tree,
        solutions,
    })
}

/// Gives the jury its validators, and reports the invalid files that cannot be tried.
/// Trying one needs every validator, since any of them may be the one that rejects it.
fn add_validators(
    package: &mut PackageDir,
    jury: &mut Jury,
    inputs: Validators,
    answers: Validators,
) {
    let untried = jury
        .validation_cases
        .extract_if(.., |case| match case.kind {
            ValidationKind::InvalidInput => !inputs.are_complete(),
            ValidationKind::InvalidAnswer => !answers.are_complete(),
            ValidationKind::Output(..) => false,
        });
    let why = "this is meant to be invalid, but the validators for it are missing or cannot run";
    let notes = untried.map(|invalid| Diagnostic::new(why).path(invalid.case.input));
    package.verify_only.unchecked.extend(notes);
    (jury.validators, jury.answer_validators) = (inputs.usable, answers.usable);
    jury.unusable_validators = inputs.unusable;
}

/// The texts that the checker is expected to write for the jury's solutions.
fn expected_messages(jury: &Jury) -> Vec<String> {
    let solutions = jury.solutions.iter();
    let expectations = solutions.flat_map(|solution| &solution.expectation);
    let messages = expectations.flat_map(Expectation::messages);
    messages.cloned().collect()
}
