//! Passes the talk between a manager and the copies, and ends any wait that would last for ever.

use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use super::blame::Observations;
use super::wire::Wire;
use crate::exec::{Outcome, fifo};
use crate::judge::check::result::CheckResult;
use crate::judge::run::control::Control;
use crate::judge::run::transcript::Transcript;
use crate::model::{Limits, Size, Speaker};

/// Silence is counted in ticks and not by the clock, so that a suspended grader counts none.
const TICK: Duration = Duration::from_millis(2);
/// After this many ticks of silence, a program that is seen waiting will get no more input.
const IDLE_TICKS: u32 = 50;
const DEADLOCK_TICKS: u32 = 150;
/// How long the others may go on after a copy has failed, if they are not seen waiting.
const MAX_HOLD_TICKS: u32 = 1500;
pub const MAX_HOLD: Duration = TICK.saturating_mul(MAX_HOLD_TICKS);

/// What the threads that run the programs tell the monitor.
pub enum Event {
    CopyEnded(usize, io::Result<Outcome>),
    ManagerEnded(Box<io::Result<(Outcome, CheckResult)>>),
}

pub struct Monitor<'a> {
    /// Each copy has two, which follow each other.
    pub wires: Vec<Wire>,
    pub manager: &'a Control,
    pub copies: &'a [Control],
    pub limits: Limits,
    pub manager_output_limit: Size,
    pub transcript: Transcript,
    pub seen: Observations,
    pub buffer: Vec<u8>,
}

impl Monitor<'_> {
    pub fn stop_all(&self) {
        self.manager.stop();
        self.copies.iter().for_each(Control::stop);
    }

    /// Returns when every program has ended.
    pub fn watch(
        &mut self,
        events: &Receiver<Event>,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        let mut silence = 0;
        while !self.seen.have_all_ended() {
            let traffic = self.transcript.last_traffic;
            for event in events.try_iter() {
                self.handle(event, silence)?;
            }
            // A program may have written just before it was seen waiting, so the wires are asked last.
            let is_waiting = |control: &Control| control.is_waiting_since(traffic);
            let mut copies = self.copies.iter().zip(&self.seen.copies);
            let do_all_wait = is_waiting(self.manager)
                && copies.all(|(control, copy)| copy.outcome.is_some() || is_waiting(control));
            for index in 0..self.wires.len() {
                self.tend(index)?;
            }
            if cancelled() {
                self.stop_all();
            } else if self.transcript.last_traffic == traffic && self.seen.manager.is_none() {
                self.end_endless_wait(silence, do_all_wait);
            }
            if !self.seen.have_all_ended() {
                self.relay_for_a_tick()?;
            }
            silence += 1;
            if self.transcript.last_traffic != traffic {
                silence = 0;
                self.seen.let_copies_end_their_output(false);
            }
        }
        Ok(())
    }

    fn relay_for_a_tick(&mut self) -> io::Result<()> {
        let end = Instant::now() + TICK;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            let wires = self.wires.iter().enumerate();
            let (indexes, awaited): (Vec<usize>, Vec<_>) = wires
                .flat_map(|(index, wire)| wire.awaited().map(move |awaited| (index, awaited)))
                .unzip();
            let ready = fifo::wait(awaited.into_iter(), left)?;
            for (index, _) in indexes
                .into_iter()
                .zip(ready)
                .filter(|(_, is_ready)| *is_ready)
            {
                self.pump(index)?;
            }
        }
        Ok(())
    }

    /// Moves the bytes of a wire. If there are none, it passes on the end of input that is due.
    fn tend(&mut self, index: usize) -> io::Result<()> {
        // A program that is being stopped must not get to react to the stopping of another.
        if self.pump(index)? || self.manager.must_stop() {
            return Ok(());
        }
        let (wire, copy) = (&mut self.wires[index], &self.seen.copies[index / 2]);
        let mut is_news = wire.pass_on_end(Speaker::Manager, self.seen.manager.is_some());
        if copy.failure.is_none() && (copy.outcome.is_some() || copy.may_end_its_output) {
            let is_ended = wire.pass_on_end(Speaker::Solution, copy.outcome.is_some());
            self.seen.manager_had_end_of_input |= is_ended && self.seen.manager.is_none();
            is_news |= is_ended;
        }
        if is_news {
            self.transcript.last_traffic = SystemTime::now();
        }
        Ok(())
    }

    fn pump(&mut self, index: usize) -> io::Result<bool> {
        let Self {
            seen, transcript, ..
        } = self;
        let number = index / 2;
        let (copy, has_manager_ended) = (&mut seen.copies[number], seen.manager.is_some());
        let has_copy_ended = copy.outcome.is_some();
        let has_ended = |side| {
            if side == Speaker::Solution {
                has_copy_ended
            } else {
                has_manager_ended
            }
        };
        let label = (self.copies.len() > 1).then(|| format!("[{number}] "));
        let hear = |speaker, bytes: &[u8]| {
            let (printed, limit) = match speaker {
                Speaker::Solution => (&mut copy.printed, self.limits.output),
                _ => (&mut seen.manager_printed, self.manager_output_limit),
            };
            let passed = limit.0.saturating_sub(*printed).min(bytes.len() as u64) as usize;
            *printed += bytes.len() as u64;
            // What a copy prints after the manager's end does not explain the verdict.
            transcript.interactor_has_ended = has_manager_ended && speaker == Speaker::Solution;
            transcript.add_labelled(speaker, &bytes[..passed], label.as_deref());
            passed
        };
        let has_moved = self.wires[index].pump(&mut self.buffer, has_ended, hear)?;
        if has_moved {
            transcript.last_traffic = SystemTime::now();
        }
        if copy.printed > self.limits.output.0 {
            self.copies[number].stop();
            copy.judge(&self.limits);
        }
        if seen.manager_printed > self.manager_output_limit.0 {
            seen.manager_printed_too_much = true;
            self.stop_all();
        }
        Ok(has_moved)
    }

    /// `silence` is the number of silent ticks before the event.
    fn handle(&mut self, event: Event, silence: u32) -> io::Result<()> {
        match event {
            Event::CopyEnded(number, outcome) => {
                self.seen.held_up |= silence < IDLE_TICKS;
                self.seen.copies[number].outcome = Some(outcome?);
                self.seen.copies[number].judge(&self.limits);
            }
            Event::ManagerEnded(ended) => {
                let (outcome, result) = (*ended)?;
                self.seen.held_up |= outcome.may_have_held_up(&self.limits);
                if !result.earns_points() {
                    self.stop_all();
                }
                self.seen.manager = Some(result);
            }
        }
        Ok(())
    }

    /// Stops all the programs once nothing more can happen.
    fn end_endless_wait(&mut self, silence: u32, do_all_wait: bool) {
        let copies = &self.seen.copies;
        if copies.iter().any(|copy| copy.failure.is_some()) {
            if do_all_wait && silence >= IDLE_TICKS || silence >= MAX_HOLD_TICKS {
                self.stop_all();
            }
        } else if do_all_wait && silence >= DEADLOCK_TICKS && copies[0].may_end_its_output {
            self.seen.deadlocked = true;
            self.stop_all();
        } else if do_all_wait && silence >= IDLE_TICKS {
            // A copy that has closed its output may be waiting for the manager to notice.
            self.seen.let_copies_end_their_output(true);
        }
    }
}
