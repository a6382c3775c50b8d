//! Stress testing on inputs that are made from a format. Such an input may be invalid, or too much
//! for the reference, so it is skipped where a generator's would be an error.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::Stress;
use super::patience::Patience;
use super::random_inputs::RandomInputs;
use super::recipe::Recipe;
use super::result::{Skip, StressResult, Trial};
use crate::author::toolset::{Toolset, Workspace, sources};
use crate::model::{Counterexample, Diagnostic, text};
use crate::support::parallel::lock;

/// Inputs are validated first until this many were valid. After that, a small input is validated
/// only if something fails on it.
const ALWAYS_VALIDATED: u64 = 20;
const MAX_SMALL_BYTES: usize = 1000;
/// The reference may take this long even if the time limit is shorter.
const MIN_PATIENCE: Duration = Duration::from_secs(3);
/// How many inputs stand in for the samples, if none is named as one.
const MAX_UNNAMED_SAMPLES: usize = 5;
const MAX_SAMPLE_BYTES: u64 = 1 << 16;

impl Stress {
    /// The smallest sample on which the solution fails, if there is one.
    pub fn failing_sample<'a>(
        &self,
        toolset: &Toolset<'a>,
    ) -> Result<Option<(&'a Path, Counterexample)>, Diagnostic> {
        let mut samples = toolset.read_inputs(MAX_SAMPLE_BYTES);
        if samples.iter().any(|input| input.is_sample) {
            samples.retain(|input| input.is_sample);
        } else {
            samples.truncate(MAX_UNNAMED_SAMPLES);
        }
        let trier = Trier::new(toolset, self.deadline(Instant::now()))?;
        toolset.with_workspace(|workspace| {
            for sample in samples {
                let name = text::name(sample.path.file_name().unwrap_or_default());
                match trier.attempt(&name, sample.content, workspace)? {
                    Trial::Judged(run) if run.result.verdict.is_failure() => {
                        return Ok(Some((sample.path, run)));
                    }
                    Trial::Skipped(Skip::NotJudged, error) => return Err(error.path(sample.path)),
                    _ => {}
                }
            }
            Ok(None)
        })
    }

    pub fn with_format(
        &self,
        toolset: &Toolset,
        recipe: &Recipe,
    ) -> Result<StressResult, Diagnostic> {
        let start = Instant::now();
        let trier = Trier::new(toolset, self.deadline(start))?;
        let mut inputs = RandomInputs::new(recipe, self.first_seed, trier.deadline);
        let mut result = self.search(toolset, start, &mut inputs, |seed, input, workspace| {
            trier.attempt(&format!("seed {seed}"), input, workspace)
        });
        result.is_exhausted = inputs.is_exhausted();
        Ok(result)
    }

    fn deadline(&self, start: Instant) -> Option<Instant> {
        start.checked_add(self.budget?.0)
    }
}

/// Tries the solution on inputs that may be invalid. All the workers share one.
struct Trier {
    lacks_answers: bool,
    /// If a program was not built, its failure is not the fault of an input.
    is_built: bool,
    deadline: Option<Instant>,
    patience: Mutex<Patience>,
    valid: AtomicU64,
}

impl Trier {
    fn new(toolset: &Toolset, deadline: Option<Instant>) -> Result<Self, Diagnostic> {
        let mut sources = sources(toolset.problem);
        let longest = MIN_PATIENCE.max(toolset.problem.suites[0].limits.wall.0);
        Ok(Self {
            lacks_answers: toolset.lacks_answers()?,
            is_built: sources.all(|(role, source)| toolset.programs.get(role, source).is_ok()),
            deadline,
            patience: Mutex::new(Patience::new(longest)),
            valid: AtomicU64::new(0),
        })
    }

    fn attempt(
        &self,
        name: &str,
        input: Vec<u8>,
        workspace: &mut Workspace,
    ) -> Result<Trial, Diagnostic> {
        workspace.set_deadline(self.deadline);
        workspace.set_input(name, &input)?;
        let trial = self.validate_and_judge(name, input, workspace);
        let is_late = self.deadline.is_some_and(|end| Instant::now() >= end);
        match trial {
            Err(_) | Ok(Trial::Skipped(..)) if is_late => Ok(Trial::Unfinished),
            Ok(Trial::Skipped(skip, error)) if skip != Skip::Invalid && !self.is_built => {
                Err(error)
            }
            trial => trial,
        }
    }

    fn validate_and_judge(
        &self,
        name: &str,
        input: Vec<u8>,
        workspace: &mut Workspace,
    ) -> Result<Trial, Diagnostic> {
        if self.valid.load(SeqCst) < ALWAYS_VALIDATED || input.len() > MAX_SMALL_BYTES {
            let rejected = self.rejected(name, workspace)?;
            return Ok(rejected.unwrap_or_else(|| self.judge(input, workspace)));
        }
        match self.judge(input, workspace) {
            Trial::Judged(run) if !run.result.verdict.is_failure() => Ok(Trial::Judged(run)),
            trial => Ok(self.rejected(name, workspace)?.unwrap_or(trial)),
        }
    }

    fn rejected(&self, name: &str, workspace: &mut Workspace) -> Result<Option<Trial>, Diagnostic> {
        let Some(reason) = workspace.validity()? else {
            self.valid.fetch_add(1, SeqCst);
            return Ok(None);
        };
        let error = Diagnostic::new(format!("the input of `{name}` is invalid: {reason}"));
        Ok(Some(Trial::Skipped(Skip::Invalid, error)))
    }

    fn judge(&self, input: Vec<u8>, workspace: &mut Workspace) -> Trial {
        let judged = self.answer(workspace).and_then(|answer| {
            let judged = workspace.judge_against(input, answer);
            judged.map_err(|error| (Skip::NotJudged, error))
        });
        judged.map_or_else(|(skip, error)| Trial::Skipped(skip, error), Trial::Judged)
    }

    fn answer(&self, workspace: &mut Workspace) -> Result<Option<Vec<u8>>, (Skip, Diagnostic)> {
        if self.lacks_answers {
            return Ok(None);
        }
        let (start, wait) = (Instant::now(), lock(&self.patience).wait());
        let ends = self.deadline.into_iter().chain(start.checked_add(wait));
        workspace.set_deadline(ends.min());
        let answer = workspace.answer();
        workspace.set_deadline(self.deadline);
        let time = start.elapsed();
        lock(&self.patience).record(time, answer.is_ok());
        let skip = if time < wait {
            Skip::ReferenceFailed
        } else {
            Skip::ReferenceSlow
        };
        answer.map_err(|error| (skip, error))
    }
}
