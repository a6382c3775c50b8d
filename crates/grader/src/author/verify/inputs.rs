//! Checks a problem's data with its own tools: inputs and answers by the validators, answers by the checker.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use crate::build::Programs;
use crate::exec::{Ending, PrefixBuffer};
use crate::judge::{self, CaseContext, HelperRun, Runners, Session, built_helper};
use crate::model::{
    Case, Diagnostic, Problem, Program, Report, ValidationKind, Validator, Verdict, text,
};

/// Outputs that no checker should accept, and on how many cases they are tried.
const NONSENSE: [(&str, &[u8]); 2] = [
    ("an empty output", b""),
    ("garbage", b"#garbage? \xff -99999999999999999999999 ]\n"),
];
const TRIED_ON: usize = 20;

pub fn check(problem: &Problem, programs: &Programs, session: &Session, report: &mut Report) {
    session.progress.busy("Validating", &problem.id);
    for part in [Part::Input, Part::Answer] {
        if let Err(error) = validate(part, problem, programs, session, report) {
            report.diagnostics.errors.push(error);
        }
    }
    // If a checker is not built, the solutions' results say so.
    let checkers: Result<Vec<&Program>, _> = problem
        .judging
        .checkers()
        .iter()
        .map(|helper| built_helper(programs, helper, "checker"))
        .collect();
    if let Some(checkers) = checkers
        .ok()
        .filter(|_| problem.judging.interactor().is_none() && problem.judging.passes == 1)
    {
        outputs(problem, &checkers, session, report);
    } else {
        let outputs = problem
            .jury
            .validation_cases
            .iter()
            .filter(|probe| matches!(probe.kind, ValidationKind::Output(..)));
        report.diagnostics.unchecked.extend(outputs.map(|probe| {
            Diagnostic::new(
                "a given output cannot be tried on an interactive or multi-pass problem",
            )
            .path(&probe.case.input)
        }));
    }
}

/// The file of a case that a validator reads.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Input,
    Answer,
}

fn validate(
    part: Part,
    problem: &Problem,
    programs: &Programs,
    session: &Session,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let (validators, word) = match part {
        Part::Input => (&problem.jury.validators, "input"),
        Part::Answer => (&problem.jury.answer_validators, "answer"),
    };
    let validators = validators.iter().map(|validator| {
        Ok((
            validator,
            built_helper(programs, &validator.helper, "validator")?,
        ))
    });
    let validators = validators.collect::<Result<Vec<_>, Diagnostic>>()?;
    let probes = problem.jury.validation_cases.iter().filter_map(|probe| {
        let is_valid = match (&probe.kind, part) {
            (ValidationKind::InvalidInput, Part::Answer) => return None,
            (ValidationKind::InvalidInput, Part::Input)
            | (ValidationKind::InvalidAnswer, Part::Answer) => false,
            _ => true,
        };
        Some((&probe.case, is_valid))
    });
    let cases: Vec<(&Case, bool)> = problem
        .cases()
        .map(|case| (case, true))
        .chain(probes)
        .filter(|_| !validators.is_empty())
        .collect();
    let complaints = session.map(&cases, |(case, _), runners| {
        let mut complaints = validators
            .iter()
            .map(|(validator, program)| complaint_about(part, validator, program, case, runners));
        complaints
            .find(|complaint| !matches!(complaint, Ok(None)))
            .unwrap_or(Ok(None))
    });
    for ((case, is_valid), complaint) in cases.into_iter().zip(complaints) {
        let path = match (part, &case.answer) {
            (Part::Answer, Some(answer)) => answer,
            _ => &case.input,
        };
        let complaint = complaint.map_err(|cause| {
            Diagnostic::new(format!(
                "cannot validate this {word}: {}",
                text::reason(&cause)
            ))
            .path(path)
        })?;
        let fault = match (complaint, is_valid) {
            (Some(words), true) => format!("invalid {word}: {words}"),
            (None, false) => {
                format!("this {word} is meant to be invalid, but every {word} validator accepts it")
            }
            _ => continue,
        };
        report.faults.push(Diagnostic::new(fault).path(path));
    }
    Ok(())
}

