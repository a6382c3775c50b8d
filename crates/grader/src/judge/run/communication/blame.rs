//! Decides whose fault the end of a communication is.
//!
//! As with an interactor, blame does not go by which process ends first. The manager gets all that a
//! failed copy printed, but never the end of that input. So a rejection is about what the copies
//! said, and stands. If the manager waits for more, the copy's failure is the verdict.

use std::io;

use crate::exec::{Ending, Outcome, StopReason};
use crate::judge::check::result::CheckResult;
use crate::judge::run::interactive::FLUSH_HINT;
use crate::judge::verdict;
use crate::model::{Limits, Time, Usage, Verdict};

const ENDED_FIRST: &str = "a copy of the solution had already ended; a manager must give 0 to a solution that ends too early";

/// What has been seen of the programs.
#[derive(Default)]
pub struct Observations {
    pub copies: Vec<CopyState>,
    /// Set once the manager has ended.
    pub manager: Option<CheckResult>,
    pub manager_printed: u64,
    pub manager_printed_too_much: bool,
    pub manager_had_end_of_input: bool,
    pub deadlocked: bool,
    /// The manager or the relay may have used up the wall-clock time of the copies.
    pub held_up: bool,
}

#[derive(Default)]
pub struct CopyState {
    /// Set once the copy has ended.
    pub outcome: Option<Outcome>,
    pub failure: Option<(Verdict, String)>,
    pub printed: u64,
    /// If it closes its output, the manager learns of that even before the copy has ended.
    pub may_end_its_output: bool,
}

impl CopyState {
    /// Sets `failure` if the copy has ended badly, and not just because it was stopped.
    pub fn judge(&mut self, limits: &Limits) {
        let Some(outcome) = &mut self.outcome else {
            return;
        };
        if self.printed > limits.output.0 {
            outcome.ending = Ending::Stopped(StopReason::Output);
        }
        self.failure = verdict::of_run(outcome, limits).filter(|(verdict, _)| verdict.is_failure());
    }

    fn ended_by(&self, reason: StopReason) -> bool {
        matches!(&self.outcome, Some(outcome) if outcome.ending == Ending::Stopped(reason))
    }
}

impl Observations {
    pub fn have_all_ended(&self) -> bool {
        self.manager.is_some() && self.copies.iter().all(|copy| copy.outcome.is_some())
    }

    /// This is allowed only while every program waits, since a copy that crashes closes its output too.
    pub fn let_copies_end_their_output(&mut self, is_allowed: bool) {
        for copy in &mut self.copies {
            copy.may_end_its_output = is_allowed;
        }
    }

    /// The copy whose failure counts. A copy that ran out of wall-clock time comes last, since it
    /// may only have waited for another.
    pub fn shown_copy(&self) -> usize {
        let rank = |copy: &CopyState| (copy.failure.is_none(), copy.ended_by(StopReason::Wall));
        let ranks = self.copies.iter().map(rank).zip(0..);
        ranks.min().map_or(0, |(_, number)| number)
    }

    /// The outcome of the copies as one, and the result of the pass. As in CMS, the time limit holds
    /// for all the copies together, and the memory limit for each.
    pub fn blame(mut self, limits: &Limits) -> io::Result<(Outcome, CheckResult)> {
        let (number, count) = (self.shown_copy(), self.copies.len());
        let usages = self
            .copies
            .iter()
            .flat_map(|copy| &copy.outcome)
            .map(|outcome| outcome.usage);
        let usage = Usage {
            cpu: usages
                .clone()
                .map(|usage| Some(usage.cpu?.0))
                .sum::<Option<_>>()
                .map(Time),
            ..usages.fold(Usage::default(), Usage::max)
        };
        let was_stopped = self
            .copies
            .iter()
            .any(|copy| copy.ended_by(StopReason::Cancelled));
        let copy = self.copies.swap_remove(number);
        let (Some(mut outcome), Some(reply)) = (copy.outcome, self.manager) else {
            return Err(io::Error::other("lost track of the dialogue"));
        };
        outcome.usage = usage;
        let result = match copy.failure {
            _ if self.manager_printed_too_much => {
                let message = "the manager failed: it printed more than its output limit";
                CheckResult::new(Verdict::Judge, message.to_owned())
            }
            _ if self.deadlocked => {
                let message = "the solution and the manager each waited for the other";
                CheckResult::new(Verdict::Time, format!("{message}; {FLUSH_HINT}"))
            }
            _ if reply.verdict == Verdict::Judge && self.manager_had_end_of_input => CheckResult {
                message: reply
                    .message
                    .map(|failure| format!("{failure}; {ENDED_FIRST}")),
                ..reply
            },
            _ if !reply.earns_points() && reply.verdict != Verdict::Skipped => reply,
            Some((verdict, reason)) if count > 1 => {
                CheckResult::new(verdict, format!("copy {number}: {reason}"))
            }
            Some(failure) => failure.into(),
            None if was_stopped => CheckResult::new(Verdict::Skipped, None),
            None if usage.cpu > Some(limits.cpu) => {
                let (used, limit) = (usage.time(), limits.cpu);
                let message = format!(
                    "the {count} copies used {used} of CPU time together; the limit is {limit}"
                );
                CheckResult::new(Verdict::Time, message)
            }
            None => reply,
        };
        Ok((outcome, result))
    }
}
