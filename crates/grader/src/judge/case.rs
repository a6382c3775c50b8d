//! Judges one solution on one case.

use std::io::{self, Read};
use std::sync::Arc;

use super::capture::Capture;
use super::plan::{Cast, Job};
use super::ruling::Ruling;
use super::task::Task;
use super::tool::Call;
use super::{Keeper, batch, crash, evidence, interact, verdict};

use crate::exec::{Cause, Ending, Launcher, Outcome, Runner};
use crate::model::{
    CaseResult, Failure, Limits, Program, Remark, Style, Time, Trial, Usage, Verdict,
};

pub(super) const UNREAD_RESULT: &str =
    "the interactor wrote a result for a checker, and there is none to read it";

const ONLY_ONE_PASS: &str = "it wrote nextpass.in, and the problem has only one pass; set `passes` (--passes), or in a package `type: multi-pass`";

/// One worker's runners. The second is for checkers and interactors, from which no test data is hidden,
/// and starts nothing until used.
pub struct Runners<'a>(pub(super) [Box<dyn Runner + 'a>; 2]);

impl<'a> Runners<'a> {
    pub fn new(launcher: &'a Launcher) -> Self {
        Self([launcher.runner(), launcher.runner_with_data()])
    }

    pub fn first(&mut self) -> &mut dyn Runner {
        &mut *self.0[0]
    }
}

/// One run of a solution.
pub(super) struct Play<'a> {
    pub task: Task<'a>,
    pub solution: &'a Program,
    pub limits: Limits,
    /// The limits at which it is stopped; the verdict goes by the others.
    pub cutoff: Limits,
    pub patient: bool,
    pub cancelled: &'a dyn Fn() -> bool,
}

/// What came of one.
pub(super) struct Pass {
    pub outcome: Outcome,
    pub ruling: Ruling,
    pub output: Option<Capture>,
    pub dialogue: Option<Vec<Remark>>,
    pub printed: u64,
    /// The interactor or the relay may have used up the solution's wall clock.
    pub held_up: bool,
}

/// A case that was judged, though its verdict may not count yet.
pub(super) struct Attempt<'a, 'j> {
    job: &'j Job<'a>,
    last: Pass,
    /// The most that any pass used.
    usage: Usage,
    found_messages: Vec<String>,
}

