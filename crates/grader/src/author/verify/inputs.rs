//! Checks a problem's inputs against its format, and runs its validators on its inputs and answers,
//! and on the files that are meant to be invalid.

use std::fs;
use std::path::Path;

use crate::author::validator::{CaseFile, rejection};
use crate::build::Programs;
use crate::format::{Format, Reach};
use crate::judge::{Session, built_helper};
use crate::model::{Case, Diagnostic, Encoding, Problem, Reading, Report, ValidationKind};
use crate::support::text_file;

/// A case, how to read its input, and whether the file that is validated should be valid.
type Trial<'a> = (&'a Case, Reading, bool);

pub fn check(problem: &Problem, programs: &Programs, session: &Session, report: &mut Report) {
    let mut inputs = cases_to_validate(problem, CaseFile::Input);
    let followed = check_format(problem, &mut inputs, session, report);
    report.diagnostics.errors.extend(followed.err());
    let answers = cases_to_validate(problem, CaseFile::Answer);
    for (file, cases) in [(CaseFile::Input, inputs), (CaseFile::Answer, answers)] {
        let validated = validate(file, cases, problem, programs, session, &mut report.faults);
        report.diagnostics.errors.extend(validated.err());
    }
}

/// Checks the cases against the format, and warns of the bounds that none of them reaches. Of the
/// `trials` that are meant to be invalid, it keeps those that are left for the validators to reject.
fn check_format(
    problem: &Problem,
    trials: &mut Vec<Trial>,
    session: &Session,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let Some(format) = Format::stated(&problem.jury)? else {
        return Ok(());
    };
    let read = |input: &Path, reading| {
        let file = fs::read(input).map_err(|cause| Diagnostic::unreadable(input, &cause))?;
        Ok::<_, Diagnostic>(format.accept(&text_file::read_as(&file, reading)))
    };
    // A package's invalid inputs test its own validators, and the format is not one of those.
    if problem.package.is_none() {
        let reading = Reading::Text(Encoding::Utf8);
        trials.retain(|(case, _, is_valid)| {
            *is_valid || !matches!(read(&case.input, reading), Ok(Err(_)))
        });
    }
    let cases = Vec::from_iter(problem.suite_cases());
    let found = session.map(&cases, |(suite, case), _| {
        let data = read(&case.input, suite.reading());
        data.map(|data| data.map(|data| Reach::of(&format, &data)))
    });
    let (mut reach, mut valid) = (Reach::default(), 0);
    for ((_, case), found) in cases.iter().zip(found) {
        match found? {
            Ok(own) => {
                reach.add(own);
                valid += 1;
            }
            Err(reason) => {
                let fault = Diagnostic::new(format!("invalid input: {reason}"));
                report.faults.push(fault.path(&case.input));
            }
        }
    }
    // A case that is left out or invalid may be the one that is meant to reach a bound.
    if valid == cases.len() && !problem.is_filtered {
        let path = problem
            .jury
            .format
            .as_ref()
            .and_then(|own| own.path.as_ref());
        let warnings = reach.missed(&format).into_iter().map(|missed| {
            let warning = Diagnostic::new(format!("{}: {missed}", problem.id));
            warning
                .maybe_path(path)
                .help("add a case that does, or tighten the format")
        });
        report.diagnostics.warnings.extend(warnings);
    }
    Ok(())
}

/// Validates `file` of every case. Stops with an error at the first case that a validator cannot
/// decide.
fn validate(
    file: CaseFile,
    mut cases: Vec<Trial>,
    problem: &Problem,
    programs: &Programs,
    session: &Session,
    faults: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let (validators, noun) = match file {
        CaseFile::Input => (&problem.jury.validators, "input"),
        CaseFile::Answer => (&problem.jury.answer_validators, "answer"),
    };
    if validators.is_empty() {
        cases.retain(|(.., should_be_valid)| !should_be_valid);
    }
    let built = validators
        .iter()
        .map(|validator| built_helper(programs, &validator.helper, "validator"))
        .collect::<Result<Vec<_>, _>>()?;
    let rejections = session.map(&cases, |&(case, reading, _), runners| {
        let mut validators = validators.iter().zip(&built);
        validators.find_map(|(validator, program)| {
            rejection(validator, program, case, file, reading, runners).transpose()
        })
    });
    for ((case, _, should_be_valid), rejection) in cases.into_iter().zip(rejections) {
        let path = match (file, &case.answer) {
            (CaseFile::Answer, Some(answer)) => answer,
            _ => &case.input,
        };
        let fault = match rejection {
            Some(Err(cause)) => {
                return Err(
                    Diagnostic::io(&format!("cannot validate this {noun}"), &cause).path(path),
                );
            }
            Some(Ok(reason)) if should_be_valid => format!("invalid {noun}: {reason}"),
            None if !should_be_valid => {
                // A project's input may be tried with each suite, and is reported once.
                if faults
                    .last()
                    .is_some_and(|last| last.path.as_ref() == Some(path))
                {
                    continue;
                }
                let why = why_not_rejected(problem, case, noun, !validators.is_empty());
                format!("this {noun} is meant to be invalid, but {why}")
            }
            _ => continue,
        };
        faults.push(Diagnostic::new(fault).path(path));
    }
    Ok(())
}

fn why_not_rejected(problem: &Problem, case: &Case, noun: &str, has_validators: bool) -> String {
    if problem.package.is_some() {
        format!("every {noun} validator accepts it")
    } else if has_validators {
        let arguments = case.options.validator_arguments.values().flatten();
        let arguments = Vec::from_iter(arguments.map(String::as_str)).join(" ");
        format!("the validator accepts it with `{arguments}`")
    } else if problem.jury.format.is_some() {
        "the format allows it".to_owned()
    } else {
        "there is no validator or format.txt to reject it".to_owned()
    }
}

/// The problem's test cases and validation cases.
fn cases_to_validate(problem: &Problem, file: CaseFile) -> Vec<Trial<'_>> {
    let mut cases = Vec::new();
    for (suite, case) in problem.suite_cases() {
        // A validator is meant to see a stray CR or a missing newline, so only declared UTF-16 is converted.
        let reading = if suite.encoding == Encoding::Utf8 {
            Reading::Raw
        } else {
            suite.reading()
        };
        cases.push((case, reading, true));
    }
    for given in &problem.jury.validation_cases {
        match (&given.kind, file) {
            (ValidationKind::InvalidInput, CaseFile::Answer) => {}
            (ValidationKind::InvalidInput, CaseFile::Input)
            | (ValidationKind::InvalidAnswer, CaseFile::Answer) => {
                cases.push((&given.case, Reading::Raw, false))
            }
            _ => cases.push((&given.case, Reading::Raw, true)),
        }
    }
    cases
}
