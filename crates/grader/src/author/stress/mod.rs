//! `grader stress`: looks for an input on which a solution fails, using all workers. The inputs
//! come from a generator, or are made from a format.

mod attempt;
mod budget;
mod patience;
mod random_inputs;
mod recipe;
mod result;
mod samples;
mod seed_check;
mod validation_cost;
mod with_format;
mod with_generator;

use std::mem::take;
use std::sync::Mutex;

use self::attempt::Attempt;
use self::budget::{Budget, has_passed};
pub use self::recipe::Recipe;
pub use self::result::StressResult;
use super::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::model::{Counterexample, Time, text};
use crate::support::parallel::lock;

/// Which inputs to try, and when to stop.
pub struct Stress {
    pub first_seed: u64,
    pub runs: Option<u64>,
    pub budget: Option<Time>,
    /// The generator's arguments after the seed.
    pub arguments: Vec<String>,
    /// Whether the slowest input is shown if nothing fails.
    pub shows_slowest: bool,
}

/// Tells whether a run may be shown to the user, so that its input must be validated.
type IsShown<'a> = &'a dyn Fn(&Counterexample) -> bool;

impl Stress {
    /// Hands `inputs` to the workers in order, each with its seed, until one fails.
    fn search<I>(
        &self,
        toolset: &Toolset,
        budget: Budget,
        inputs: impl Iterator<Item = (u64, I)> + Send,
        attempt: impl Fn(u64, I, IsShown, &mut Workspace) -> Attempt + Sync,
    ) -> StressResult {
        let session = toolset.session;
        session.progress.busy("Stressing", "");
        let max_runs = self.runs.and_then(|runs| runs.try_into().ok());
        let max_runs = max_runs.unwrap_or(usize::MAX);
        let inputs = Mutex::new(inputs.take(max_runs).enumerate());
        let shared = Mutex::new(StressResult::default());
        let is_shown = |run: &Counterexample| {
            run.result.verdict.is_failure() || self.shows_slowest && lock(&shared).is_slowest(run)
        };
        session.on_all_workers(max_runs, |runners| {
            let mut workspace = toolset.workspace(runners);
            while !lock(&shared).is_settled() {
                let Some((number, (seed, input))) = lock(&inputs).next() else {
                    return;
                };
                // The first run happens however small the time budget is.
                if number > 0 && has_passed(budget.end()) {
                    return;
                }
                let tried = match &mut workspace {
                    Ok(workspace) => attempt(seed, input, &is_shown, workspace),
                    Err(error) => Err(error.clone().into()),
                };
                if interrupt::received().is_some() {
                    return;
                }
                let mut result = lock(&shared);
                result.record(seed, tried);
                result.elapsed = budget.elapsed();
                let cases = text::count(result.runs as usize, "case");
                let status = format!("{cases}, {:.0} a second", result.runs_per_second());
                session.progress.status(&status);
            }
        });
        take(&mut *lock(&shared))
    }
}
