//! Runs a solution against its interactor, and finds whose fault an ending is.
//!
//! Which process the system ends first is chance, so blame does not go by that.
//! When a solution fails, the interactor gets all that it printed, but no end of
//! input. If it then rejects, it had cause before the failure: that is a wrong
//! answer. If it waits for more, the failure stands.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use super::relay::{Lane, Relay};
use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use crate::exec::{Ending, Outcome, Run, Stdout, StopReason};
use crate::judge::case_context::CaseContext;
use crate::judge::check::external::CheckerFolder;
use crate::judge::check::result::CheckResult;
use crate::judge::{test_data, verdict};
use crate::model::{Limits, Program, Speaker, Time, Verdict};

/// Silence is counted in these, not by the clock, so that a suspended grader counts none.
const TICK: Duration = Duration::from_millis(10);
/// Ticks of silence after which a program that is seen waiting will wait for ever.
const SETTLED: u32 = 10;
const DEADLOCKED: u32 = 30;
/// Ticks for which the end of input is held back where no waiting can be seen.
const MAX_HOLD: u32 = 300;
/// An older sight of a program waiting may be out of date.
const FRESH: Duration = Duration::from_millis(100);

const FLUSH_HINT: &str = "both must flush stdout after each line (std::endl, fflush(stdout), print(…, flush=True)), and read all that the other says";

enum Event {
    Solution(io::Result<Outcome>),
    Interactor(io::Result<Outcome>),
    /// All of the solution's output is passed on; here is the interactor's stdin, to close.
    Delivered(Arc<PipeWriter>),
    Flooded(Speaker),
}

/// What the referee shares with the thread that runs one of the two programs.
#[derive(Default)]
struct Side {
    stop: AtomicBool,
    seen_waiting: Mutex<Option<SystemTime>>,
}

impl Side {
    fn hear(&self, moment: SystemTime) {
        *self
            .seen_waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some(moment);
    }

    fn waits_since(&self, traffic: SystemTime) -> bool {
        let seen = *self
            .seen_waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        seen.is_some_and(|seen| seen > traffic && seen.elapsed().is_ok_and(|age| age < FRESH))
    }
}

