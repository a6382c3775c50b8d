//! Watches a solution and its interactor, and ends any wait that would otherwise last for ever.

use std::sync::mpsc::Receiver;
use std::time::{Duration, SystemTime};
use std::{io, mem};

use super::blame::{InteractorInput, Observations};
use super::relay::{Event, Relay};
use crate::judge::run::control::Control;
use crate::judge::verdict;
use crate::model::{Limits, Speaker};

/// Silence is counted in ticks and not by the clock, so that a suspended grader counts none.
const TICK: Duration = Duration::from_millis(10);
/// After this many ticks of silence, a program that is seen waiting will get no more input.
const IDLE_TICKS: u32 = 10;
const DEADLOCK_TICKS: u32 = 30;
/// How long the end of input is held back when the runner cannot see the interactor waiting.
const MAX_HOLD_TICKS: u32 = 300;
pub const MAX_HOLD: Duration = TICK.saturating_mul(MAX_HOLD_TICKS);

pub struct Monitor {
    pub relay: Relay,
    pub solution_limits: Limits,
    pub solution: Control,
    pub interactor: Control,
}

impl Monitor {
    pub fn new(relay: Relay, solution_limits: Limits) -> Self {
        Self {
            relay,
            solution_limits,
            solution: Control::default(),
            interactor: Control::default(),
        }
    }

    pub fn stop_both(&self) {
        self.solution.stop();
        self.interactor.stop();
    }

    /// Returns when both programs have ended.
    pub fn watch(
        &self,
        events: &Receiver<Event>,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Observations> {
        let mut seen = Observations::default();
        let (mut silence, mut traffic) = (0, SystemTime::UNIX_EPOCH);
        while seen.solution.is_none()
            || seen.interactor.is_none()
            || matches!(seen.interactor_input, InteractorInput::Relayed)
                && silence <= MAX_HOLD_TICKS
        {
            match events.recv_timeout(TICK) {
                Ok(event) => self.handle(event, mem::take(&mut silence), &mut seen)?,
                Err(_) => silence += 1,
            }
            let earlier_traffic = mem::replace(&mut traffic, self.relay.transcript().last_traffic);
            if !self.relay.is_idle_since(earlier_traffic) {
                silence = 0;
            }
            if cancelled() {
                self.stop_both();
            }
            if seen.interactor.is_none() {
                self.end_endless_wait(silence, traffic, &mut seen);
            }
        }
        Ok(seen)
    }

    /// `silence` is the number of silent ticks before the event.
    fn handle(&self, event: Event, silence: u32, seen: &mut Observations) -> io::Result<()> {
        match event {
            Event::SolutionEnded(outcome) => {
                seen.held_up |= silence < IDLE_TICKS;
                seen.solution = Some(outcome?);
            }
            Event::InteractorEnded(ended) => {
                let (outcome, result) = (*ended)?;
                seen.held_up |= outcome.may_have_held_up(&self.solution_limits);
                if !result.earns_points() {
                    self.solution.stop();
                }
                seen.interactor = Some(result);
            }
            Event::Delivered(_pipe) => seen.interactor_input = InteractorInput::HeldOpen { _pipe },
            Event::OverOutputLimit(speaker) => {
                seen.over_output_limit.push(speaker);
                match speaker {
                    Speaker::Solution => self.solution.stop(),
                    Speaker::Interactor | Speaker::Manager => self.stop_both(),
                }
            }
        }
        Ok(())
    }

    /// Stops both programs, or gives the interactor the end of its input, when the time has come.
    fn end_endless_wait(&self, silence: u32, traffic: SystemTime, seen: &mut Observations) {
        // A program may have written just before it was seen waiting, so the relay is asked last.
        let waits = |program: &Control, ticks: u32| {
            silence >= ticks
                && program.is_waiting_since(traffic)
                && self.relay.is_idle_since(traffic)
        };
        let printed_too_much = seen.over_output_limit.contains(&Speaker::Solution);
        // As on other judges, only the solution's exit ends the input. Closing its stdout does not.
        let Some(outcome) = &seen.solution else {
            if !printed_too_much
                && waits(&self.solution, DEADLOCK_TICKS)
                && waits(&self.interactor, DEADLOCK_TICKS)
            {
                seen.deadlocked = true;
                self.stop_both();
            }
            return;
        };
        if let InteractorInput::HeldOpen { .. } = seen.interactor_input {
            let failed =
                printed_too_much || verdict::of_run(outcome, &self.solution_limits).is_some();
            if failed && waits(&self.interactor, IDLE_TICKS) {
                self.stop_both();
            } else if !failed || silence >= MAX_HOLD_TICKS {
                seen.interactor_input = InteractorInput::Closed;
            }
        }
    }
}
