//! Connects the shrinker to a problem's programs, and says why it stopped.

use std::path::Path;
use std::time::{Duration, Instant};

use super::passes::{CheckedBy, Guide, READABLE};
use super::thread;
use super::trial::{Timing, Trial};
use crate::author::input_format::{Assumed, MAX_EVIDENCE};
use crate::author::toolset::{Toolset, Workspace, read_given};
use crate::exec::interrupt;
use crate::format::Format;
use crate::model::{Counterexample, Diagnostic, Time, text};

/// The given input is validated first for this long, or for a tenth of the budget if that is more.
const FIRST_VALIDATION: Duration = Duration::from_secs(2);

/// The reference may take this long on the given input, or the whole budget if that is more.
const FIRST_ANSWER: Duration = Duration::from_secs(10);

/// With fewer inputs than this, none of them need show how small a valid input may be.
const ENOUGH_INPUTS: usize = 8;

/// What is known about valid inputs from the way in which the failing one was made.
pub enum Origin {
    /// The user gave it. One of the problem's smaller inputs may take its place.
    Given,
    /// These inputs were made in the same way.
    Among(Vec<Vec<u8>>),
    MadeFrom(Format),
}

pub struct Shrunk {
    /// How many tokens the given input has.
    pub before: usize,
    pub found: Counterexample,
    pub stop: Stop,
    /// The inferred format, if nothing else says that the result is valid, or if it may be what kept
    /// the result long.
    pub assumed: Option<Format>,
    /// The validator did not finish on the given input, and no smaller one was found.
    pub is_unvalidated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Minimal,
    /// The result is one of the problem's own inputs, and nothing could validate a smaller one.
    KnownInput,
    OutOfTime,
    /// The time ran out before any token was removed.
    NoProgress,
    NotUnderstood,
    Interrupted,
}

impl Shrunk {
    /// Why shrinking stopped, and what would take it further.
    pub fn stop_reason(&self, toolset: &Toolset) -> String {
        let help = if toolset.problem.jury.validators.is_empty() {
            "Describe it with --format, or give a --validator, or more inputs with --data"
        } else {
            "Describe it with --format, or give more inputs with --data"
        };
        match self.stop {
            Stop::Minimal => "Minimal: nothing smaller that was tried still fails.".to_owned(),
            Stop::KnownInput => {
                let mut cases = toolset.read_cases(MAX_EVIDENCE).into_iter();
                let case = cases.find(|(_, content)| *content == self.found.input);
                let name = case
                    .map(|(path, _)| text::file_name(path))
                    .unwrap_or_default();
                format!(
                    "This is {name}, one of the problem's own cases. To go further, shrink that file, or give --format or --validator."
                )
            }
            Stop::OutOfTime => {
                "Out of time: shrink this result again, or raise --time-budget.".to_owned()
            }
            Stop::NoProgress => {
                "Out of time, with nothing removed: check the format, or raise --time-budget."
                    .to_owned()
            }
            Stop::NotUnderstood => format!("The format was not understood. {help}."),
            Stop::Interrupted => "Interrupted: this is the smallest input so far.".to_owned(),
        }
    }

    pub fn validity_warning(&self, toolset: &Toolset) -> Option<Diagnostic> {
        if self.is_unvalidated {
            let warning =
                Diagnostic::new("validity was not checked, since the validator did not finish");
            return Some(warning.help("raise --time-budget"));
        }
        let warning = toolset.no_validator_warning();
        warning.filter(|_| self.stop != Stop::KnownInput)
    }
}

/// Shrinks `content`, which was read from the user's file at `path`. The input must be valid, and
/// the solution must fail on it. Messages call the input `name`.
pub fn from_file(
    toolset: &Toolset,
    path: &Path,
    name: &str,
    content: &[u8],
    budget: Time,
) -> Result<Shrunk, Diagnostic> {
    let (given, timing, is_validated) = toolset.with_workspace(|workspace| {
        let input = read_given(name, content, workspace.suite.reading())?;
        workspace.set_input(name, &input)?;
        let start = Instant::now();
        let is_validated = validate_until(workspace, start + FIRST_VALIDATION.max(budget.0 / 10))?;
        let validation = start.elapsed();
        let answer = answer_within(toolset, workspace, FIRST_ANSWER.max(budget.0))?;
        let given = workspace.judge_against(input, answer)?;
        let judging = start.elapsed() - validation;
        Ok((
            given,
            Timing {
                judging,
                validation,
            },
            is_validated,
        ))
    })?;
    if !given.result.verdict.is_failure() {
        return Err(Diagnostic::new("the solution does not fail on this input")
            .path(path)
            .help("`grader stress` looks for an input on which it fails"));
    }
    let (length, deadline) = (given.input.len(), budget.deadline());
    let mut shrunk = search(toolset, given, Origin::Given, timing, deadline)?;
    if !is_validated && (shrunk.found.tokens(), shrunk.found.input.len()) == (shrunk.before, length)
    {
        shrunk.is_unvalidated = !toolset.with_workspace(|workspace| {
            workspace.set_input(name, &shrunk.found.input)?;
            validate_until(workspace, deadline)
        })?;
    }
    Ok(shrunk)
}

