//! Judges one solution on one case.

use std::io::{self, Read};

use super::capture::Capture;
use super::compare::{Kind, compare};
use super::explain::explain;
use super::plan::Job;
use super::{Keeper, data, verdict};
use crate::exec::{Outcome, Run, Runner};
use crate::model::{CaseResult, Diff, Failure, Input, Mode, Size, Verdict, encoding};

/// An input up to this size is kept with a failure.
const SHORT_INPUT: u64 = 600;
const KEPT_STDERR: usize = 2 << 10;

/// A run that has ended and is not yet judged.
pub struct Attempt<'a, 'j> {
    job: &'j Job<'a>,
    outcome: Outcome,
    capture: Capture,
}

impl<'a, 'j> Attempt<'a, 'j> {
    pub fn run(
        job: &'j Job<'a>,
        runner: &mut dyn Runner,
        patient: bool,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Self> {
        let mut capture = Capture::new(data::open_raw(&job.case.answer)?);
        let outcome = runner.run(Run {
            program: job.program,
            stdin: data::open(&job.case.input, job.suite.raw)?,
            stdout: &mut capture,
            limits: job.suite.limits,
            patient,
            cancelled,
        })?;
        Ok(Self {
            job,
            outcome,
            capture,
        })
    }

    /// Whether this is a TLE that should not count yet.
    pub fn is_doubtful(&self, crowded: bool) -> bool {
        matches!(
            verdict::of_run(&self.outcome, &self.job.suite.limits),
            Some((Verdict::Time, _))
        ) && verdict::load_could_explain(&self.outcome, crowded)
    }

    pub fn judge(mut self, keeper: &Keeper) -> io::Result<CaseResult<'a>> {
        let (case, limits) = (self.job.case, &self.job.suite.limits);
        let fault = match verdict::of_run(&self.outcome, limits) {
            Some((Verdict::Skipped, _)) => {
                return Ok(CaseResult::bare(case, Verdict::Skipped, None));
            }
            Some((verdict, message)) => Some((verdict, message, None)),
            None => self.check_output()?,
        };
        let usage = Some(self.outcome.usage);
        let Some((verdict, message, diff)) = fault else {
            let near = verdict::near_limit(&self.outcome, self.capture.length(), limits);
            return Ok(CaseResult {
                usage,
                near_limit: near.is_some(),
                ..CaseResult::bare(case, Verdict::Accepted, near)
            });
        };
        Ok(CaseResult {
            usage,
            failure: Some(Box::new(self.evidence(diff, keeper))),
            ..CaseResult::bare(case, verdict, Some(message))
        })
    }

    /// What is wrong with the output, if anything.
    fn check_output(&mut self) -> io::Result<Option<(Verdict, String, Option<Diff>)>> {
        if self.capture.is_identical()? {
            return Ok(None);
        }
        let rules = &self.job.suite.comparison;
        let mut answer = data::open(&self.job.case.answer, self.job.suite.raw)?;
        let output = self.capture.output()?;
        let Some(difference) = compare(&mut answer, &mut *output, rules)? else {
            return Ok(None);
        };
        let verdict = match (rules.mode, difference.kind) {
            (Mode::Exact, Kind::Layout { alone: true }) => Verdict::Presentation,
            _ => Verdict::WrongAnswer,
        };
        let explained = explain(&mut answer, output, difference, rules)?;
        Ok(Some((verdict, explained.message, Some(explained.diff))))
    }

    /// The verdict stands even if some of the evidence cannot be had.
    fn evidence(mut self, diff: Option<Diff>, keeper: &Keeper) -> Failure {
        let length = self.capture.length();
        let output = (length > 0).then(|| {
            let output = self.capture.output().map_err(|cause| cause.to_string())?;
            keeper.keep(self.job, output, length)
        });
        let stderr = &self.outcome.stderr;
        Failure {
            diff,
            input: self.input().ok(),
            stderr: stderr[stderr.len().saturating_sub(KEPT_STDERR)..].to_vec(),
            output,
        }
    }

    fn input(&self) -> io::Result<Input> {
        let mut file = data::open_raw(&self.job.case.input)?;
        let size = Size(file.metadata()?.len());
        let mut text = None;
        if size.0 <= SHORT_INPUT {
            let mut bytes = Vec::new();
            file.by_ref().take(SHORT_INPUT).read_to_end(&mut bytes)?;
            text = Some(if self.job.suite.raw {
                bytes
            } else {
                encoding::clean(&bytes)
            });
        }
        Ok(Input { size, text })
    }
}
