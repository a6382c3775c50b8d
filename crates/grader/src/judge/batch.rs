//! Runs a solution on an input, and rules on what it wrote.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use super::capture::Capture;
use super::case::{Pass, Play};
use super::compare::{Kind, compare};
use super::explain::explain;
use super::ruling::Ruling;
use super::task::Task;
use super::{data, matcher, unordered, verdict};
use crate::exec::interrupt::Interruptible;
use crate::exec::{Cause, Ending, Head, Run, Runner, Stdout};
use crate::model::{Comparison, Mode, Size, Trust, Verdict};

pub fn capture(task: &Task) -> io::Result<Capture> {
    Ok(Capture::new(
        task.answer()
            .map_or_else(tempfile::tempfile, data::open_raw)?,
    ))
}

/// `input` stands for the case's own. The ruling is AC if nothing but the output is left to judge.
pub fn run(play: &Play, input: Option<&Path>, runner: &mut dyn Runner) -> io::Result<Pass> {
    let Task {
        judging,
        suite,
        case,
    } = play.task;
    let mut output = capture(&play.task)?;
    let folder = runner.folder()?;
    let open = match (play.solution.trust, &judging.input_file) {
        (Trust::Untrusted, None) => data::open_nameless,
        _ => data::open,
    };
    let mut input = open(input.unwrap_or(&case.input), suite.raw)?;
    let (stdin, given) = match &judging.input_file {
        Some(name) => (
            None,
            io::copy(&mut input, &mut File::create(folder.path().join(name))?)?,
        ),
        None => (Some(input), 0),
    };
    let mut ignored = Head::new(1);
    let stdout = match judging.output_file {
        Some(_) => Stdout::Sink(&mut ignored),
        None => Stdout::Sink(&mut output),
    };
    let mut outcome = runner.run(Run {
        arguments: case.extras.arguments.iter().map(Into::into).collect(),
        stdin,
        given: Size(given + data::copy_files(play.solution, case, folder.path())?.0),
        patient: play.patient,
        ..Run::new(play.solution, &folder, play.cutoff, stdout, play.cancelled)
    })?;

    let mut missing = None;
    if let Some(name) = &judging.output_file {
        let path = folder.path().join(name);
        // A link would be followed with our rights, to the answer.
        let plain = path.symlink_metadata().ok().filter(|file| file.is_file());
        match plain.and_then(|file| Some((file.len(), File::open(&path).ok()?))) {
            Some((length, _)) if length > play.limits.output.0 => {
                outcome.ending = Ending::Stopped(Cause::Files)
            }
            Some((_, mut file)) => _ = io::copy(&mut file, &mut output)?,
            None if ignored.bytes().is_empty() => {
                missing = Some(format!("it did not write {name}"))
            }
            None => {
                missing = Some(format!(
                    "it printed to stdout, but the output must go to {name}"
                ))
            }
        }
    }
    let limit = play.limits.output;
    let flooded = (judging.counts_stderr && output.length() + outcome.stderr_length > limit.0)
        .then(|| format!("printed more than the limit of {limit} to stdout and stderr together"));
    let fault = verdict::of_run(&outcome, &play.limits)
        .or(flooded.map(|words| (Verdict::Output, words)))
        .or(missing.map(|words| (Verdict::WrongAnswer, words)));
    Ok(Pass {
        outcome,
        ruling: fault.map_or_else(Ruling::accepted, Ruling::from),
        printed: output.length(),
        output: Some(output),
        dialogue: None,
        held_up: false,
    })
}

/// Rules with no checker.
pub fn against_answer(task: &Task, output: &mut Capture) -> io::Result<Ruling> {
    let answer = task
        .answer()
        .ok_or_else(|| io::Error::other("the case has no answer"))?;
    if output.is_identical()? {
        return Ok(Ruling::accepted());
    }
    let rules = task.comparison();
    let mut answer = Interruptible(data::open(answer, task.suite.raw)?);
    let output = output.output();
    if let Some(whole) = &task.judging.matcher {
        let ruling = matcher::rule(whole, &mut answer, output)?;
        if ruling.message.is_some() || ruling.verdict == Verdict::Accepted {
            return Ok(ruling);
        }
        // The streaming comparer finds the place.
        answer.rewind()?;
        output.rewind()?;
        let shown = Comparison {
            mode: Mode::Exact,
            ignore_case: ruling.verdict == Verdict::WrongAnswer,
            foreign: Some(Default::default()),
            ..*rules
        };
        let found = first_difference(&mut answer, output, &shown)?;
        return Ok(Ruling {
            verdict: ruling.verdict,
            ..found.unwrap_or(ruling)
        });
    }
    if rules.mode == Mode::Unordered {
        let fault = unordered::compare(&mut answer, output, rules.ignore_case)?;
        return Ok(fault.map_or_else(Ruling::accepted, |words| {
            Ruling::new(Verdict::WrongAnswer, words)
        }));
    }
    Ok(first_difference(&mut answer, output, rules)?.unwrap_or_else(Ruling::accepted))
}

fn first_difference(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    rules: &Comparison,
) -> io::Result<Option<Ruling>> {
    let Some(difference) = compare(&mut *answer, &mut *output, rules)? else {
        return Ok(None);
    };
    let verdict = match (rules.mode, difference.kind, rules.foreign) {
        (Mode::Exact, Kind::Layout { alone: true }, None) => Verdict::Presentation,
        _ => Verdict::WrongAnswer,
    };
    let explained = explain(answer, output, difference, rules)?;
    Ok(Some(Ruling {
        diff: Some(explained.diff),
        ..Ruling::new(verdict, explained.message)
    }))
}
