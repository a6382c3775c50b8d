//! What a search for a failing input found, and how much it tried.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;

use super::attempt::{Attempt, Setback, Skip, Tool};
use super::budget::RAISE_BUDGET;
use super::seed_check::SeedFault;
use crate::model::{Counterexample, Diagnostic, Time, text};

/// How many of the first inputs are compared with each other, to see if the generator repeats
/// itself.
const MAX_COMPARED: u64 = 100_000;
/// With this many inputs tried, a search that found nothing means something.
const ENOUGH: u64 = 20;
/// The search gives up if it has skipped this many inputs, and tried none.
const MAX_SKIPPED_AT_FIRST: u64 = 500;
const BETTER_FORMAT: &str =
    "describe the valid inputs with --format, or name a program that prints them with --generator";

struct Skipped {
    count: u64,
    /// The lowest of their seeds, and what was wrong with its input.
    seed: u64,
    example: Diagnostic,
}

#[derive(Default)]
pub struct StressResult {
    /// How many inputs the solution was judged on.
    pub runs: u64,
    /// How many of them passed and were not validated, because the validator is slow.
    pub unvalidated: u64,
    pub elapsed: Time,
    /// The lowest seed that did not pass, with its input, or with the error of a jury program.
    /// Taking the lowest makes the result the same for any number of workers.
    pub failure: Option<(u64, Result<Counterexample, Diagnostic>)>,
    /// The seed and the input of the slowest run that passed.
    pub slowest: Option<(u64, Counterexample)>,
    pub seed_fault: Option<SeedFault>,
    skipped: BTreeMap<Skip, Skipped>,
    /// The format gave no more new inputs.
    pub is_exhausted: bool,
    input_hashes: HashSet<u64>,
}

impl StressResult {
    pub fn runs_per_second(&self) -> f64 {
        self.runs as f64 / self.elapsed.0.as_secs_f64().max(1e-6)
    }

    /// Says how many inputs were different, if at least half of them were repeats.
    pub fn repeats(&self) -> Option<String> {
        let (distinct, compared) = (self.input_hashes.len(), self.runs.min(MAX_COMPARED));
        let has_many_repeats = compared >= 5 && distinct as u64 * 2 <= compared;
        has_many_repeats.then(|| {
            format!(
                "{} among {compared}",
                text::count(distinct, "different input")
            )
        })
    }

    /// What was wrong with the generator, and which programs the budget stopped.
    pub fn generator_warnings(&self) -> Vec<Diagnostic> {
        let stopped = self.skipped.values();
        let stopped = stopped.map(|skipped| skipped.example.clone().help(RAISE_BUDGET));
        self.seed_warning().into_iter().chain(stopped).collect()
    }

    fn seed_warning(&self) -> Option<Diagnostic> {
        let fault = self.seed_fault.map(SeedFault::warning);
        let Some(repeats) = self.repeats() else {
            return fault;
        };
        let warning = Diagnostic::new(format!("the generator repeats itself: {repeats}"));
        let help = fault.and_then(|fault| fault.help);
        Some(
            warning.help(
                help.as_deref()
                    .unwrap_or("let it choose from more inputs, such as larger ones"),
            ),
        )
    }

    fn skipped_count(&self) -> u64 {
        self.skipped.values().map(|skipped| skipped.count).sum()
    }

    /// Says how many inputs were skipped and why, if any were.
    pub fn skips(&self) -> Option<String> {
        let reasons = self.skipped.iter();
        let reasons = reasons.map(|(skip, skipped)| format!("{} {}", skipped.count, skip.words()));
        let reasons: Vec<_> = reasons.collect();
        (!reasons.is_empty()).then(|| format!("Skipped inputs: {}", reasons.join(", ")))
    }

    /// A warning for each reason to skip that shows a fault in a format that the user wrote.
    pub fn format_warnings(&self) -> Vec<Diagnostic> {
        let warning = |(skip, skipped): (&Skip, &Skipped)| {
            let help = match skip {
                Skip::Invalid => "either the format or the validator is wrong",
                Skip::ReferenceFailed => "either the format or the reference is wrong",
                Skip::NotJudged => "either the format or the problem's programs are wrong",
                Skip::Slow(_) => return None,
            };
            Some(skipped.example.clone().help(help))
        };
        self.skipped.iter().filter_map(warning).collect()
    }