impl<'a, 'j> Attempt<'a, 'j> {
    pub fn run(
        job: &'j Job<'a>,
        runners: &mut Runners,
        patient: bool,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Self> {
        // A runner lets a program go a quarter past its limit anyway.
        let longer = |time: Time| {
            Time(
                time.0
                    .mul_f64((job.overtime.unwrap_or(1.0) / 1.25).max(1.0)),
            )
        };
        let cutoff = Limits {
            cpu: longer(job.limits.cpu),
            wall: longer(job.limits.wall),
            ..job.limits
        };
        let play = Play {
            task: job.task,
            solution: job.cast.solution,
            limits: job.limits,
            cutoff,
            patient,
            cancelled,
        };
        let (mut call, mut usage) = (None, Usage::default());
        let mut passes = 0;
        loop {
            let mut last = pass(&play, &job.cast, &mut call, runners)?;
            // Only a program that we did not build can be meant for another system.
            if let (None, Ending::Exited(code @ 1..)) =
                (&play.solution.source_folder, last.outcome.ending)
                && let Some(why) = crash::start_failure(code, &last.outcome.stderr_text())
            {
                last.ruling = Ruling::new(Verdict::Judge, why.to_owned());
            }
            if last.ruling.verdict == Verdict::RunTime
                && let Some(why) =
                    crash::withheld_module(play.solution, &last.outcome.stderr_text())
            {
                last.ruling = Ruling::new(Verdict::Judge, why.to_owned());
            }
            let used = last.outcome.usage;
            usage = Usage {
                cpu: usage.cpu.max(used.cpu),
                wall: usage.wall.max(used.wall),
                memory: usage.memory.max(used.memory),
            };
            passes += 1;
            let most = job.task.judging.passes;
            let goes_on = call.as_mut().map_or(Ok(false), Call::take_next_input)?;
            let fault = match last.ruling.verdict {
                Verdict::Accepted if goes_on && passes < most => continue,
                Verdict::Accepted if goes_on && most == 1 => Some(ONLY_ONE_PASS.to_owned()),
                Verdict::Accepted if goes_on => {
                    Some(format!("it asked for more than {most} passes"))
                }
                Verdict::WrongAnswer if goes_on && most > 1 => {
                    Some("it rejected the output, yet wrote nextpass.in".to_owned())
                }
                _ => None,
            };
            if let Some(fault) = fault {
                last.ruling = Ruling::new(Verdict::Judge, format!("the checker failed: {fault}"));
            } else if passes > 1 && last.ruling.verdict.is_failure() {
                last.ruling.message = Some(format!(
                    "in pass {passes}: {}",
                    last.ruling.message.unwrap_or_default()
                ));
            }
            let found_messages = call.as_ref().map_or(Ok(Vec::new()), Call::found_messages)?;
            return Ok(Self {
                job,
                last,
                usage,
                found_messages,
            });
        }
    }

    pub fn has_failed(&self) -> bool {
        self.last.ruling.verdict.is_failure()
    }

    /// Whether this is a TLE that should not count yet.
    pub fn is_doubtful(&self, crowded: bool) -> bool {
        let Pass {
            outcome,
            ruling,
            held_up,
            ..
        } = &self.last;
        let held_up = *held_up && outcome.ending == Ending::Stopped(Cause::Wall);
        ruling.verdict == Verdict::Time
            && (held_up || verdict::load_could_explain(outcome, &self.job.limits, crowded))
    }

    pub fn trial(self) -> io::Result<Trial> {
        const SHOWN: u64 = 4096;
        let Pass {
            outcome,
            ruling,
            output: capture,
            ..
        } = self.last;
        let mut output = Vec::new();
        if let Some(mut capture) = capture.filter(|_| ruling.verdict.is_failure()) {
            capture.output().take(SHOWN).read_to_end(&mut output)?;
        }
        Ok(Trial {
            verdict: ruling.verdict,
            message: ruling.message,
            usage: self.usage,
            output,
            stderr: evidence::end_of(&outcome.stderr),
        })
    }

    /// With no `keeper`, a failure has no evidence.
    pub fn result(self, keeper: Option<&Keeper>) -> CaseResult<'a> {
        let Self {
            job,
            last,
            usage,
            found_messages,
        } = self;
        let Pass {
            outcome,
            ruling,
            output,
            dialogue,
            printed,
            ..
        } = last;
        let mut result = CaseResult {
            share: ruling.share,
            points: ruling.points,
            usage: Some(usage),
            found_messages,
            ..CaseResult::bare(job.task.case, ruling.verdict, ruling.message)
        };
        match ruling.verdict {
            Verdict::Skipped => return CaseResult::bare(job.task.case, Verdict::Skipped, None),
            Verdict::Accepted => {
                result.near_limit =
                    verdict::near_limit(&Outcome { usage, ..outcome }, printed, &job.limits)
            }
            failed => {
                let Some(keeper) = keeper else { return result };
                let keep = |mut output: Capture| keeper.keep(job, output.output(), printed);
                let crashed = failed == Verdict::RunTime;
                result.failure = Some(Arc::new(Failure {
                    diff: ruling.diff,
                    input: evidence::input(&job.task).ok(),
                    stderr: evidence::end_of(&outcome.stderr),
                    source_line: crashed
                        .then(|| evidence::source_line(job.cast.solution, &outcome.stderr_text()))
                        .flatten(),
                    tool_stderr: evidence::end_of(&ruling.tool_stderr),
                    output: output.filter(|_| printed > 0).map(keep),
                    dialogue,
                }));
            }
        }
        result
    }
}

/// `call` is made when a tool first needs it, and lasts through the passes.
fn pass<'a>(
    play: &Play<'a>,
    cast: &Cast,
    call: &mut Option<Call<'a>>,
    runners: &mut Runners,
) -> io::Result<Pass> {
    let [runner, other] = &mut runners.0;
    let mut pass = match cast.interactor {
        Some(interactor) => interact::converse(
            play,
            interactor,
            Call::of(call, play.task, &mut **other)?,
            [&mut **runner, &mut **other],
        )?,
        None => batch::run(play, call.as_ref().map(Call::input), &mut **runner)?,
    };
    pass.outcome.shorten_paths(play.solution);
    if pass.ruling.verdict != Verdict::Accepted {
        return Ok(pass);
    }
    if !cast.checkers.is_empty() {
        let call = Call::of(call, play.task, &mut **other)?;
        // An interactor has written the file itself.
        pass.output
            .as_mut()
            .map_or(Ok(()), |output| call.give(output.output()))?;
        pass.ruling = call.check(&cast.checkers, &mut **other, play.cancelled)?;
    } else if let Some(output) = &mut pass.output {
        pass.ruling = batch::against_answer(&play.task, output)?;
    } else if play.task.judging.style == Style::Testlib
        && call.as_ref().is_some_and(Call::has_output)
    {
        pass.ruling.message = Some(UNREAD_RESULT.to_owned());
    }
    // When a thread runs out of memory, the program may still exit with 0.
    if pass.ruling.verdict == Verdict::WrongAnswer
        && let Some(refused) = verdict::of_refusal(&pass.outcome, &play.limits)
    {
        pass.ruling = refused.into();
    }
    Ok(pass)
}
