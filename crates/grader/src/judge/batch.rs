//! Runs a solution on an input, and rules on what it wrote.

use std::fs::File;
use std::io;
use std::path::Path;

use super::capture::Capture;
use super::compare::{Kind, compare};
use super::explain::explain;
use super::plan::Job;
use super::ruling::Ruling;
use super::{data, unordered};
use crate::exec::{Cause, Ending, Head, Outcome, Run, Runner, Stdout};
use crate::model::{Mode, Size, Verdict};

pub struct Batch {
    pub outcome: Outcome,
    pub output: Capture,
    /// Says so, if it left no output file.
    pub missing: Option<String>,
}

pub fn run(
    job: &Job,
    runner: &mut dyn Runner,
    patient: bool,
    cancelled: &dyn Fn() -> bool,
) -> io::Result<Batch> {
    let mut output = Capture::new(data::open_raw(answer(job)?)?);
    let folder = runner.folder()?;
    let mut input = data::open(&job.case.input, job.suite.raw)?;
    let (stdin, given) = match &job.judging.input_file {
        Some(name) => (
            None,
            io::copy(&mut input, &mut File::create(folder.path().join(name))?)?,
        ),
        None => (Some(input), 0),
    };
    let mut ignored = Head::new(1);
    let stdout = match job.judging.output_file {
        Some(_) => Stdout::Sink(&mut ignored),
        None => Stdout::Sink(&mut output),
    };
    let outcome = runner.run(Run {
        stdin,
        given: Size(given),
        patient,
        ..Run::new(job.cast.solution, &folder, job.limits, stdout, cancelled)
    })?;

    let mut batch = Batch {
        outcome,
        output,
        missing: None,
    };
    if let Some(name) = &job.judging.output_file {
        let path = folder.path().join(name);
        // A link would be followed with our rights, to the answer.
        let plain = path.symlink_metadata().ok().filter(|file| file.is_file());
        match plain.and_then(|file| Some((file.len(), File::open(&path).ok()?))) {
            Some((length, _)) if length > job.limits.output.0 => {
                batch.outcome.ending = Ending::Stopped(Cause::Files)
            }
            Some((_, mut file)) => _ = io::copy(&mut file, &mut batch.output)?,
            None if ignored.bytes().is_empty() => {
                batch.missing = Some(format!("it did not write {name}"))
            }
            None => {
                batch.missing = Some(format!(
                    "it printed to stdout, but the output must go to {name}"
                ))
            }
        }
    }
    Ok(batch)
}

fn answer<'a>(job: &Job<'a>) -> io::Result<&'a Path> {
    job.case
        .answer
        .as_deref()
        .ok_or_else(|| io::Error::other("the case has no answer"))
}

/// Rules by the suite's comparison.
pub fn against_answer(job: &Job, output: &mut Capture) -> io::Result<Ruling> {
    if output.is_identical()? {
        return Ok(Ruling::accepted());
    }
    let rules = &job.suite.comparison;
    let mut answer = data::open(answer(job)?, job.suite.raw)?;
    let output = output.output()?;
    if rules.mode == Mode::Unordered {
        let fault = unordered::compare(&mut answer, output, rules.ignore_case)?;
        return Ok(fault.map_or_else(Ruling::accepted, |words| {
            Ruling::new(Verdict::WrongAnswer, words)
        }));
    }
    let Some(difference) = compare(&mut answer, &mut *output, rules)? else {
        return Ok(Ruling::accepted());
    };
    let verdict = match (rules.mode, difference.kind) {
        (Mode::Exact, Kind::Layout { alone: true }) => Verdict::Presentation,
        _ => Verdict::WrongAnswer,
    };
    let explained = explain(&mut answer, output, difference, rules)?;
    Ok(Ruling {
        diff: Some(explained.diff),
        ..Ruling::new(verdict, explained.message)
    })
}
