//! Finds generators that print different inputs for the same arguments.
//!
//! Only a few small cases are made again. One that comes out as it was saved needs no second run.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use crate::author::generator;
use crate::build::{Programs, Role};
use crate::judge::{Runners, Session};
use crate::model::{Diagnostic, Diagnostics, ListedCall, Problem, Reading, Size};
use crate::support::text_file;

const MAX_CASES: usize = 4;
const SMALL: Size = Size::mib(1);
/// A generator that takes its seed from the clock repeats itself within one second.
const CLOCK_TICK: Duration = Duration::from_secs(1);

struct Trial<'a> {
    id: String,
    saved: &'a Path,
    size: u64,
    reading: Reading,
    call: &'a ListedCall,
}

pub fn check(problem: &Problem, session: &Session, diagnostics: &mut Diagnostics) {
    let mut by_generator: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (suite, case) in problem.suite_cases() {
        if let Some(call) = problem.jury.listed_calls.get(&case.input) {
            let trials = by_generator.entry(&call.generator.source).or_default();
            trials.push(Trial {
                id: problem.case_id(suite, case),
                saved: &case.input,
                size: case.input.metadata().map_or(0, |file| file.len()),
                reading: suite.reading(),
                call,
            });
        }
    }
    if by_generator.is_empty() {
        return;
    }
    let programs = session.build_quietly(by_generator.keys().map(|source| (Role::Helper, *source)));
    let chosen = Vec::from_iter(by_generator.into_values().map(choose));
    let found = session.map(&chosen, |trials, runners| {
        first_unsteady(trials, &programs, runners)
    });
    for (trials, found) in chosen.iter().zip(found) {
        let generator = &trials[0].call.generator;
        match found {
            Ok(None) => {}
            Ok(Some(id)) => {
                let message = format!("this generator gave two different inputs for {id}");
                let help = "take its random seed from its arguments, so that `grader gen` always writes the same cases";
                let warning = Diagnostic::new(message).maybe_path(generator.source.path());
                diagnostics.warnings.push(warning.help(help));
            }
            // The saved cases are sound without their generator.
            Err(error) => diagnostics.notes.push(format!(
                "could not check that {} repeats its inputs: {}",
                generator.name, error.message
            )),
        }
    }
}

/// A few of the small cases, spread over their sizes, or else the smallest. The largest of them is
/// included, since a tiny input may be the same by chance.
fn choose(mut trials: Vec<Trial>) -> Vec<Trial> {
    trials.sort_by_key(|trial| trial.size);
    trials.truncate(trials.partition_point(|trial| trial.size <= SMALL.0).max(1));
    let step = trials.len().div_ceil(MAX_CASES);
    trials.into_iter().rev().step_by(step).collect()
}

/// The id of the first case that comes out in two ways.
fn first_unsteady(
    trials: &[Trial],
    programs: &Programs,
    runners: &mut Runners,
) -> Result<Option<String>, Diagnostic> {
    let mut run = |Trial { id, call, .. }: &Trial| {
        generator::run(&call.generator, id, &call.arguments, programs, runners)
    };
    let mut changed = Vec::new();
    for trial in trials {
        let input = run(trial)?;
        if !fs::read(trial.saved)
            .is_ok_and(|saved| saved == *text_file::to_save(&input, trial.reading))
        {
            changed.push((trial, input));
        }
    }
    // A saved file may just be out of date, which is for `grader gen --check` to say.
    if !changed.is_empty() {
        thread::sleep(CLOCK_TICK);
    }
    for (trial, first) in changed {
        if run(trial)? != first {
            return Ok(Some(trial.id.clone()));
        }
    }
    Ok(None)
}
