//! Runs the shrinker on a thread of its own. Inferring the format of a large input is slow, and
//! a signal or the end of the time budget must not have to wait for that.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, panic, thread};

use super::passes::shrink;
use super::search::Answer;
use crate::exec::interrupt;

/// The same stack size as the main thread usually has.
const STACK_SIZE: usize = 8 << 20;

/// Asks `still_fails` about each candidate, until no candidate is left or `should_stop` returns
/// true.
pub fn run(
    input: Vec<u8>,
    has_validator: bool,
    should_stop: impl Fn() -> bool,
    mut still_fails: impl FnMut(Vec<u8>) -> bool,
) -> io::Result<()> {
    let ((ask, candidates), (reply, answers)) = (mpsc::channel(), mpsc::channel());
    let shrinker = thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(move || {
            shrink(&input, has_validator, &mut |candidate| {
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
                    Answer::DoesNotFail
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
