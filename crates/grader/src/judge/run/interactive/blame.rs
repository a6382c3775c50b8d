//! Decides whose fault the end of an interaction is.
//!
//! Which process the system ends first is chance, so blame does not go by that. When a solution
//! fails, the interactor gets all that the solution printed, but no end of input. If the interactor
//! then rejects, the solution was wrong before it failed. If the interactor waits for more, the
//! solution's failure is the verdict.

use std::io::{self, PipeWriter};
use std::sync::Arc;

use crate::exec::{Ending, Outcome, StopReason};
use crate::judge::check::result::CheckResult;
use crate::judge::verdict;
use crate::model::{Limits, Speaker, Verdict};

pub const FLUSH_HINT: &str = "both must flush stdout after each line (std::endl, fflush(stdout), print(…, flush=True)), and read each line as it comes; a program that reads all of stdin at once waits for ever";
const ENDED_FIRST: &str = "the solution had already ended, so the interactor's input was at its end; an interactor must reject a solution that ends too early";

/// What has been seen of the two programs.
#[derive(Default)]
pub struct Observations {
    /// Set once the solution has ended.
    pub solution: Option<Outcome>,
    /// Set once the interactor has ended.
    pub interactor: Option<CheckResult>,
    pub interactor_input: InteractorInput,
    /// The programs that printed more than their output limit.
    pub over_output_limit: Vec<Speaker>,
    pub deadlocked: bool,
    /// The interactor or the relay may have used up the solution's wall-clock time.
    pub held_up: bool,
}

#[derive(Default)]
pub enum InteractorInput {
    /// The relay is still passing on the solution's output.
    #[default]
    Relayed,
    /// The solution's output has all been passed on, and the pipe is kept open.
    HeldOpen { _pipe: Arc<PipeWriter> },
    /// The interactor was given the end of its input before it ended.
    Closed,
}

impl Observations {
    /// The solution's outcome, and the result of the pass. `limits` are the solution's.
    pub fn blame(self, limits: &Limits) -> io::Result<(Outcome, CheckResult)> {
        let (Some(mut outcome), Some(reply)) = (self.solution, self.interactor) else {
            return Err(io::Error::other("lost track of the dialogue"));
        };
        if self.over_output_limit.contains(&Speaker::Solution) {
            outcome.ending = Ending::Stopped(StopReason::Output);
        } else if self.deadlocked {
            outcome.ending = Ending::Stopped(StopReason::Cancelled);
        }
        let had_end_of_input = matches!(self.interactor_input, InteractorInput::Closed);
        let rejected_before_end_of_input =
            !reply.earns_points() && reply.verdict != Verdict::Skipped && !had_end_of_input;
        let result = match verdict::of_run(&outcome, limits) {
            _ if self.over_output_limit.contains(&Speaker::Interactor) => {
                let message = "the interactor failed: it printed more than its output limit";
                CheckResult::new(Verdict::Judge, message.to_owned())
            }
            _ if self.deadlocked => {
                let message = "the solution and the interactor each waited for the other";
                CheckResult::new(Verdict::Time, format!("{message}; {FLUSH_HINT}"))
            }
            _ if reply.verdict == Verdict::Judge && had_end_of_input => CheckResult {
                message: reply
                    .message
                    .map(|failure| format!("{failure}; {ENDED_FIRST}")),
                ..reply
            },
            _ if reply.verdict == Verdict::Judge || rejected_before_end_of_input => reply,
            Some((Verdict::Skipped, _)) if !reply.earns_points() => reply,
            Some((verdict, reason)) if outcome.ending == Ending::Stopped(StopReason::Wall) => {
                let message = format!("{reason}; if it was waiting, {FLUSH_HINT}");
                CheckResult::new(verdict, message)
            }
            Some(failure) => failure.into(),
            None => reply,
        };
        Ok((outcome, result))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::Ending::{Exited, Signalled, Stopped};
    use crate::judge::tests::{LIMITS, outcome};
    use crate::model::Verdict::{Accepted, Judge, Output, RunTime, Skipped, Time, WrongAnswer};

    fn observed(solution: Ending, interactor: Verdict) -> Observations {
        Observations {
            solution: Some(outcome(solution, "")),
            interactor: Some(CheckResult::new(interactor, None)),
            ..Observations::default()
        }
    }

    fn verdict(observed: Observations) -> Verdict {
        observed.blame(&LIMITS).unwrap().1.verdict
    }

    #[test]
    fn a_rejection_outranks_a_failure_only_if_it_came_before_the_end_of_input() {
        let cancelled = Stopped(StopReason::Cancelled);
        for (solution, interactor, before_end, after_end) in [
            (Exited(0), Accepted, Accepted, Accepted),
            (Exited(0), WrongAnswer, WrongAnswer, WrongAnswer),
            (Exited(0), Judge, Judge, Judge),
            (Exited(0), Skipped, Skipped, Skipped),
            (Exited(1), Accepted, RunTime, RunTime),
            (Signalled(11), WrongAnswer, WrongAnswer, RunTime),
            (Signalled(11), Judge, Judge, Judge),
            (Signalled(11), Skipped, RunTime, RunTime),
            (Stopped(StopReason::Cpu), WrongAnswer, WrongAnswer, Time),
            (Stopped(StopReason::Wall), Accepted, Time, Time),
            (cancelled, WrongAnswer, WrongAnswer, WrongAnswer),
            (cancelled, Accepted, Skipped, Skipped),
        ] {
            let closed = Observations {
                interactor_input: InteractorInput::Closed,
                ..observed(solution, interactor)
            };
            let got = (verdict(observed(solution, interactor)), verdict(closed));
            assert_eq!(got, (before_end, after_end), "{solution:?} {interactor}");
        }
    }

    #[test]
    fn a_deadlock_is_tle_and_too_much_output_is_the_fault_of_the_speaker() {
        for (deadlocked, over_output_limit, interactor, expected) in [
            (true, vec![], Skipped, Time),
            (false, vec![Speaker::Solution], Skipped, Output),
            (false, vec![Speaker::Solution], Accepted, Output),
            (false, vec![Speaker::Solution], WrongAnswer, WrongAnswer),
            (false, vec![Speaker::Interactor], Accepted, Judge),
        ] {
            let observed = Observations {
                deadlocked,
                over_output_limit,
                ..observed(Exited(0), interactor)
            };
            assert_eq!(verdict(observed), expected, "{deadlocked} {interactor}");
        }
    }

    #[test]
    fn partial_points_do_not_excuse_a_crash() {
        for (solution, expected) in [(Exited(0), (WrongAnswer, 0.5)), (Exited(1), (RunTime, 0.0))] {
            let mut observed = observed(solution, Accepted);
            observed.interactor = Some(CheckResult::partial(1.0, Some(2.0), None));
            let (_, result) = observed.blame(&LIMITS).unwrap();
            assert_eq!((result.verdict, result.share), expected);
        }
    }
}