/// The smallest input found within `budget` on which the solution gets the same verdict as on
/// `given`, which must be valid.
pub fn minimise(
    toolset: &Toolset,
    given: Counterexample,
    origin: Origin,
    budget: Time,
) -> Result<Shrunk, Diagnostic> {
    let timing = toolset.with_workspace(|workspace| {
        let start = Instant::now();
        workspace.set_deadline(Some(budget.deadline()));
        workspace.set_input("", &given.input)?;
        let _ = workspace.judge(given.input.clone());
        let judging = start.elapsed();
        Ok(Timing {
            judging,
            ..Timing::default()
        })
    })?;
    search(toolset, given, origin, timing, budget.deadline())
}

/// The reference's answer to the current input, if the problem has a reference and needs one.
fn answer_within(
    toolset: &Toolset,
    workspace: &mut Workspace,
    time: Duration,
) -> Result<Option<Vec<u8>>, Diagnostic> {
    if toolset.lacks_answers()? {
        return Ok(None);
    }
    let deadline = Time(time).deadline();
    workspace.set_deadline(Some(deadline));
    let answer = workspace.answer();
    workspace.set_deadline(None);
    answer.map_err(|error| {
        if Instant::now() < deadline {
            return error;
        }
        let time = Time(time);
        Diagnostic::new(format!(
            "the reference did not finish on this input in {time}"
        ))
        .help("raise --time-budget, or use a faster reference or a smaller input")
    })
}

/// Returns false if the validators did not finish. An invalid input is an error.
fn validate_until(workspace: &mut Workspace, deadline: Instant) -> Result<bool, Diagnostic> {
    workspace.set_deadline(Some(deadline));
    let validated = workspace.validate(None);
    workspace.set_deadline(None);
    match validated {
        Err(_) if Instant::now() >= deadline || interrupt::received().is_some() => Ok(false),
        validated => validated.map(|()| true),
    }
}

fn guide(toolset: &Toolset, input: &[u8], origin: Origin, deadline: Instant) -> Guide {
    let jury = &toolset.problem.jury;
    let checked_by = match (&jury.format, jury.validators.is_empty()) {
        (Some(_), _) => CheckedBy::Format,
        (None, false) => CheckedBy::Validator,
        (None, true) => CheckedBy::Nothing,
    };
    let mut known = Vec::new();
    let others = match origin {
        Origin::Given => {
            let cases = toolset.read_cases(MAX_EVIDENCE).into_iter();
            known.extend(cases.map(|(_, content)| content));
            Vec::new()
        }
        Origin::Among(others) => others,
        Origin::MadeFrom(format) => {
            let formats = vec![format];
            return Guide {
                formats,
                known,
                checked_by,
            };
        }
    };
    let more = Vec::from_iter([input].into_iter().chain(others.iter().map(Vec::as_slice)));
    let Assumed {
        mut formats,
        inputs,
    } = toolset.assume_format(&more, deadline);
    // An input of another problem may lie in the same folder.
    known.retain(|other| {
        let read = |format: &Format| format.validate(str::from_utf8(other).ok()?).ok();
        other.len() < input.len() && formats.first().and_then(read).is_some()
    });
    if checked_by == CheckedBy::Nothing
        && inputs < ENOUGH_INPUTS
        && let Some(format) = formats.first_mut()
        && let Some(data) = str::from_utf8(input)
            .ok()
            .and_then(|input| format.read(input).ok())
    {
        *format = format
            .with_safe_sizes(&data)
            .with_twins_of(&data)
            .with_corners_of(data);
    }
    Guide {
        formats,
        known,
        checked_by,
    }
}

fn search(
    toolset: &Toolset,
    given: Counterexample,
    origin: Origin,
    timing: Timing,
    deadline: Instant,
) -> Result<Shrunk, Diagnostic> {
    let (progress, before) = (toolset.session.progress, given.tokens());
    progress.busy("Shrinking", &text::count(before, "token"));
    let guide = guide(toolset, &given.input, origin, deadline);
    let checked_by = guide.checked_by;
    let (found, is_finished) = toolset.with_workspace(|workspace| {
        let mut trial = Trial::new(workspace, progress, given, timing, deadline);
        loop {
            let is_finished = thread::run(guide.clone(), &mut trial)
                .map_err(|cause| Diagnostic::io("cannot start shrinking", &cause))?;
            let is_finished = trial.settle() && is_finished;
            if is_finished || trial.is_over() {
                return Ok((trial.into_valid(), is_finished));
            }
        }
    })?;
    let is_known = guide.should_stop_at(&found.input);
    let format = guide.formats.into_iter().next();
    let is_checked_and_short = checked_by == CheckedBy::Validator && found.tokens() <= READABLE;
    let is_understood = checked_by == CheckedBy::Format
        || is_checked_and_short
        || format.as_ref().is_some_and(Format::is_understood);
    let stop = match (is_finished, found.tokens() < before) {
        _ if interrupt::received().is_some() => Stop::Interrupted,
        _ if is_known => Stop::KnownInput,
        (true, _) if is_understood => Stop::Minimal,
        (false, true) => Stop::OutOfTime,
        // With no format at all, the time ran out during its inference.
        (false, false) if is_understood || format.is_none() => Stop::NoProgress,
        _ => Stop::NotUnderstood,
    };
    Ok(Shrunk {
        before,
        found,
        stop,
        assumed: format
            .filter(|_| checked_by != CheckedBy::Format && !is_checked_and_short && !is_known),
        is_unvalidated: false,
    })
}