/// A patient run's wall clock has room for the interactor's time.
pub fn run(spec: &RunSpec, call: &CheckerFolder, runners: &mut Runners) -> io::Result<PassResult> {
    let RunSpec {
        context,
        programs,
        excuse_cpu_wait,
        cancelled,
        ..
    } = *spec;
    let (program, runner, other) = (programs.solution, &mut runners.main, &mut runners.checker);
    let interactor = programs
        .interactor
        .ok_or_else(|| io::Error::other("the interactor was not built"))?;
    let folder = runner.folder()?;
    let given = test_data::copy_files(program, context.case, folder.path())?;
    let own = interactor
        .allowance
        .applied_to(context.judging.helper_limits());
    let wall = Time(
        spec.cutoff.wall.0
            + if excuse_cpu_wait {
                own.cpu.0
            } else {
                Duration::ZERO
            },
    );
    let limits = Limits {
        wall,
        ..spec.cutoff
    };
    let helper_limits = Limits {
        cpu: Time(own.cpu.0 + limits.cpu.0),
        wall: Time(own.wall.0 + limits.wall.0),
        ..own
    };

    let (sender, events) = mpsc::channel();
    let relay = Arc::new(Relay::new());
    // Nobody joins these threads: a child that escaped the portable runner may hold a pipe open.
    let wire = |speaker: Speaker, most: u64| -> io::Result<(File, File, Arc<Lane>)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        let (from, to) = (Arc::new(from), Arc::new(to));
        let lane = Arc::new(Lane::new(&from, &to));
        let own = Arc::clone(&lane);
        let (relay, sender) = (Arc::clone(&relay), sender.clone());
        thread::Builder::new().spawn(move || {
            if !relay.carry(speaker, &own, &from, &to, most) {
                let _ = sender.send(Event::Flooded(speaker));
            }
            if speaker == Speaker::Solution {
                let _ = sender.send(Event::Delivered(to));
            }
        })?;
        Ok((as_file(stdout), as_file(stdin), lane))
    };
    let (solution_out, helper_in, there) = wire(Speaker::Solution, limits.output.0)?;
    let (helper_out, solution_in, back) = wire(Speaker::Interactor, own.output.0)?;

    let mut referee = Referee {
        limits: spec.limits,
        context,
        call,
        interactor,
        helper_limits,
        relay: &relay,
        lanes: [&there, &back],
        solution: &Side::default(),
        helper: &Side::default(),
        state: State::default(),
    };
    let (solution, helper) = (referee.solution, referee.helper);
    thread::scope(|scope| -> io::Result<()> {
        thread::Builder::new().spawn_scoped(scope, || {
            let (stop, hear) = (|| helper.stop.load(SeqCst), |moment| helper.hear(moment));
            let _ = sender.send(Event::Interactor(other.run(Run {
                stdin: Some(helper_in),
                on_wait: Some(&hear),
                ..call.call(
                    context,
                    interactor,
                    helper_limits,
                    Stdout::Pipe(helper_out),
                    &stop,
                )
            })));
        })?;
        let started = thread::Builder::new().spawn_scoped(scope, || {
            let (stop, hear) = (
                || solution.stop.load(SeqCst),
                |moment| solution.hear(moment),
            );
            let _ = sender.send(Event::Solution(
                runner.run(Run {
                    arguments: context
                        .case
                        .options
                        .arguments
                        .iter()
                        .map(Into::into)
                        .collect(),
                    provided_size: given,
                    stdin: Some(solution_in),
                    on_wait: Some(&hear),
                    excuse_cpu_wait,
                    ..Run::new(program, &folder, limits, Stdout::Pipe(solution_out), &stop)
                }),
            ));
        });
        let followed = started.and_then(|_| referee.follow(&events, cancelled));
        referee.stop_both();
        followed
    })?;

    let state = referee.state;
    let mut record = relay.record();
    let (held_up, (outcome, ruling)) = (state.held_up, state.blame(&spec.limits)?);
    Ok(PassResult {
        outcome,
        check: ruling,
        output: None,
        dialogue: Some(record.take_lines()),
        printed: record.printed,
        held_up,
    })
}

#[cfg(unix)]
fn as_file(pipe: impl Into<std::os::fd::OwnedFd>) -> File {
    pipe.into().into()
}

#[cfg(windows)]
fn as_file(pipe: impl Into<std::os::windows::io::OwnedHandle>) -> File {
    pipe.into().into()
}

struct Referee<'a> {
    /// The solution's.
    limits: Limits,
    context: CaseContext<'a>,
    call: &'a CheckerFolder,
    interactor: &'a Program,
    helper_limits: Limits,
    relay: &'a Relay,
    lanes: [&'a Lane; 2],
    solution: &'a Side,
    helper: &'a Side,
    state: State,
}

#[derive(Default)]
struct State {
    outcome: Option<Outcome>,
    ruling: Option<CheckResult>,
    delivered: bool,
    /// The interactor's stdin, while its end is held back.
    held: Option<Arc<PipeWriter>>,
    /// The interactor was given the end of its input before it ruled.
    released: bool,
    flooded: Vec<Speaker>,
    deadlocked: bool,
    held_up: bool,
}

