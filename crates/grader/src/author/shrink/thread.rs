//! Runs the shrinker on a thread of its own. Inferring the format of a large input takes long,
//! and this way neither a signal nor the time budget has to wait for it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, panic, thread};

use super::{Answer, shrink};
use crate::exec::interrupt;

/// As much as the main thread has.
const STACK: usize = 8 << 20;

/// Asks `still_fails` about each candidate, until there is none left or `should_stop` says so.
pub fn run(
    input: Vec<u8>,
    validated: bool,
    should_stop: impl Fn() -> bool,
    mut still_fails: impl FnMut(Vec<u8>) -> bool,
) -> io::Result<()> {
    let ((ask, candidates), (reply, answers)) = (mpsc::channel(), mpsc::channel());
    let shrinker = thread::Builder::new().stack_size(STACK).spawn(move || {
        shrink(&input, validated, &mut |candidate| {
            let _ = ask.send(candidate.to_vec());
            answers.recv().unwrap_or(Answer::Stop)
        });
    })?;
    while !should_stop() {
        match candidates.recv_timeout(interrupt::POLL_INTERVAL) {
            Ok(candidate) => {
                let fails = still_fails(candidate);
                let _ = reply.send(if fails {
                    Answer::Fails
                } else {
                    Answer::DoesNot
                });
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return shrinker.join().map_err(|panic| panic::resume_unwind(panic));
            }
        }
    }
    Ok(())
}
