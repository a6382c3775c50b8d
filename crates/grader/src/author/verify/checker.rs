//! Tests a problem's checker. It must accept the answers, reject nonsense, and judge the outputs
//! that come with the package as the package says.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::build::Programs;
use crate::judge::{self, CaseContext, Session, built_helper};
use crate::model::{Diagnostic, Problem, Report, ValidationKind, Verdict, text};

/// Outputs that no checker should accept, each with its name in a message.
const NONSENSE: [(&str, &[u8]); 2] = [
    ("an empty output", b""),
    ("garbage", b"#garbage? \xff -99999999999999999999999 ]\n"),
];
/// The most cases on which `NONSENSE` is tried.
const MAX_NONSENSE_CASES: usize = 20;

/// An output to give to the checker.
#[derive(Clone, Copy)]
enum Output<'a> {
    /// The case's own answer.
    Answer(&'a Path),
    /// A file of the package's, and whether it should be accepted.
    Given(&'a Path, bool),
    Nonsense(&'static str, &'static [u8]),
}

pub fn check(problem: &Problem, programs: &Programs, session: &Session, report: &mut Report) {
    let judging = &problem.judging;
    let checkers = judging.checkers().iter();
    let checkers = checkers.map(|helper| built_helper(programs, helper, "checker"));
    let checkers = match checkers.collect::<Result<Vec<_>, _>>() {
        Ok(checkers) if judging.interactor().is_none() && judging.passes == 1 => checkers,
        Ok(_) => return report_untried(problem, "on an interactive or multi-pass problem", report),
        // The build error itself is reported with the results of the solutions.
        Err(_) => return report_untried(problem, "because the checker was not built", report),
    };
    let outputs = outputs_to_try(problem);
    let results = session.map(&outputs, |&(context, output), runners| {
        let mut content: Box<dyn Read> = match output {
            Output::Answer(path) => Box::new(judge::open_data(path, context.suite.reading())?),
            Output::Given(path, _) => Box::new(File::open(path)?),
            Output::Nonsense(_, bytes) => Box::new(bytes),
        };
        judge::check_given_output(context, &checkers, &mut content, runners)
    });
    let mut warned = HashSet::new();
    for ((context, output), result) in outputs.into_iter().zip(results) {
        let result = result.unwrap_or_else(|cause| (Verdict::Judge, text::reason(&cause)));
        match review(problem, context, output, result) {
            Finding::Fault(fault) => report.faults.push(fault),
            Finding::Warning(topic, warning) if warned.insert(topic) => {
                report.diagnostics.warnings.push(warning)
            }
            Finding::Warning(..) | Finding::Nothing => {}
        }
    }
}

/// Reports each output that the package gives as not checked.
fn report_untried(problem: &Problem, reason: &str, report: &mut Report) {
    let message = format!("a given output cannot be tried {reason}");
    for given in &problem.jury.validation_cases {
        if matches!(given.kind, ValidationKind::Output(..)) {
            report
                .diagnostics
                .unchecked
                .push(Diagnostic::new(&message).path(&given.case.input));
        }
    }
}

fn outputs_to_try(problem: &Problem) -> Vec<(CaseContext<'_>, Output<'_>)> {
    let (mut outputs, mut answered) = (Vec::new(), Vec::new());
    // The built-in comparisons need no test of their own.
    if !problem.judging.checkers().is_empty() {
        for (suite, case) in problem.suite_cases() {
            let Some(answer) = &case.answer else { continue };
            let context = CaseContext::new(problem, suite, case);
            outputs.push((context, Output::Answer(answer)));
            // If the answer is empty, an empty output may well be right.
            if let Ok(file) = answer.metadata()
                && (file.len() > 1 || problem.jury.answers_may_be_notes)
            {
                answered.push(context);
            }
        }
    }
    let step = problem.cases().count().div_ceil(MAX_NONSENSE_CASES).max(1);
    for context in answered.into_iter().step_by(step) {
        outputs.extend(NONSENSE.map(|(name, bytes)| (context, Output::Nonsense(name, bytes))));
    }
    for given in &problem.jury.validation_cases {
        if let ValidationKind::Output(path, is_right) = &given.kind
            && let Some(suite) = problem.suites.first()
        {
            let context = CaseContext::new(problem, suite, &given.case);
            outputs.push((context, Output::Given(path, *is_right)));
        }
    }
    outputs
}

enum Finding {
    Nothing,
    Fault(Diagnostic),
    /// A topic and a warning. Only the first warning on each topic is shown.
    Warning(&'static str, Diagnostic),
}

/// Decides whether the checker was right to give `output` this verdict.
fn review(
    problem: &Problem,
    CaseContext { suite, case, .. }: CaseContext,
    output: Output,
    (verdict, message): (Verdict, String),
) -> Finding {
    let describe = |summary: &str, path: &Path| {
        let message = format!("{summary}: {verdict}, {message}");
        Diagnostic::new(message.trim_end_matches([',', ' '])).path(path)
    };
    let (jury, id) = (&problem.jury, problem.case_id(suite, case));
    match (output, verdict) {
        (_, Verdict::Skipped) => Finding::Nothing,
        (Output::Answer(_) | Output::Given(_, true), Verdict::Accepted) => Finding::Nothing,
        (Output::Answer(path), _) if jury.unshown_answers.contains(path) => Finding::Nothing,
        (Output::Answer(path), _) if jury.answers_may_be_notes && suite.name != "sample" => {
            let summary = "the checker does not accept every answer as an output";
            Finding::Warning("answers", describe(summary, path))
        }
        (Output::Answer(path), _) => {
            Finding::Fault(describe("the checker does not accept this answer", path))
        }
        (Output::Given(path, true), _) => {
            Finding::Fault(describe("this output is meant to be accepted", path))
        }
        (Output::Given(path, false), Verdict::Accepted | Verdict::Judge) => {
            Finding::Fault(describe("this output is meant to be rejected", path))
        }
        (Output::Nonsense(name, _), Verdict::Accepted) => {
            let warning = Diagnostic::new(format!("the checker accepts {name} on {id}"));
            Finding::Warning(name, warning.path(&case.input))
        }
        (Output::Nonsense(name, _), Verdict::Judge) => {
            let summary = format!("the checker fails when it is given {name} on {id}");
            Finding::Warning(name, describe(&summary, &case.input))
        }
        (Output::Nonsense(..) | Output::Given(..), _) => Finding::Nothing,
    }
}