/// What a validator has against an input.
pub fn complaint(
    validator: &Validator,
    program: &Program,
    case: &Case,
    runners: &mut Runners,
) -> io::Result<Option<String>> {
    complaint_about(Part::Input, validator, program, case, runners)
}

fn complaint_about(
    part: Part,
    validator: &Validator,
    program: &Program,
    case: &Case,
    runners: &mut Runners,
) -> io::Result<Option<String>> {
    let (stdin, reads, prefix) = match (part, &case.answer) {
        (Part::Input, _) => (validator_input(case)?, Vec::new(), ""),
        (Part::Answer, Some(answer)) => (
            File::open(answer)?,
            vec![case.input.clone()],
            Validator::ANSWER_PREFIX,
        ),
        (Part::Answer, None) => return Ok(None),
    };
    let name = Path::new(&validator.helper.name);
    let own = [name.file_name(), name.file_stem(), Some("".as_ref())]
        .into_iter()
        .find_map(|name| {
            case.options
                .validator_arguments
                .get(&format!("{prefix}{}", name?.to_str()?))
        });
    let own = own.into_iter().flatten().map(OsString::from);
    let arguments = if Validator::is_format_script(name) {
        Vec::new()
    } else {
        reads.iter().map(OsString::from).chain(own).collect()
    };
    let mut printed = PrefixBuffer::new(4096);
    let run = HelperRun {
        arguments,
        reads,
        stdin: Some(stdin),
        case: Some(case),
    };
    let ended = run.run(program, &mut printed, runners)?;
    let outcome = ended.outcome;
    let ended = ended
        .failure
        .map_or("exit code 0".to_owned(), |(_, words)| words);
    match outcome.ending {
        Ending::Exited(code) if validator.valid.contains(&code) => Ok(None),
        Ending::Stopped(_) => Err(io::Error::other(format!(
            "{}: {ended}",
            validator.helper.name
        ))),
        _ => {
            let said = String::from_utf8_lossy(if outcome.stderr.is_empty() {
                printed.bytes()
            } else {
                &outcome.stderr
            });
            let last = said
                .lines()
                .map(str::trim)
                .rfind(|line| !line.is_empty() && !line.starts_with("note: "));
            let words: String = last.unwrap_or(&ended).chars().take(300).collect();
            if ["ModuleNotFoundError", "ImportError"]
                .iter()
                .any(|sign| words.starts_with(sign))
                || outcome.ending == Ending::Exited(127)
            {
                return Err(io::Error::other(format!(
                    "{} does not start: {words}",
                    validator.helper.name
                )));
            }
            Ok(Some(format!("{words} ({})", validator.helper.name)))
        }
    }
}

/// The input byte for byte, unless its package calls for LF line ends.
fn validator_input(case: &Case) -> io::Result<File> {
    let file = File::open(&case.input)?;
    if !case.options.validate_with_lf {
        return Ok(file);
    }
    let (mut lines, mut line) = (BufReader::new(file), Vec::new());
    let mut copy = BufWriter::new(tempfile::tempfile()?);
    while lines.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        copy.write_all(&line)?;
        line.clear();
    }
    let mut copy = copy.into_inner()?;
    copy.rewind()?;
    Ok(copy)
}

