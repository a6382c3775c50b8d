//! Makes a package ready for `stress` and `shrink`: chooses a reference, finds out which validators
//! work here, and settles the limits and the options that apply to a new input.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;
use std::{fs, slice};

use super::time_limit;
use crate::author::validator::{self, CaseFile};
use crate::build::{Programs, Role};
use crate::exec::RealPath;
use crate::judge::{self, CaseContext, Runners, Session, built_helper};
use crate::model::{
    Case, CaseOptions, Diagnostic, Diagnostics, Helper, Problem, Solution, Source, Suite,
    Validator, Verdict, text,
};

/// How many of the smallest cases a validator may reject before it counts as broken.
const TRIAL_CASES: usize = 3;

/// Leaves `problem` with one suite and no cases, as a `Toolset` needs it. The settings are those of the
/// case whose input is `input`, or else those of the last case.
pub fn choose_tools(
    problem: &mut Problem,
    input: Option<&Path>,
    session: &Session,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    diagnostics
        .notes
        .extend(time_limit::assume(problem, session));
    // Scores play no part, so the program that computes them need not work.
    problem.judging.custom_scorer = None;
    let helpers = || problem.judging.helpers();
    let programs = session.build_quietly(helpers().map(|own| (Role::Helper, &own.source)));
    for helper in helpers() {
        built_helper(&programs, helper, "output validator")?;
    }
    keep_working_validators(problem, session, &mut diagnostics.warnings);
    if problem.jury.reference.is_none() {
        problem.jury.reference = choose_reference(problem, input, session, diagnostics);
    }
    let given = case_with_input(problem, input);
    let Some((suite, case)) = given.or_else(|| problem.suite_cases().last()) else {
        return Err(Diagnostic::new("the package has no cases"));
    };
    let mut groups = vec![Arc::clone(&case.options)];
    for Case { options, .. } in Vec::from_iter(problem.cases()).into_iter().rev() {
        let is_same =
            |known: &Arc<CaseOptions>| known.validator_arguments == options.validator_arguments;
        if !groups.iter().any(is_same) {
            groups.push(Arc::clone(options));
        }
    }
    let suite = Suite {
        cases: Vec::new(),
        ..suite.clone()
    };
    (problem.jury.case_options, problem.jury.groups) = (Arc::clone(&groups[0]), groups);
    problem.suites = vec![suite];
    Ok(())
}

fn case_with_input<'p>(
    problem: &'p Problem,
    input: Option<&Path>,
) -> Option<(&'p Suite, &'p Case)> {
    let real = input?.real_path().ok()?;
    let is_given = |case: &Case| case.input.real_path().is_ok_and(|path| path == real);
    problem
        .suite_cases()
        .filter(|(_, case)| is_given(case))
        .last()
}

/// The smallest cases whose files all exist, smallest first.
fn trial_cases(problem: &Problem) -> Vec<(&Suite, &Case)> {
    let mut cases = Vec::from_iter(problem.suite_cases());
    cases.retain(|(_, case)| case.files().all(Path::is_file));
    cases.sort_by_cached_key(|(_, case)| fs::metadata(&case.input).map_or(0, |file| file.len()));
    cases.truncate(TRIAL_CASES);
    cases
}

/// Leaves out each of the package's validators that cannot be built or run here, with a warning.
fn keep_working_validators(
    problem: &mut Problem,
    session: &Session,
    warnings: &mut Vec<Diagnostic>,
) {
    let mut validators = take(&mut problem.jury.validators);
    let mut unusable = take(&mut problem.jury.unusable_validators);
    let sources = validators
        .iter()
        .map(|own| (Role::Helper, &own.helper.source));
    let programs = session.build_quietly(sources);
    let (cases, runners) = (trial_cases(problem), &mut Runners::new(session.launcher));
    validators.retain(|validator| {
        if validator.is_from_flag {
            return true;
        }
        let fault = try_validator(validator, &programs, &cases, runners).err();
        let path = validator.helper.source.path();
        let works = fault.is_none();
        unusable.extend(fault.map(|fault| fault.maybe_path(path)));
        works
    });
    problem.jury.validators = validators;
    warnings.extend(unusable.into_iter().map(|fault| Diagnostic {
        message: format!(
            "inputs are not checked by this validator: {}",
            fault.message
        ),
        ..fault
    }));
}

