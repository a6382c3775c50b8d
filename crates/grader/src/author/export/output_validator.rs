//! What judges the output in the package: the default validator, one of our own, or the problem's
//! checker or interactor behind an adapter.

use serde_json::json;

use super::layout::{Layout, Test};
use super::program::{self, Folder, shell_words};
use super::{Export, inexpressible, not_in_legacy};
use crate::build::Role;
use crate::model::{
    Checker, CheckerProtocol, CheckerScore, Comparison, Diagnostic, Helper, Judging,
    KattisTolerance, Matcher, Mode, NamedFiles, Shape, Source, TaskType, Tolerance, Verdict,
};

const ADAPTER: &str = include_str!("programs/adapter.py");
const COMPARE: &str = include_str!("programs/compare.py");
const JUTGE: &str = include_str!("programs/jutge.py");

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Default,
    /// `programs/compare.py`
    Comparison,
    /// The problem's own program as it is, or `programs/jutge.py`.
    Plain,
    /// `programs/adapter.py`
    Adapted,
}

pub struct OutputValidator {
    pub kind: Kind,
    pub is_interactive: bool,
    /// It may give an output a part of a case's score.
    pub gives_score: bool,
}

/// What an accepted case earns in the place where it lies.
#[derive(Clone, Copy, Default)]
pub struct Credit {
    pub is_partial: bool,
    /// The case's score, which a legacy validator must write.
    pub worth: Option<f64>,
}

impl OutputValidator {
    /// The validator's arguments for a case that has this comparison and these checker's arguments.
    pub fn arguments(
        &self,
        comparison: &Comparison,
        given: &[String],
        full_marks: f64,
        credit: Credit,
    ) -> Vec<String> {
        match self.kind {
            Kind::Default => default_flags(comparison).unwrap_or_default(),
            Kind::Comparison => own_flags(comparison),
            Kind::Plain => given.to_vec(),
            Kind::Adapted => {
                let worth = credit.worth.filter(|_| self.gives_score);
                let options = [
                    (full_marks > 0.0).then(|| format!("--case-points={full_marks}")),
                    (self.gives_score && credit.is_partial).then(|| "--partial".to_owned()),
                    worth.map(|worth| format!("--worth={worth}")),
                    (!given.is_empty()).then(|| "--".to_owned()),
                ];
                options
                    .into_iter()
                    .flatten()
                    .chain(given.to_vec())
                    .collect()
            }
        }
    }
}

/// Whether a program of the problem's may give an output a part of the points.
pub fn gives_points(judging: &Judging) -> bool {
    let has_program = !judging.checkers().is_empty() || judging.interactor().is_some();
    has_program
        && judging.checker_score != CheckerScore::Forbidden
        && judging.protocol != CheckerProtocol::Jutge
}

pub fn add(
    export: &mut Export,
    judging: &Judging,
    layout: &Layout,
) -> Result<OutputValidator, Diagnostic> {
    let Judging {
        task,
        checker,
        protocol,
        checker_score,
        passes,
        // `score_tree.rs` refuses the groups that need it.
        custom_scorer: _,
        // See `expectations.rs` and `problem_yaml.rs`.
        sought_messages: _,
        helper_time: _,
        helper_memory: _,
        // Each version of the format decides this for all its problems.
        counts_stderr: _,
    } = judging;
    let interactor = interactor(task)?;
    if *passes > 1 && export.is_legacy() {
        return Err(not_in_legacy("`passes`"));
    }
    let path = if export.is_legacy() {
        "output_validators/validator"
    } else {
        "output_validator"
    };
    let validator = |kind| OutputValidator {
        kind,
        is_interactive: interactor.is_some(),
        gives_score: layout.is_scored && gives_points(judging),
    };
    let mut folder = Folder::default();
    let has_flags = |test: &Test| default_flags(test.suite.comparison_for(test.case)).is_some();
    let (kind, command) = match (interactor, checker) {
        (None, Checker::Compare) if layout.tests.iter().all(has_flags) => {
            return Ok(validator(Kind::Default));
        }
        (None, Checker::Compare) => (Kind::Comparison, folder.add_own("compare", COMPARE, None)?),
        (None, Checker::Jutge(matcher)) => {
            let settings = Some(matcher_settings(matcher));
            (Kind::Plain, folder.add_own("jutge", JUTGE, settings)?)
        }
        (Some(_), _) | (None, Checker::External(_)) => {
            let helpers = Vec::from_iter(interactor.into_iter().chain(judging.checkers()));
            if let ([only], true) = (&helpers[..], export.about.is_kattis)
                && matches!(only.source, Source::Code(_))
                && !gives_points(judging)
            {
                let sources = program::sources(export, &only.source, Role::Helper)?;
                return program::copy(export, sources, path).map(|()| validator(Kind::Plain));
            }
            let programs = (interactor, judging.checkers());
            let command = adapt(export, &mut folder, programs, *protocol, *checker_score)?;
            (Kind::Adapted, command)
        }
    };
    let run = format!("exec {} \"$@\"\n", shell_words(&command));
    folder.finish(export, path, &run, "output validator");
    Ok(validator(kind))
}

