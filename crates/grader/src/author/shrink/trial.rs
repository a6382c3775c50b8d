//! Judges and validates the shrinker's candidates, within the time budget.
//!
//! A candidate is validated only if the solution fails on it. If even that would be slow, it is
//! taken on trust for now: a valid input further on makes the question moot. So a slow validator
//! sees only short inputs, and whatever is finally printed has been validated.

use std::time::{Duration, Instant};

use super::search::Answer;
use crate::author::toolset::Workspace;
use crate::exec::interrupt;
use crate::model::{Counterexample, Diagnostic, ProgressSink, text};

/// Validation that would take longer than this is put off, unless the input is short anyway.
const SLOW: Duration = Duration::from_millis(200);
const SHORT: usize = 1024;
/// If this many of its successors in a row are invalid, an input that was taken on trust is checked.
const MAX_REJECTIONS: usize = 10;

pub struct Trial<'t, 'a, 'r> {
    workspace: &'t mut Workspace<'a, 'r>,
    progress: &'t dyn ProgressSink,
    deadline: Instant,
    /// How long one candidate may be judged.
    patience: Duration,
    /// The best input that is known to be valid, or else the given one.
    valid: Counterexample,
    /// Smaller ones that were taken on trust, from the largest to the smallest.
    trusted: Vec<Counterexample>,
    /// Seconds for each byte, on the last long input. With `None`, nothing is taken on trust.
    validation_speed: Option<f64>,
    rejections: usize,
    attempts: usize,
}

/// How long the given input took.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub judging: Duration,
    pub validation: Duration,
}

impl<'t, 'a, 'r> Trial<'t, 'a, 'r> {
    pub fn new(
        workspace: &'t mut Workspace<'a, 'r>,
        progress: &'t dyn ProgressSink,
        given: Counterexample,
        timing: Timing,
        deadline: Instant,
    ) -> Self {
        let budget = deadline.saturating_duration_since(Instant::now());
        Self {
            workspace,
            progress,
            deadline,
            patience: (4 * timing.judging).max((budget / 20).clamp(SLOW, Duration::from_secs(3))),
            validation_speed: Some(
                timing.validation.as_secs_f64() / given.input.len().max(1) as f64,
            ),
            valid: given,
            trusted: Vec::new(),
            rejections: 0,
            attempts: 0,
        }
    }

    pub fn best(&self) -> &Counterexample {
        self.trusted.last().unwrap_or(&self.valid)
    }

    pub fn into_valid(self) -> Counterexample {
        self.valid
    }

    pub fn is_over(&self) -> bool {
        interrupt::received().is_some() || Instant::now() >= self.deadline
    }

    /// Whether to stop searching, if only to validate what was taken on trust while there is time.
    pub fn should_pause(&self) -> bool {
        let needed = self
            .trusted
            .last()
            .map(|last| 2 * self.validation_time(&last.input));
        let is_pressed = needed.is_some_and(|needed| Instant::now() + needed >= self.deadline);
        self.is_over() || needed.is_some() && (is_pressed || self.rejections >= MAX_REJECTIONS)
    }

    fn validation_time(&self, input: &[u8]) -> Duration {
        Duration::from_secs_f64(self.validation_speed.unwrap_or(0.0) * input.len() as f64)
    }

    /// A candidate proves nothing if it is invalid, or if a jury program fails on it.
    pub fn judge(&mut self, candidate: Vec<u8>) -> Answer {
        self.attempts += 1;
        let size = text::count(self.best().tokens(), "token");
        let attempts = text::count(self.attempts, "attempt");
        self.progress.status(&format!("{size}, after {attempts}"));
        let limit = self.deadline.min(Instant::now() + self.patience);
        self.workspace.set_deadline(Some(limit));
        let judged = (self.workspace.set_input("", &candidate))
            .and_then(|()| self.workspace.judge(candidate));
        let found = match judged {
            Ok(found) if found.result.verdict == self.valid.result.verdict => found,
            Err(_) if Instant::now() >= limit => return Answer::TooSlow,
            _ => return Answer::DoesNotFail,
        };
        if found.input.len() > SHORT && self.validation_time(&found.input) > SLOW {
            // Only a few are kept, each about half as long as the one before.
            if let [.., before, last] = &self.trusted[..]
                && 2 * last.input.len() > before.input.len()
            {
                self.trusted.pop();
            }
            self.trusted.push(found);
        } else if self.is_valid(&found.input) == Ok(true) {
            (self.valid, self.trusted) = (found, Vec::new());
        } else {
            self.rejections += 1;
            return Answer::DoesNotFail;
        }
        self.rejections = 0;
        Answer::Fails
    }

    /// `input` must be the workspace's current input.
    fn is_valid(&mut self, input: &[u8]) -> Result<bool, Diagnostic> {
        let start = Instant::now();
        self.workspace.set_deadline(Some(self.deadline));
        let is_valid = self.workspace.validity()?.is_none();
        if let Some(speed) = &mut self.validation_speed
            && is_valid
            && input.len() > SHORT
        {
            *speed = start.elapsed().as_secs_f64() / input.len() as f64;
        }
        Ok(is_valid)
    }

    /// Validates what was taken on trust, smallest first. Returns false if the smallest was not
    /// valid, and then nothing more is taken on trust.
    pub fn settle(&mut self) -> bool {
        let mut was_right = true;
        while let Some(found) = self.trusted.pop() {
            let is_set = self.workspace.set_input("", &found.input);
            if is_set.and_then(|()| self.is_valid(&found.input)) == Ok(true) {
                (self.valid, self.trusted) = (found, Vec::new());
            } else {
                (was_right, self.validation_speed) = (false, None);
            }
        }
        self.rejections = 0;
        was_right
    }
}
