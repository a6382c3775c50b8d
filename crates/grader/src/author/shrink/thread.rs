//! Runs the shrinker on a thread of its own. Editing a large input is slow, and a signal or the end
//! of the time budget must not have to wait for that.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, panic, thread};

use super::passes::{Guide, shrink};
use super::search::Answer;
use super::trial::Trial;
use crate::exec::interrupt;

/// Has `trial` judge each candidate. Returns true if no candidate is left, and false if the trial
/// asked to stop.
pub fn run(guide: Guide, trial: &mut Trial) -> io::Result<bool> {
    let ((ask, candidates), (reply, answers)) = (mpsc::channel(), mpsc::channel());
    let input = trial.best().input.clone();
    let shrinker = thread::Builder::new().spawn(move || {
        shrink(&input, &guide, &mut |candidate| {
            let _ = ask.send(candidate.to_vec());
            answers.recv().unwrap_or(Answer::Stop)
        });
    })?;
    while !trial.should_pause() {
        match candidates.recv_timeout(interrupt::POLL_INTERVAL) {
            Ok(candidate) => _ = reply.send(trial.judge(candidate)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                shrinker
                    .join()
                    .unwrap_or_else(|panic| panic::resume_unwind(panic));
                return Ok(true);
            }
        }
    }
    Ok(false)
}
