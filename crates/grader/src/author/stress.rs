//! `grader stress`: looks for an input on which a solution fails, using all workers.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::mem::take;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use super::seed_check::SeedFault;
use super::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::model::{Counterexample, Diagnostic, Time, text};
use crate::support::parallel::lock;

/// How many of the first inputs are always validated. A later input is validated only if
/// something fails on it.
const ALWAYS_VALIDATED: u64 = 10;
/// How many of the first inputs are compared with each other, to see if the generator repeats
/// itself.
const MAX_COMPARED: u64 = 100_000;

/// How many more arguments are tried on a generator that fails at once.
const MAX_GUESSED_ARGUMENTS: usize = 4;
const AT_ONCE: Time = Time::from_millis(5000);

/// Which inputs to try, and when to stop.
pub struct Stress {
    pub first_seed: u64,
    pub runs: Option<u64>,
    pub budget: Option<Time>,
    /// The generator's arguments after the seed.
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub struct StressResult {
    pub runs: u64,
    pub elapsed: Time,
    /// The lowest seed that did not pass, with its input, or with the error of a jury program.
    /// Taking the lowest makes the result the same for any number of workers.
    pub failure: Option<(u64, Result<Counterexample, Diagnostic>)>,
    /// The seed and the input of the slowest run that passed.
    pub slowest: Option<(u64, Counterexample)>,
    pub seed_fault: Option<SeedFault>,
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

    fn record(&mut self, seed: u64, tried: Result<Counterexample, Diagnostic>) {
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

impl Stress {
    pub fn run(&self, toolset: &Toolset) -> StressResult {
        let (session, start) = (toolset.session, Instant::now());
        session.progress.busy("Stressing", "");
        let (next, shared) = (AtomicU64::new(0), Mutex::new(StressResult::default()));
        let max_runs = self.runs.unwrap_or(u64::MAX);
        session.on_all_workers(max_runs.try_into().unwrap_or(usize::MAX), |runners| {
            let mut workspace = toolset.workspace(runners);
            while lock(&shared).failure.is_none() {
                let number = next.fetch_add(1, SeqCst);
                let is_late = self.budget.is_some_and(|budget| start.elapsed() > budget.0);
                // The first run happens however small the time budget is.
                if number >= max_runs || number > 0 && is_late {
                    return;
                }
                let seed = self.first_seed.wrapping_add(number);
                let tried = match &mut workspace {
                    Ok(workspace) => self.try_seed(seed, number < ALWAYS_VALIDATED, workspace),
                    Err(error) => Err(error.clone()),
                };
                if interrupt::received().is_some() {
                    return;
                }
                let mut result = lock(&shared);
                result.record(seed, tried);
                result.elapsed = Time(start.elapsed());
                let cases = text::count(result.runs as usize, "case");
                let status = format!("{cases}, {:.0} a second", result.runs_per_second());
                session.progress.status(&status);
            }
        });
        let mut result = take(&mut *lock(&shared));
        result.seed_fault = self.check_seed(toolset, &result);
        result
    }

    /// Checks the seed that would be shown: the one that failed, or else the slowest.
    fn check_seed(&self, toolset: &Toolset, result: &StressResult) -> Option<SeedFault> {
        let (seed, run) = match (&result.failure, &result.slowest) {
            (Some((seed, found)), _) => (seed, found.as_ref().ok()?),
            (None, slowest) => slowest.as_ref().map(|(seed, run)| (seed, run))?,
        };
        let find = |workspace: &mut Workspace| {
            let generate = |seed| self.generate(seed, 0, workspace).ok();
            Ok(SeedFault::find(*seed, &run.input, generate))
        };
        toolset.with_workspace(find).ok()?
    }

    /// Runs the generator, with `extra` small numbers after the user's arguments.
    fn generate(
        &self,
        seed: u64,
        extra: usize,
        workspace: &mut Workspace,
    ) -> Result<Vec<u8>, Diagnostic> {
        let arguments = [
            vec![seed.to_string()],
            self.arguments.clone(),
            vec!["5".to_owned(); extra],
        ];
        workspace.generate(&format!("seed {seed}"), &arguments.concat())
    }

    /// Points to `--generator-args`, if the generator that failed on `seed` works with more arguments.
    fn suggest_arguments(
        &self,
        seed: u64,
        error: Diagnostic,
        workspace: &mut Workspace,
    ) -> Diagnostic {
        let mut works = |extra| self.generate(seed, extra, workspace).is_ok();
        match (1..=MAX_GUESSED_ARGUMENTS).find(|&extra| works(extra)) {
            // A generator that ignores its seed may fail and work by chance.
            Some(extra) if !works(0) => {
                let needed = text::count(self.arguments.len() + extra, "argument");
                error.help(format!(
                    "it works with {needed} after the seed, which --generator-args can give"
                ))
            }
            _ => error,
        }
    }

    fn try_seed(
        &self,
        seed: u64,
        always_validate: bool,
        workspace: &mut Workspace,
    ) -> Result<Counterexample, Diagnostic> {
        let start = Instant::now();
        let input = match self.generate(seed, 0, workspace) {
            Err(error) if seed == self.first_seed && start.elapsed() < AT_ONCE.0 => {
                return Err(self.suggest_arguments(seed, error, workspace));
            }
            generated => generated?,
        };
        let tried = workspace.judge(input);
        let passed = matches!(&tried, Ok(run) if !run.result.verdict.is_failure());
        if always_validate || !passed {
            let help = "either the generator or the validator is wrong";
            workspace.validate(None).map_err(|error| error.help(help))?;
        }
        tried
    }
}
