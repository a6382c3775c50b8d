//! What a search for a failing input found, and how much it tried.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;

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

/// What came of one input.
pub(super) enum Trial {
    Judged(Counterexample),
    Skipped(Skip, Diagnostic),
    /// The time budget ran out.
    Unfinished,
}

/// Why an input that was made from a format shows nothing about the solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Invalid,
    ReferenceFailed,
    ReferenceSlow,
    /// A checker or an interactor failed.
    NotJudged,
}

impl Skip {
    fn words(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::ReferenceFailed => "on which the reference failed",
            Self::ReferenceSlow => "on which the reference took too long",
            Self::NotJudged => "that could not be judged",
        }
    }
}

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

    pub fn generator_warning(&self) -> Option<Diagnostic> {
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

    pub fn skipped_count(&self) -> u64 {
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
                Skip::ReferenceSlow => return None,
            };
            Some(skipped.example.clone().help(help))
        };
        self.skipped.iter().filter_map(warning).collect()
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
        let (reason, help) = match commonest {
            Some((Skip::ReferenceSlow, _)) => (
                "the reference takes too long",
                "give --format with bounds that the reference can handle",
            ),
            Some((_, skipped)) => (&*skipped.example.message, BETTER_FORMAT),
            None if is_narrow => ("the inputs show too little of the format", BETTER_FORMAT),
            None if self.is_exhausted => (
                "the format allows none, or only huge ones, or its rules are too hard to meet",
                BETTER_FORMAT,
            ),
            None => ("the time ran out", "raise --time-budget"),
        };
        Err(Diagnostic::new(format!("{tried}: {reason}")).help(help))
    }

    pub(super) fn record(&mut self, seed: u64, trial: Result<Trial, Diagnostic>) {
        match trial {
            Ok(Trial::Judged(run)) => self.record_run(seed, Ok(run)),
            Err(error) => self.record_run(seed, Err(error)),
            Ok(Trial::Unfinished) => {}
            Ok(Trial::Skipped(skip, example)) => {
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

    fn record_run(&mut self, seed: u64, tried: Result<Counterexample, Diagnostic>) {
        self.runs += 1;
        if self.runs <= MAX_COMPARED
            && let Ok(run) = &tried
        {
            let hash = self.input_hashes.hasher().hash_one(&run.input);
            self.input_hashes.insert(hash);
        }
        let time = |run: &Counterexample| run.result.usage.time();
        match tried {
            Ok(run) if !run.result.verdict.is_failure() => {
                if self.slowest.as_ref().map(|(_, slowest)| time(slowest)) < Some(time(&run)) {
                    self.slowest = Some((seed, run));
                }
            }
            _ if matches!(self.failure, Some((lowest, _)) if lowest <= seed) => {}
            failure => self.failure = Some((seed, failure)),
        }
    }
}
