//! Checks a problem's inputs against its format, and runs its validators on its inputs and answers,
//! and on the files that are meant to be invalid.

use std::fs;

use crate::author::validator::{CaseFile, rejection};
use crate::build::Programs;
use crate::format::Format;
use crate::judge::{Session, built_helper};
use crate::model::{Case, Diagnostic, Encoding, Problem, Reading, Report, ValidationKind};
use crate::support::text_file;

pub fn check(problem: &Problem, programs: &Programs, session: &Session, report: &mut Report) {
    let followed = check_format(problem, session, &mut report.faults);
    report.diagnostics.errors.extend(followed.err());
    for file in [CaseFile::Input, CaseFile::Answer] {
        let validated = validate(file, problem, programs, session, &mut report.faults);
        report.diagnostics.errors.extend(validated.err());
    }
}

/// The inputs that are meant to be invalid are left out, since they test the validators.
fn check_format(
    problem: &Problem,
    session: &Session,
    faults: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let Some(format) = Format::stated(&problem.jury)? else {
        return Ok(());
    };
    let cases = Vec::from_iter(problem.suite_cases());
    let found = session.map(&cases, |(suite, Case { input, .. }), _| {
        let file = fs::read(input).map_err(|cause| Diagnostic::unreadable(input, &cause))?;
        let reason = format.rejection(&text_file::read_as(&file, suite.reading()));
        Ok(reason.map(|reason| Diagnostic::new(format!("invalid input: {reason}")).path(input)))
    });
    let mut found = found.into_iter();
    found.try_for_each(|fault| fault.map(|fault| faults.extend(fault)))
}

/// Validates `file` of every case. Stops with an error at the first case that a validator cannot
/// decide.
fn validate(
    file: CaseFile,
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
        return Ok(());
    }
    let built = validators
        .iter()
        .map(|validator| built_helper(programs, &validator.helper, "validator"))
        .collect::<Result<Vec<_>, _>>()?;
    let cases = cases_to_validate(problem, file);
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
                format!("this {noun} is meant to be invalid, but every {noun} validator accepts it")
            }
            _ => continue,
        };
        faults.push(Diagnostic::new(fault).path(path));
    }
    Ok(())
}

/// The problem's test cases and validation cases, each with how to read its input, and with whether
/// its `file` should be valid.
fn cases_to_validate(problem: &Problem, file: CaseFile) -> Vec<(&Case, Reading, bool)> {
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