/// The task's interactor, if it has one. Fails for a task that the format does not have.
fn interactor(task: &TaskType) -> Result<Option<&Helper>, Diagnostic> {
    let help = "remove it, and have the solutions use stdin and stdout";
    match task {
        TaskType::OutputOnly => Err(inexpressible(
            "`output_only`",
            "its type submit-answer does not say which file answers which case",
        )),
        TaskType::Communication(_) => Err(inexpressible(
            "a communication task, which has a `manager`",
            "make it an interactive problem, with `passes` if the solution must run again",
        )),
        TaskType::Interactive(interactor) => Ok(Some(interactor)),
        TaskType::Batch(NamedFiles { input, output }) => match (input, output) {
            (None, None) => Ok(None),
            (Some(file), _) => Err(inexpressible(&format!("`input_file` ({file})"), help)),
            (_, Some(file)) => Err(inexpressible(&format!("`output_file` ({file})"), help)),
        },
    }
}

/// Adds the programs and their adapter to `folder`, and returns the command that runs the adapter.
fn adapt(
    export: &mut Export,
    folder: &mut Folder,
    (interactor, checkers): (Option<&Helper>, &[Helper]),
    protocol: CheckerProtocol,
    checker_score: CheckerScore,
) -> Result<Vec<String>, Diagnostic> {
    let interactor = interactor.map(|helper| folder.add(export, helper, "interactor"));
    let mut commands = Vec::new();
    for (checker, number) in checkers.iter().zip(1..) {
        commands.push(folder.add(export, checker, &format!("checker{number}"))?);
    }
    let style = match protocol {
        CheckerProtocol::Testlib => "testlib",
        CheckerProtocol::Kattis => "kattis",
        CheckerProtocol::Cms => "cms",
        CheckerProtocol::Jutge => "jutge",
    };
    let (points, full_marks) = match checker_score {
        CheckerScore::OutOf(full) => ("out of", Some(full)),
        CheckerScore::OutOfCase => ("out of case", None),
        CheckerScore::Score { required: _ } => ("score", None),
        CheckerScore::UpToCase => {
            let help = "have the checker give 0 or 1, and use GroupMin";
            return Err(inexpressible("the score type `GroupThreshold`", help));
        }
        CheckerScore::Forbidden => ("forbidden", None),
    };
    let settings = json!({
        "style": style,
        "points": points,
        "full_marks": full_marks,
        "interactor": interactor.transpose()?,
        "checkers": commands,
    });
    folder.add_own("adapter", ADAPTER, Some(settings))
}

/// The flags with which the default validator accepts just what `comparison` does, if there are any.
fn default_flags(comparison: &Comparison) -> Option<Vec<String>> {
    let Comparison {
        mode,
        tolerance,
        ignore_case,
        kattis,
    } = *comparison;
    // Our own rules differ from the format's in CRLF, in the case of accented letters, and in numbers.
    let is_plain = mode == Mode::Tokens && !ignore_case && tolerance == Tolerance(None);
    let KattisTolerance { absolute, relative } = kattis.or(is_plain.then(Default::default))?;
    let mut flags = Vec::from_iter((!ignore_case).then(|| "case_sensitive".to_owned()));
    match mode {
        Mode::Tokens => {}
        Mode::Exact => flags.push("space_change_sensitive".to_owned()),
        Mode::Lines | Mode::Unordered => return None,
    }
    for (kind, error) in [("absolute", absolute), ("relative", relative)] {
        if let Some(error) = error {
            flags.extend([format!("float_{kind}_tolerance"), format!("{error:e}")]);
        }
    }
    Some(flags)
}

/// The arguments of `programs/compare.py`.
fn own_flags(comparison: &Comparison) -> Vec<String> {
    let flags = [
        Some(comparison.mode.name().to_owned()),
        comparison.ignore_case.then(|| "ignore_case".to_owned()),
        (comparison.tolerance.0).map(|error| format!("tolerance={error:e}")),
    ];
    flags.into_iter().flatten().collect()
}

fn matcher_settings(matcher: &Matcher) -> serde_json::Value {
    let Matcher {
        shape,
        loose_verdict,
    } = matcher;
    let (shape, parameters) = match shape {
        Shape::Text => ("text", json!([])),
        Shape::Pieces(separator) => ("pieces", json!([separator])),
        Shape::Nested {
            outer,
            inner,
            start,
            end,
        } => ("nested", json!([outer, inner, start, end])),
        Shape::Numbers { absolute, relative } => ("numbers", json!([absolute, relative])),
    };
    let accepts_loose = *loose_verdict == Verdict::Accepted;
    json!({"shape": shape, "parameters": parameters, "accepts_loose": accepts_loose})
}
