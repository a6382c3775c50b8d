//! `grader stress`: looks for an input on which a solution fails, using all workers. The inputs
//! come from a generator, or are made from a format.

mod patience;
mod random_inputs;
mod recipe;
mod result;
mod seed_check;
mod with_format;
mod with_generator;

use std::mem::take;
use std::sync::Mutex;
use std::time::Instant;

pub use self::recipe::Recipe;
pub use self::result::StressResult;
use self::result::Trial;
use super::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::model::{Diagnostic, Time, text};
use crate::support::parallel::lock;

/// Which inputs to try, and when to stop.
pub struct Stress {
    pub first_seed: u64,
    pub runs: Option<u64>,
    pub budget: Option<Time>,
    /// The generator's arguments after the seed.
    pub arguments: Vec<String>,
}

impl Stress {
    /// Hands `inputs` to the workers in order, each with its seed, until one fails.
    fn search<I>(
        &self,
        toolset: &Toolset,
        start: Instant,
        inputs: impl Iterator<Item = (u64, I)> + Send,
        attempt: impl Fn(u64, I, &mut Workspace) -> Result<Trial, Diagnostic> + Sync,
    ) -> StressResult {
        let session = toolset.session;
        session.progress.busy("Stressing", "");
        let max_runs = self.runs.and_then(|runs| runs.try_into().ok());
        let max_runs = max_runs.unwrap_or(usize::MAX);
        let inputs = Mutex::new(inputs.take(max_runs).enumerate());
        let shared = Mutex::new(StressResult::default());
        session.on_all_workers(max_runs, |runners| {
            let mut workspace = toolset.workspace(runners);
            while !lock(&shared).is_settled() {
                let Some((number, (seed, input))) = lock(&inputs).next() else {
                    return;
                };
                // The first run happens however small the time budget is.
                if number > 0 && self.budget.is_some_and(|budget| start.elapsed() > budget.0) {
                    return;
                }
                let trial = match &mut workspace {
                    Ok(workspace) => attempt(seed, input, workspace),
                    Err(error) => Err(error.clone()),
                };
                if interrupt::received().is_some() {
                    return;
                }
                let mut result = lock(&shared);
                result.record(seed, trial);
                result.elapsed = Time(start.elapsed());
                let cases = text::count(result.runs as usize, "case");
                let status = format!("{cases}, {:.0} a second", result.runs_per_second());
                session.progress.status(&status);
            }
        });
        take(&mut *lock(&shared))
    }
}