impl Referee<'_> {
    fn stop_both(&self) {
        self.solution.stop.store(true, SeqCst);
        self.helper.stop.store(true, SeqCst);
    }

    /// Returns when both programs have ended.
    fn follow(&mut self, events: &Receiver<Event>, cancelled: &dyn Fn() -> bool) -> io::Result<()> {
        let (mut silence, mut traffic) = (0, SystemTime::UNIX_EPOCH);
        let is_over = |state: &State, silence| {
            state.outcome.is_some()
                && state.ruling.is_some()
                && (state.delivered || silence > MAX_HOLD)
        };
        while !is_over(&self.state, silence) {
            match events.recv_timeout(TICK) {
                Ok(event) => {
                    self.take(event, silence)?;
                    silence = 0;
                }
                Err(_) => silence += 1,
            }
            let before = std::mem::replace(&mut traffic, self.relay.record().last_traffic);
            if !self.is_still(before) {
                silence = 0;
            }
            if cancelled() {
                self.stop_both();
            }
            self.steer(silence, traffic);
        }
        Ok(())
    }

    fn take(&mut self, event: Event, silence: u32) -> io::Result<()> {
        let state = &mut self.state;
        match event {
            Event::Solution(outcome) => {
                state.held_up |= silence < SETTLED;
                state.outcome = Some(outcome?);
            }
            Event::Interactor(outcome) => {
                let mut outcome = outcome?;
                outcome.shorten_paths(self.interactor);
                state.held_up |= outcome.usage.cpu.is_none_or(|cpu| {
                    cpu.0 + outcome.waited.unwrap_or_default().0 > self.limits.wall.0 / 10
                });
                let ruling =
                    self.call
                        .interactor_result(self.context, &outcome, &self.helper_limits);
                if !ruling.lets_pass() {
                    self.solution.stop.store(true, SeqCst);
                }
                state.ruling = Some(ruling);
            }
            Event::Delivered(stdin) => (state.delivered, state.held) = (true, Some(stdin)),
            Event::Flooded(speaker) => {
                state.flooded.push(speaker);
                self.solution.stop.store(true, SeqCst);
                self.helper
                    .stop
                    .fetch_or(speaker == Speaker::Interactor, SeqCst);
            }
        }
        Ok(())
    }

    /// Whether nothing has moved since `traffic`, and nothing is about to.
    fn is_still(&self, traffic: SystemTime) -> bool {
        !self.lanes.iter().any(|lane| lane.is_behind())
            && self.relay.record().last_traffic == traffic
    }

    /// Ends a wait that nothing else would.
    fn steer(&mut self, silence: u32, traffic: SystemTime) {
        // A program may have written just before it was seen waiting, so the relay is asked after that.
        let waits = |side: &Side, ticks: u32| {
            silence >= ticks && side.waits_since(traffic) && self.is_still(traffic)
        };
        let state = &self.state;
        if state.ruling.is_some() {
            return;
        }
        let flooded = state.flooded.contains(&Speaker::Solution);
        let failed = state
            .outcome
            .as_ref()
            .map(|outcome| flooded || verdict::of_run(outcome, &self.limits).is_some());
        let release = match (failed, &state.held) {
            (Some(true), Some(_)) if waits(self.helper, SETTLED) => return self.stop_both(),
            (Some(false), Some(_)) => true,
            (Some(true), Some(_)) => silence >= MAX_HOLD,
            // As on judges, closing stdout ends nothing: only an exit does.
            (None, _)
                if !flooded
                    && waits(self.solution, DEADLOCKED)
                    && waits(self.helper, DEADLOCKED) =>
            {
                self.state.deadlocked = true;
                return self.stop_both();
            }
            _ => false,
        };
        if release {
            (self.state.held, self.state.released) = (None, true);
        }
    }
}

impl State {
    fn blame(self, limits: &Limits) -> io::Result<(Outcome, CheckResult)> {
        let (Some(mut outcome), Some(ruling)) = (self.outcome, self.ruling) else {
            return Err(io::Error::other("lost track of the dialogue"));
        };
        if self.flooded.contains(&Speaker::Solution) {
            outcome.ending = Ending::Stopped(StopReason::Output);
        } else if self.deadlocked {
            outcome.ending = Ending::Stopped(StopReason::Cancelled);
        }
        let ruling = match verdict::of_run(&outcome, limits) {
            _ if self.flooded.contains(&Speaker::Interactor) => CheckResult::new(
                Verdict::Judge,
                "the interactor failed: it printed without end".to_owned(),
            ),
            _ if self.deadlocked => CheckResult::new(
                Verdict::Time,
                format!("it and the interactor each waited for the other; {FLUSH_HINT}"),
            ),
            _ if ruling.verdict == Verdict::Judge => ruling,
            Some((Verdict::Skipped, _)) if !ruling.lets_pass() => ruling,
            _ if !ruling.lets_pass() && ruling.verdict != Verdict::Skipped && !self.released => {
                ruling
            }
            Some((verdict, words)) if outcome.ending == Ending::Stopped(StopReason::Wall) => {
                CheckResult::new(verdict, format!("{words}; if it was waiting, {FLUSH_HINT}"))
            }
            Some(failure) => failure.into(),
            None => ruling,
        };
        Ok((outcome, ruling))
    }
}
