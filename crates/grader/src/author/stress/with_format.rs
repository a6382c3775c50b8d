//! Stress testing on inputs that are made from a format. Such an input may be invalid, or too much
//! for the reference, so it is skipped where a generator's would be an error.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::attempt::{Attempt, Setback, Skip, Tool};
use super::budget::{Budget, run_until};
use super::patience::Patience;
use super::random_inputs::RandomInputs;
use super::recipe::Recipe;
use super::result::StressResult;
use super::validation_cost::ValidationCost;
use super::{IsShown, Stress};
use crate::author::toolset::{Toolset, Workspace, sources};
use crate::model::Diagnostic;
use crate::support::parallel::lock;

/// A larger input is always validated first, since the other programs may take long on it.
const MAX_SMALL_BYTES: usize = 1000;

impl Stress {
    pub fn with_format(
        &self,
        toolset: &Toolset,
        recipe: &Recipe,
    ) -> Result<StressResult, Diagnostic> {
        let budget = Budget::from_now(self.budget);
        let trier = Trier::new(toolset, budget)?;
        let mut inputs = RandomInputs::new(recipe, self.first_seed, budget);
        let mut result = self.search(
            toolset,
            budget,
            &mut inputs,
            |seed, input, is_shown, workspace| {
                trier.attempt(&format!("seed {seed}"), input, is_shown, workspace)
            },
        );
        result.is_exhausted = inputs.is_exhausted();
        result.unvalidated = trier.unvalidated.into_inner();
        Ok(result)
    }
}

/// Tries the solution on inputs that may be invalid. All the workers share one.
pub(super) struct Trier {
    lacks_answers: bool,
    has_validators: bool,
    /// If a program was not built, its failure is not the fault of an input.
    is_built: bool,
    budget: Budget,
    patience: Mutex<Patience>,
    cost: Mutex<ValidationCost>,
    /// How many inputs passed without being validated.
    unvalidated: AtomicU64,
}

impl Trier {
    pub fn new(toolset: &Toolset, budget: Budget) -> Result<Self, Diagnostic> {
        let mut sources = sources(toolset.problem);
        Ok(Self {
            lacks_answers: toolset.lacks_answers()?,
            has_validators: !toolset.problem.jury.validators.is_empty(),
            is_built: sources.all(|(role, source)| toolset.programs.get(role, source).is_ok()),
            budget,
            patience: Mutex::new(Patience::new(toolset.problem.suites[0].limits.wall.0)),
            cost: Mutex::default(),
            unvalidated: AtomicU64::new(0),
        })
    }

    fn attempt(
        &self,
        name: &str,
        input: Vec<u8>,
        is_shown: IsShown,
        workspace: &mut Workspace,
    ) -> Attempt {
        workspace.set_input(name, &input)?;
        if !self.has_validators || input.len() > MAX_SMALL_BYTES || lock(&self.cost).is_low() {
            self.validate(name, workspace)?;
            return self.judge(name, input, workspace);
        }
        let attempt = self.judge(name, input, workspace);
        if attempt.as_ref().is_ok_and(|run| !is_shown(run)) {
            self.unvalidated.fetch_add(1, Relaxed);
        } else if let Some(error) = self.budget.rejection_after(&attempt, name, workspace)? {
            return Err(Setback::Skipped(Skip::Invalid, error));
        }
        attempt
    }

    pub fn validate(&self, name: &str, workspace: &mut Workspace) -> Result<(), Setback> {
        let start = Instant::now();
        let rejection = self.budget.rejection(name, workspace)?;
        lock(&self.cost).record_validation(start.elapsed());
        rejection.map_or(Ok(()), |error| Err(Setback::Skipped(Skip::Invalid, error)))
    }

    /// Judges the solution on `input`, which is the current input, against the reference.
    pub fn judge(&self, name: &str, input: Vec<u8>, workspace: &mut Workspace) -> Attempt {
        let start = Instant::now();
        let answer = if self.lacks_answers {
            None
        } else {
            self.run_reference(name, workspace, |workspace| workspace.answer())?
        };
        let judged = workspace.judge_against(input, answer);
        lock(&self.cost).record_judging(start.elapsed());
        judged.map_err(|error| self.skip(Skip::NotJudged, error))
    }

    /// Calls `run`, which runs the reference, and stops it when patience or the budget runs out.
    pub fn run_reference<T>(
        &self,
        name: &str,
        workspace: &mut Workspace,
        run: impl FnOnce(&mut Workspace) -> Result<T, Diagnostic>,
    ) -> Result<T, Setback> {
        let (start, wait) = (Instant::now(), lock(&self.patience).wait());
        let ends = [self.budget.cutoff(), start.checked_add(wait)];
        let deadline = ends.into_iter().flatten().min();
        let result = run_until(deadline, Tool::Reference, name, workspace, run);
        lock(&self.patience).record(start.elapsed(), result.is_ok());
        result.map_err(|setback| match setback {
            Setback::Error(error) => self.skip(Skip::ReferenceFailed, error),
            slow => slow,
        })
    }

    fn skip(&self, skip: Skip, error: Diagnostic) -> Setback {
        if self.is_built {
            Setback::Skipped(skip, error)
        } else {
            Setback::Error(error)
        }
    }
}
