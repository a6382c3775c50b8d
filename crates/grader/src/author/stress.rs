//! Looks for an input on which a solution fails, on all workers.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::model::{Counterexample, Diagnostic, Time, text};
use crate::support::parallel;

/// So many inputs are validated up front; later ones only if something fails on them.
const VALIDATED: u64 = 10;
/// Repeats are looked for among so many inputs.
const REMEMBERED: u64 = 100_000;

pub struct Stress {
    pub first_seed: u64,
    pub runs: Option<u64>,
    pub budget: Option<Time>,
    /// For the generator, after the seed.
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub struct Search {
    pub runs: u64,
    pub elapsed: Time,
    /// That of the lowest seed that did not pass, however many workers there were.
    pub failure: Option<(u64, Result<Counterexample, Diagnostic>)>,
    pub slowest: Option<(u64, Counterexample)>,
    inputs: HashSet<u64>,
}

impl Search {
    pub fn rate(&self) -> f64 {
        self.runs as f64 / self.elapsed.0.as_secs_f64().max(1e-6)
    }

    fn note_pass(&mut self, seed: u64, found: Counterexample) {
        let time = |found: &Counterexample| found.result.usage.time();
        if self
            .slowest
            .as_ref()
            .is_none_or(|(_, slowest)| time(slowest) < time(&found))
        {
            self.slowest = Some((seed, found));
        }
    }

    /// A warning, if most inputs were repeats.
    pub fn repeats(&self) -> Option<Diagnostic> {
        let (distinct, among) = (self.inputs.len() as u64, self.runs.min(REMEMBERED));
        (among >= 5 && distinct * 2 <= among).then(|| {
            Diagnostic::new(format!(
                "the generator repeats itself: {} among {among}",
                text::count(distinct as usize, "different input")
            ))
            .help("it gets a seed as its first argument, and should make its choices by that")
        })
    }
}

impl Stress {
    pub fn run(&self, toolset: &Toolset) -> Search {
        toolset.session.progress.busy("Stressing", "");
        let (start, hasher) = (Instant::now(), RandomState::new());
        let (next, search) = (AtomicU64::new(0), Mutex::new(Search::default()));
        let lock = || parallel::lock(&search);
        let most = self.runs.unwrap_or(u64::MAX);
        toolset
            .session
            .on_all_workers(most.try_into().unwrap_or(usize::MAX), |runners| {
                let mut round = toolset.round(runners);
                while lock().failure.is_none() {
                    let number = next.fetch_add(1, SeqCst);
                    // The budget never takes the first run.
                    if number >= most
                        || number > 0
                            && self.budget.is_some_and(|budget| start.elapsed() > budget.0)
                    {
                        return;
                    }
                    let seed = self.first_seed.wrapping_add(number);
                    let found = round
                        .as_mut()
                        .map_err(|error| error.clone())
                        .and_then(|round| self.try_seed(seed, number < VALIDATED, round));
                    if interrupt::received().is_some() {
                        return;
                    }
                    let mut search = lock();
                    (search.runs, search.elapsed) = (search.runs + 1, Time(start.elapsed()));
                    if let Some(found) = found.as_ref().ok().filter(|_| search.runs <= REMEMBERED) {
                        search.inputs.insert(hasher.hash_one(&found.input));
                    }

                    match found {
                        Ok(found) if !found.result.verdict.is_failure() => {
                            search.note_pass(seed, found)
                        }
                        failure
                            if search
                                .failure
                                .as_ref()
                                .is_none_or(|(first, _)| seed < *first) =>
                        {
                            search.failure = Some((seed, failure))
                        }
                        _ => {}
                    }
                    toolset.session.progress.status(&format!(
                        "{}, {:.0} a second",
                        text::count(search.runs as usize, "case"),
                        search.rate()
                    ));
                }
            });
        search.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_seed(
        &self,
        seed: u64,
        validate: bool,
        round: &mut Workspace,
    ) -> Result<Counterexample, Diagnostic> {
        let input = round.generate(
            &format!("seed {seed}"),
            &[&[seed.to_string()], &self.arguments[..]].concat(),
        )?;
        let found = round.judge(input);
        if validate
            || !found
                .as_ref()
                .is_ok_and(|found| !found.result.verdict.is_failure())
        {
            round
                .validate(None)
                .map_err(|error| error.help("the generator is at fault, or the validator"))?;
        }
        found
    }
}