fn try_validator(
    validator: &Validator,
    programs: &Programs,
    cases: &[(&Suite, &Case)],
    runners: &mut Runners,
) -> Result<(), Diagnostic> {
    let program = built_helper(programs, &validator.helper, "validator")?;
    let mut fault = None;
    for (suite, case) in cases {
        let (file, reading) = (CaseFile::Input, suite.reading());
        match validator::rejection(validator, program, case, file, reading, runners) {
            Ok(None) => return Ok(()),
            Ok(Some(reason)) => {
                fault = Some(format!("it rejects the package's own inputs: {reason}"))
            }
            Err(cause) => return Err(Diagnostic::new(text::reason(&cause))),
        }
    }
    fault.map_or(Ok(()), |fault| Err(Diagnostic::new(fault)))
}

/// The accepted solution that starts and runs fastest, of those that pass the smallest case here
/// and the case with the given `input`.
fn choose_reference(
    problem: &Problem,
    input: Option<&Path>,
    session: &Session,
    diagnostics: &mut Diagnostics,
) -> Option<Helper> {
    let real = |solution: &Solution| solution.source.path()?.real_path().ok();
    let mut candidates = Vec::from_iter(problem.jury.solutions.iter().filter(|solution| {
        let expected = solution.expectation.as_ref().map(|own| own.expected());
        expected.is_some_and(|verdicts| verdicts == [Verdict::Accepted])
            && problem
                .solutions
                .iter()
                .all(|own| real(own) != real(solution))
    }));
    candidates.sort_by_key(|solution| {
        let wrote_answers = problem.jury.answer_writer.as_ref() == Some(&solution.source);
        (slowness(&solution.source, session), !wrote_answers)
    });
    let mut faults = Vec::new();
    for Solution { name, source, .. } in candidates {
        match try_reference(problem, input, source, session) {
            Ok(()) => {
                diagnostics
                    .notes
                    .push(format!("the reference is {name} of the package"));
                let (name, source) = (name.clone(), source.clone());
                return Some(Helper { name, source });
            }
            Err(fault) => faults.push(Diagnostic {
                message: format!("this cannot be the reference: {}", fault.message),
                ..fault.maybe_path(source.path())
            }),
        }
    }
    diagnostics.warnings.extend(faults);
    None
}

/// Machine code comes first, then code for a virtual machine, and then scripts.
fn slowness(source: &Source, session: &Session) -> u8 {
    let language = match source {
        Source::Code(code) => session.builder.options.languages.named(&code.language),
        _ => None,
    };
    let runs = |placeholder: &str| {
        language.is_some_and(|language| language.run.iter().any(|word| word.contains(placeholder)))
    };
    match (runs("{binary}"), runs("{main}")) {
        (true, _) => 0,
        (_, false) => 1,
        (_, true) => 2,
    }
}

fn try_reference(
    problem: &Problem,
    input: Option<&Path>,
    source: &Source,
    session: &Session,
) -> Result<(), Diagnostic> {
    let sources = judge::sources(slice::from_ref(problem), None);
    let helpers = sources.filter(|(role, _)| *role != Role::Solution);
    let programs = session.build_quietly(helpers.chain([(Role::Solution, source)]));
    if programs.get(Role::Solution, source).is_err() {
        let missing = session.builder.missing_toolchain(source);
        return Err(missing.unwrap_or_else(|| Diagnostic::new("it does not compile")));
    }
    // A case whose answer is still to be generated cannot test a solution.
    let is_complete = |(_, case): &(&Suite, &Case)| {
        let has_answer = case.answer.is_some() || !problem.judging.needs_answers();
        has_answer && case.files().all(Path::is_file)
    };
    let smallest = trial_cases(problem).into_iter().find(is_complete);
    let given = case_with_input(problem, input).filter(is_complete);
    let runners = &mut Runners::new(session.launcher);
    for (suite, case) in smallest.into_iter().chain(given) {
        let context = CaseContext::new(problem, suite, case);
        let verdict = judge::judge_one_case(context, source, &programs, runners)?.verdict;
        // A reference is not held to the time limit, which may be only a guess.
        let is_smallest = smallest.is_some_and(|(_, smallest)| smallest.input == case.input);
        if verdict != Verdict::Accepted && (is_smallest || verdict != Verdict::Time) {
            let message = format!("it gets {verdict} on {}/{}", suite.name, case.name);
            return Err(Diagnostic::new(message));
        }
    }
    Ok(())
}
