//! Stress testing on the inputs that a generator prints.

use std::time::Instant;

use super::attempt::{Attempt, Setback, Tool};
use super::budget::{Budget, run_until};
use super::result::StressResult;
use super::seed_check::SeedFault;
use super::{IsShown, Stress};
use crate::author::toolset::{Toolset, Workspace};
use crate::model::{Diagnostic, Time, text};

/// How many of the first inputs are always validated. A later input is validated only if
/// something fails on it, or if it may be shown as the slowest.
const ALWAYS_VALIDATED: u64 = 10;
/// How many more arguments are tried on a generator that fails at once.
const MAX_GUESSED_ARGUMENTS: usize = 4;
const AT_ONCE: Time = Time::from_millis(5000);
/// How many inputs are made for the shrinker to learn from, within a time and a total size.
const EXAMPLES: u64 = 20;
const EXAMPLES_TIME: Time = Time::from_millis(5000);
const MAX_EXAMPLE_BYTES: usize = 1 << 20;

impl Stress {
    pub fn with_generator(&self, toolset: &Toolset) -> StressResult {
        let budget = Budget::from_now(self.budget);
        let seeds = (0..).map(|number| (self.first_seed.wrapping_add(number), number));
        let mut result = self.search(
            toolset,
            budget,
            seeds,
            |seed, number, is_shown, workspace| {
                let needs_validation: IsShown = &|run| number < ALWAYS_VALIDATED || is_shown(run);
                self.try_seed(seed, needs_validation, toolset, budget, workspace)
            },
        );
        result.seed_fault = self.check_seed(toolset, budget, &result);
        result
    }

    /// Some of the generator's inputs. They show which sizes and values are valid.
    pub fn examples(&self, toolset: &Toolset) -> Vec<Vec<u8>> {
        let generate = |workspace: &mut Workspace| {
            workspace.set_deadline(Some(EXAMPLES_TIME.deadline()));
            let (seeds, mut bytes) = (
                (0..EXAMPLES).map(|step| self.first_seed.wrapping_add(step)),
                0,
            );
            let inputs = seeds.map_while(|seed| self.generate(seed, 0, workspace).ok());
            let fitting = inputs.take_while(|input| {
                bytes += input.len();
                bytes <= MAX_EXAMPLE_BYTES
            });
            Ok(fitting.collect())
        };
        toolset.with_workspace(generate).unwrap_or_default()
    }

    /// Checks the seed that would be shown: the one that failed, or else the slowest.
    fn check_seed(
        &self,
        toolset: &Toolset,
        budget: Budget,
        result: &StressResult,
    ) -> Option<SeedFault> {
        let (seed, run) = match (&result.failure, &result.slowest) {
            (Some((seed, found)), _) => (seed, found.as_ref().ok()?),
            (None, slowest) => slowest.as_ref().map(|(seed, run)| (seed, run))?,
        };
        let find = |workspace: &mut Workspace| {
            let generate = |seed| {
                workspace.set_deadline(budget.cutoff());
                self.generate(seed, 0, workspace).ok()
            };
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
        needs_validation: IsShown,
        toolset: &Toolset,
        budget: Budget,
        workspace: &mut Workspace,
    ) -> Attempt {
        let (name, start) = (&format!("seed {seed}"), Instant::now());
        let generate = |workspace: &mut Workspace| self.generate(seed, 0, workspace);
        let input = match run_until(budget.cutoff(), Tool::Generator, name, workspace, generate) {
            Err(Setback::Error(error))
                if seed == self.first_seed && start.elapsed() < AT_ONCE.0 =>
            {
                workspace.set_deadline(budget.cutoff());
                return Err(self.suggest_arguments(seed, error, workspace).into());
            }
            generated => generated?,
        };
        let answer = if toolset.lacks_answers()? {
            Ok(None)
        } else {
            let answer = |workspace: &mut Workspace| workspace.answer();
            run_until(budget.cutoff(), Tool::Reference, name, workspace, answer)
        };
        let attempt = answer.and_then(|answer| Ok(workspace.judge_against(input, answer)?));
        if attempt.as_ref().map_or(true, needs_validation)
            && let Some(error) = budget.rejection_after(&attempt, name, workspace)?
        {
            let help = "either the generator or the validator is wrong";
            return Err(error.help(help).into());
        }
        attempt
    }
}