    /// A warning if so many inputs were skipped that an inferred format is unlikely to be right.
    pub fn wrong_format_warning(&self) -> Option<Diagnostic> {
        let all = self.runs + self.skipped_count();
        let is_telling = |&(skip, skipped): &(&Skip, &Skipped)| match skip {
            // Wide ranges are tried on purpose when there is a validator.
            Skip::Invalid => 10 * skipped.count >= 9 * all,
            Skip::ReferenceFailed | Skip::NotJudged => 4 * skipped.count >= all,
            Skip::Slow(_) => false,
        };
        let (_, skipped) = self.skipped.iter().find(is_telling)?;
        let (count, example) = (skipped.count, &skipped.example.message);
        let message = format!(
            "the assumed format is probably wrong, since {count} of {all} inputs were skipped: {example}"
        );
        Some(Diagnostic::new(message).help(BETTER_FORMAT))
    }

    /// An error if the solution was judged on none of a generator's inputs.
    pub fn check_any(&self) -> Result<(), Diagnostic> {
        if self.runs > 0 {
            return Ok(());
        }
        let first = self.skipped.values().min_by_key(|skipped| skipped.seed);
        let reason = first.map_or("the search was stopped", |first| &first.example.message);
        Err(Diagnostic::new(format!("no input could be tried: {reason}")).help(RAISE_BUDGET))
    }

    /// An error if so little was tried that it would mislead to say that nothing failed.
    pub fn check_enough(&self, is_inferred: bool) -> Result<(), Diagnostic> {
        let is_narrow = is_inferred && self.is_exhausted;
        if self.runs >= ENOUGH || self.runs > 0 && self.runs >= self.skipped_count() && !is_narrow {
            return Ok(());
        }
        let tried = match self.runs {
            0 => "no input could be tried".to_owned(),
            runs => format!(
                "only {} could be tried",
                text::count(runs as usize, "input")
            ),
        };
        let commonest = self.skipped.iter().max_by_key(|(_, skipped)| skipped.count);
        let mend = if is_inferred {
            BETTER_FORMAT
        } else {
            "compare the format with the statement"
        };
        let (reason, help) = match commonest {
            Some((Skip::Slow(Tool::Reference), _)) if is_inferred => (
                "the reference takes too long",
                "the assumed format may be wrong; give --format, with bounds that the reference can handle",
            ),
            Some((Skip::Slow(Tool::Reference), _)) => (
                "the reference takes too long",
                "give --format with bounds that the reference can handle",
            ),
            Some((Skip::Slow(_), skipped)) => (&*skipped.example.message, RAISE_BUDGET),
            Some((_, skipped)) => (&*skipped.example.message, mend),
            None if is_narrow => ("the inputs show too little of the format", BETTER_FORMAT),
            None if self.is_exhausted => (
                "the format allows none, or only huge ones, or its rules are too hard to meet",
                mend,
            ),
            None => (
                "the time ran out while an input was being made",
                "raise --time-budget, or give --format with smaller bounds",
            ),
        };
        Err(Diagnostic::new(format!("{tried}: {reason}")).help(help))
    }

    pub(super) fn record(&mut self, seed: u64, attempt: Attempt) {
        match attempt {
            Ok(run) => self.record_run(seed, Ok(run)),
            Err(Setback::Error(error)) => self.record_run(seed, Err(error)),
            Err(Setback::Skipped(skip, example)) => {
                let known = self.skipped.remove(&skip);
                let count = known.as_ref().map_or(0, |known| known.count) + 1;
                let (seed, example) = match known {
                    Some(known) if known.seed < seed => (known.seed, known.example),
                    _ => (seed, example),
                };
                self.skipped.insert(
                    skip,
                    Skipped {
                        count,
                        seed,
                        example,
                    },
                );
            }
        }
    }

    /// Whether there is no point in going on.
    pub(super) fn is_settled(&self) -> bool {
        self.failure.is_some() || self.runs == 0 && self.skipped_count() >= MAX_SKIPPED_AT_FIRST
    }

    /// Whether `run` took longer than every run that has passed so far.
    pub(super) fn is_slowest(&self, run: &Counterexample) -> bool {
        let time = |run: &Counterexample| run.result.usage.time();
        self.slowest.as_ref().map(|(_, slowest)| time(slowest)) < Some(time(run))
    }

    fn record_run(&mut self, seed: u64, tried: Result<Counterexample, Diagnostic>) {
        self.runs += 1;
        if self.runs <= MAX_COMPARED
            && let Ok(run) = &tried
        {
            let hash = self.input_hashes.hasher().hash_one(&run.input);
            self.input_hashes.insert(hash);
        }
        match tried {
            Ok(run) if !run.result.verdict.is_failure() => {
                if self.is_slowest(&run) {
                    self.slowest = Some((seed, run));
                }
            }
            _ if matches!(self.failure, Some((lowest, _)) if lowest <= seed) => {}
            failure => self.failure = Some((seed, failure)),
        }
    }
}