/// An output for the checker to rule on.
enum Sample<'a> {
    Answer(&'a Path),
    Probe(&'a Path, bool),
    Nonsense(&'static str, &'static [u8]),
}

fn outputs(problem: &Problem, checkers: &[&Program], session: &Session, report: &mut Report) {
    let judging = &problem.judging;
    let tasks = problem.suites.iter().flat_map(|suite| {
        suite.cases.iter().map(move |case| CaseContext {
            judging,
            suite,
            case,
        })
    });
    let tasks: Vec<CaseContext> = tasks.filter(|_| !checkers.is_empty()).collect();
    let mut samples: Vec<(CaseContext, Sample)> = tasks
        .iter()
        .filter_map(|context| Some((*context, Sample::Answer(context.case.answer.as_deref()?))))
        .collect();
    let has_content = |context: &&CaseContext| {
        context
            .case
            .answer
            .as_ref()
            .and_then(|answer| answer.metadata().ok())
            .is_some_and(|file| file.len() > 1 || problem.jury.answers_may_be_notes)
    };
    for context in tasks
        .iter()
        .filter(has_content)
        .step_by(tasks.len().div_ceil(TRIED_ON).max(1))
    {
        samples.extend(NONSENSE.map(|(name, bytes)| (*context, Sample::Nonsense(name, bytes))));
    }
    for (probe, suite) in problem
        .jury
        .validation_cases
        .iter()
        .zip(problem.suites.iter().take(1).cycle())
    {
        if let ValidationKind::Output(path, is_valid) = &probe.kind {
            samples.push((
                CaseContext {
                    judging,
                    suite,
                    case: &probe.case,
                },
                Sample::Probe(path, *is_valid),
            ));
        }
    }
    let rulings = session.map(&samples, |(context, sample), runners| {
        let mut output: Box<dyn Read> = match *sample {
            Sample::Answer(path) => Box::new(judge::open_data(path, context.suite.reading())?),
            Sample::Probe(path, _) => Box::new(File::open(path)?),
            Sample::Nonsense(_, bytes) => Box::new(bytes),
        };
        judge::check_given_output(*context, checkers, &mut output, runners)
    });

    let mut warned = Vec::new();
    let mut warn_once = |kind: &'static str, warning: Diagnostic| {
        if !warned.contains(&kind) {
            warned.push(kind);
            report.diagnostics.warnings.push(warning);
        }
    };
    for ((context, sample), ruling) in samples.iter().zip(rulings) {
        let (verdict, said) = ruling.unwrap_or_else(|cause| (Verdict::Judge, text::reason(&cause)));
        let id = problem.case_id(context.suite, context.case);
        let about = |words: String, path: &Path| {
            Diagnostic::new(format!("{words}: {verdict}, {said}").trim_end_matches([',', ' ']))
                .path(path)
        };
        match (sample, verdict) {
            (_, Verdict::Skipped)
            | (Sample::Answer(_) | Sample::Probe(_, true), Verdict::Accepted) => {}
            (Sample::Answer(path), _) if problem.jury.unshown_answers.contains(*path) => {}
            (Sample::Answer(path), _)
                if problem.jury.answers_may_be_notes && context.suite.name != "sample" =>
            {
                warn_once(
                    "answer",
                    about(
                        "the checker does not accept every answer as an output".to_owned(),
                        path,
                    ),
                );
            }
            (Sample::Answer(path), _) => report.faults.push(about(
                "the checker does not accept this answer".to_owned(),
                path,
            )),
            (Sample::Probe(path, true), _) => report.faults.push(about(
                "this output is meant to be accepted".to_owned(),
                path,
            )),
            (Sample::Probe(path, false), Verdict::Accepted | Verdict::Judge) => report.faults.push(
                about("this output is meant to be rejected".to_owned(), path),
            ),
            (Sample::Nonsense(name, _), Verdict::Accepted) => warn_once(
                name,
                Diagnostic::new(format!("the checker accepts {name} on {id}"))
                    .path(&context.case.input),
            ),
            (Sample::Nonsense(name, _), Verdict::Judge) => warn_once(
                name,
                about(
                    format!("the checker does not survive {name} on {id}"),
                    &context.case.input,
                ),
            ),
            (Sample::Nonsense(..) | Sample::Probe(..), _) => {}
        }
    }
}
