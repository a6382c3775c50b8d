//! Judges one solution on one case.

use std::fs::File;
use std::io::{self, Read};

use super::batch::{self, Batch};
use super::interact::{self, Conversation};
use super::plan::Job;
use super::ruling::Ruling;
use super::{Keeper, evidence, tool, verdict};
use crate::exec::{Cause, Ending, Launcher, Outcome, Runner};
use crate::model::{CaseResult, Failure, Verdict};

/// One worker's runners. The second is for interactors, and starts nothing until used.
pub struct Runners<'a>([Box<dyn Runner + 'a>; 2]);

impl<'a> Runners<'a> {
    pub fn new(launcher: &'a Launcher) -> Self {
        Self([launcher.runner(), launcher.runner()])
    }
}

/// A run that has ended and is not yet judged.
pub struct Attempt<'a, 'j> {
    job: &'j Job<'a>,
    run: Ran<'j>,
}

enum Ran<'j> {
    Batch(Batch),
    Interactive(Conversation<'j>),
}

impl<'a, 'j> Attempt<'a, 'j> {
    pub fn run(
        job: &'j Job<'a>,
        runners: &mut Runners,
        patient: bool,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Self> {
        let [first, second] = &mut runners.0;
        let mut run = match job.cast.interactor {
            Some(interactor) => Ran::Interactive(interact::converse(
                job,
                interactor,
                [&mut **first, &mut **second],
                patient,
                cancelled,
            )?),
            None => Ran::Batch(batch::run(job, &mut **first, patient, cancelled)?),
        };
        let (Ran::Batch(Batch { outcome, .. }) | Ran::Interactive(Conversation { outcome, .. })) =
            &mut run;
        outcome.shorten_paths(job.cast.solution);
        Ok(Self { job, run })
    }

    fn outcome(&self) -> &Outcome {
        let (Ran::Batch(Batch { outcome, .. }) | Ran::Interactive(Conversation { outcome, .. })) =
            &self.run;
        outcome
    }

    /// Whether this is a TLE that should not count yet.
    pub fn is_doubtful(&self, crowded: bool) -> bool {
        let outcome = self.outcome();
        let (is_late, held_up) = match &self.run {
            Ran::Batch(_) => (
                matches!(
                    verdict::of_run(outcome, &self.job.limits),
                    Some((Verdict::Time, _))
                ),
                false,
            ),
            Ran::Interactive(talk) => (
                talk.ruling.verdict == Verdict::Time,
                talk.held_up && outcome.ending == Ending::Stopped(Cause::Wall),
            ),
        };
        is_late && (held_up || verdict::load_could_explain(outcome, crowded))
    }

    pub fn judge(
        mut self,
        runners: &mut Runners,
        keeper: &Keeper,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<CaseResult<'a>> {
        let job = self.job;
        let mut ruling = self.rule(&mut *runners.0[0], cancelled)?;
        if ruling.verdict == Verdict::Skipped {
            return Ok(CaseResult::bare(job.case, Verdict::Skipped, None));
        }
        let mut result = CaseResult {
            share: ruling.share,
            usage: Some(self.outcome().usage),
            ..CaseResult::bare(job.case, ruling.verdict, ruling.message.take())
        };
        if ruling.verdict == Verdict::Accepted {
            let printed = match &self.run {
                Ran::Batch(batch) => batch.output.length(),
                Ran::Interactive(talk) => talk.printed,
            };
            result.near_limit = verdict::near_limit(self.outcome(), printed, &job.limits);
        } else {
            result.failure = Some(Box::new(self.evidence(ruling, keeper)));
        }
        Ok(result)
    }

    fn rule(
        &mut self,
        runner: &mut dyn Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Ruling> {
        let job = self.job;
        match &mut self.run {
            Ran::Batch(batch) => match (
                verdict::of_run(&batch.outcome, &job.limits),
                batch.missing.take(),
                job.cast.checker,
            ) {
                (Some(fault), ..) => Ok(fault.into()),
                (_, Some(words), _) => Ok(Ruling::new(Verdict::WrongAnswer, words)),
                (.., Some(checker)) => {
                    tool::check(job, checker, batch.output.output()?, runner, cancelled)
                }
                (.., None) => batch::against_answer(job, &mut batch.output),
            },
            Ran::Interactive(talk) => match job
                .cast
                .checker
                .filter(|_| talk.ruling.verdict == Verdict::Accepted)
            {
                Some(checker) => {
                    let mut written: Box<dyn Read> = match talk.call.output() {
                        path if path.is_file() => Box::new(File::open(path)?),
                        _ => Box::new(io::empty()),
                    };
                    tool::check(job, checker, &mut written, runner, cancelled)
                }
                None => Ok(std::mem::replace(&mut talk.ruling, Ruling::accepted())),
            },
        }
    }

    fn evidence(self, ruling: Ruling, keeper: &Keeper) -> Failure {
        let (job, outcome) = (self.job, self.outcome());
        let crashed = ruling.verdict == Verdict::RunTime;
        let mut failure = Failure {
            diff: ruling.diff,
            input: evidence::input(job).ok(),
            stderr: evidence::end_of(&outcome.stderr),
            source_line: crashed
                .then(|| evidence::source_line(job.cast.solution, &outcome.stderr_text()))
                .flatten(),
            tool_stderr: evidence::end_of(&ruling.tool_stderr),
            ..Failure::default()
        };
        match self.run {
            Ran::Interactive(talk) => failure.dialogue = Some(talk.dialogue),
            Ran::Batch(Batch { mut output, .. }) => {
                let length = output.length();
                failure.output = (length > 0).then(|| {
                    let output = output.output().map_err(|cause| cause.to_string())?;
                    keeper.keep(job, output, length)
                });
            }
        }
        failure
    }
}
